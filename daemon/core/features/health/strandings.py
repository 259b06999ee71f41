"""Warns of a server that has arenas but no lobby spawn, once players are stuck on it.

Behind a proxy such a server is in order, because its free players are sent to a lobby. So the
warning waits for evidence: a join that was refused there, or a player who logged in there and
could not be sent away.
"""

from collections.abc import Iterator
from functools import partial

from daemon.core.lobby.alerts import few
from daemon.core.model.events import JoinRefused
from daemon.core.model.player import Player
from daemon.core.model.signals import PlayerLoggedIn
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers

_WARNING_SECONDS = 3600


class Strandings:
    def __init__(self, env: Env, players: Players, servers: Servers) -> None:
        self._env, self._players, self._servers = env, players, servers
        self._seen_at: dict[str, float] = {}
        """When a player was last stuck on each server, by its name."""

    def join_refused(self, event: JoinRefused) -> None:
        if event.reason == "no-lobby-spawn" and (player := self._players.get(event.player)):
            self._note(player.server)

    def player_logged_in(self, event: PlayerLoggedIn) -> None:
        player, clock = event.player, self._env.clock
        if server := self._without_spawn(player.server):
            timeout = self._env.settings.config.queue.transfer_timeout_seconds
            clock.after(timeout, partial(self._see_if_stuck, player, server))

    def check(self) -> Iterator[tuple[str, str]]:
        # Where no server has a lobby, or this one has no arenas, `Alerts` warns without evidence.
        stuck = [it.name for it in map(self._without_spawn, self._lately()) if it and it.has_arenas]
        if stuck and any(server.lobby_spawn for server in self._servers.connected.values()):
            message = (
                f"Players on {few(stuck)} cannot queue, because it has no lobby spawn. Set one in "
                "its bridge or, if it only hosts arenas, let the proxy send them to a lobby."
            )
            yield "no-lobby-spawn", message

    def _see_if_stuck(self, player: Player, server: Server) -> None:
        was_sent_away = player.travel_until > 0
        if was_sent_away and player.free and server.players.get(player.id) is player:
            self._note(server.name)

    def _note(self, server: str | None) -> None:
        if server:
            earlier = {name: self._seen_at[name] for name in self._lately()}
            self._seen_at = earlier | {server: self._env.clock.now}

    def _lately(self) -> list[str]:
        since = self._env.clock.now - _WARNING_SECONDS
        return [name for name, at in self._seen_at.items() if at > since]

    def _without_spawn(self, name: str | None) -> Server | None:
        server = self._servers.connected.get(name or "")
        return server if server and not server.lobby_spawn else None
