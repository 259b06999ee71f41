"""The permission nodes, and who has them."""

from daemon.config import Config
from daemon.core.model.player import Player

_FOR_EVERYONE = ("queue", "party", "resume", "stats", "leaderboard", "history", "coins", "help")
_FOR_OPERATORS = ("admin.lock", "admin.reload", "admin.season")
_MAX_SHARED_SETS = 1024


class Permissions:
    def __init__(self, config: Config) -> None:
        self.defaults = {kit.permission: False for kit in config.kits.values() if kit.permission}
        self.defaults |= {f"kitqueue.{node}": True for node in _FOR_EVERYONE}
        self.defaults |= {f"kitqueue.{node}": False for node in _FOR_OPERATORS}
        self._sets: dict[frozenset[str], frozenset[str]] = {}

    def granted(self, nodes: list[str] | None) -> frozenset[str] | None:
        """One set serves all the players who have the same nodes."""
        if nodes is None:
            return None
        if len(self._sets) >= _MAX_SHARED_SETS:
            self._sets.clear()
        known = frozenset(self.defaults.keys() & nodes)
        return self._sets.setdefault(known, known)

    def allow(self, player: Player, node: str) -> bool:
        return self.defaults[node] if player.permissions is None else node in player.permissions
