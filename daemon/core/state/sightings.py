"""Remembers the earlier server of a player whom two servers report, in case the later one loses
them.

Links are not in step with each other, so the join that came last may be the older news. What the
other server said is kept until it says that the player left, in case it turns out to be right.
"""

from msgspec.structs import asdict, replace

from daemon.core.model.player import Player
from plugin_protocol.messages import FromBridge, PlayerJoin, PlayerQuit, PlayerUpdate


class Sightings:
    def __init__(self) -> None:
        self._sightings: dict[str, dict[str, PlayerJoin]] = {}
        """What each other server last said, by player and then by server."""

    def keep(self, player: Player, server: str, elsewhere: PlayerJoin) -> None:
        """Saves what `server` has said of the player, before a join `elsewhere` overwrites it."""
        permissions = None if player.permissions is None else sorted(player.permissions)
        join = replace(
            elsewhere, name=player.name, state=player.state, permissions=permissions, memo=None
        )
        self._sightings.setdefault(player.id, {})[server] = join

    def hear(self, server: str, message: FromBridge) -> None:
        if isinstance(message, PlayerQuit):
            self._drop(message.player, server)
        elif isinstance(message, PlayerUpdate) and server in self._sightings.get(
            message.player, ()
        ):
            sightings = self._sightings[message.player]
            changes = {name: new for name, new in asdict(message).items() if new is not None}
            sightings[server] = replace(sightings[server], **changes)

    def server_lost(self, server: str) -> None:
        for player in list(self._sightings):
            self._drop(player, server)

    def take(self, player: str) -> tuple[str, PlayerJoin] | None:
        """Returns a server that still has a player who has left the one that was believed."""
        if player not in self._sightings:
            return None
        server, sighting = next(reversed(self._sightings[player].items()))
        self._drop(player, server)
        return server, sighting

    def _drop(self, player: str, server: str) -> None:
        sightings = self._sightings.get(player)
        if sightings and sightings.pop(server, None) and not sightings:
            del self._sightings[player]
