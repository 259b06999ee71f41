"""These fake game servers and players are shared by tests, replays, simulations and the demo.

`virtual` joins them to the real core in one thread, and `client` to a daemon over a socket.
"""

from daemon.lab.network.virtual import EPOCH, Network, fight_of

__all__ = ["EPOCH", "Network", "fight_of"]
