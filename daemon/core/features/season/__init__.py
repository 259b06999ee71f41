"""Seasons: locking queues, ending a season and giving its rewards."""
