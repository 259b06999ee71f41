"""Seasons: locking the queues, and ending a season by command or on a schedule."""
