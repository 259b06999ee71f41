"""What the core knows: players, queues, parties, matches and servers.

Only this package changes any of it. Each class keeps one table and its indexes in step, and
decides nothing: which change to make, and whom to tell, is up to a flow.
"""
