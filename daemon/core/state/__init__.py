"""What every feature shares: the players, the servers, the settings and the time.

Each class keeps one table and its indexes in step, and decides nothing. Code elsewhere changes a
table only through its methods, which announce the change to whoever listens.
"""
