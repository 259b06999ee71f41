"""Players whom two servers report at once.

Links are not in step with each other, so the join that came last may be the older news. What the
other server said is kept until it says that the player left, in case it turns out to be right.
"""

from typing import NamedTuple

from msgspec.structs import asdict, replace

from daemon.core.model.player import Player
from plugin_protocol.messages import FromBridge, PlayerJoin, PlayerQuit, PlayerUpdate


class Shadow(NamedTuple):
    join: PlayerJoin
    is_guest: bool


class Shadows:
    def __init__(self) -> None:
        self._shadows: dict[str, dict[str, Shadow]] = {}
        """By player, then server."""

    def cast(self, player: Player, server: str, elsewhere: PlayerJoin) -> None:
        """Before a join `elsewhere` overwrites what `server` has said of the player."""
        permissions = None if player.permissions is None else sorted(player.permissions)
        join = replace(elsewhere, state=player.state, permissions=permissions, memo=None)
        self._shadows.setdefault(player.id, {})[server] = Shadow(join, player.is_guest)

    def hear(self, server: str, message: FromBridge) -> None:
        if isinstance(message, PlayerQuit):
            self._drop(message.player, server)
        elif isinstance(message, PlayerUpdate) and server in self._shadows.get(message.player, ()):
            shadows = self._shadows[message.player]
            changes = {name: new for name, new in asdict(message).items() if new is not None}
            join, is_guest = shadows[server]
            shadows[server] = Shadow(replace(join, **changes), is_guest)

    def server_lost(self, server: str) -> None:
        for player in list(self._shadows):
            self._drop(player, server)

    def take(self, player: str) -> tuple[str, Shadow] | None:
        """A server that still has the player, who has left the one that was believed."""
        if player not in self._shadows:
            return None
        server, shadow = next(reversed(self._shadows[player].items()))
        self._drop(player, server)
        return server, shadow

    def _drop(self, player: str, server: str) -> None:
        shadows = self._shadows.get(player)
        if shadows and shadows.pop(server, None) and not shadows:
            del self._shadows[player]
