"""Parties: players who queue and play together."""
