"""Ratings, ranks, winning chances and stakes, as pure functions."""
