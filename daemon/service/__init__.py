"""The shell around the core: sockets, the clock, the commit loop, logs and signals.

    bridge -> Link -> Gateway -> Driver -> Core -> CommitQueue -> Store

A Daemon owns the gateway and the store. Each time that it leads, it has a new Driver and Core.
"""
