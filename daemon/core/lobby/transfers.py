"""Sends players through the proxy: to their match, and back to a lobby."""

from functools import partial

from daemon.core.model.player import Player
from daemon.core.model.signals import PlayerChanged, ServerReported
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from plugin_protocol.messages import Transfer

_MAY_STAY = "kitqueue.stay"
"""Lets staff stay on a server that has no lobby, as they must to build its arenas."""


class Transfers:
    def __init__(self, env: Env, players: Players, servers: Servers) -> None:
        self._env, self._players, self._servers = env, players, servers
        self._watched: set[Player] = set()
        """The stranded players for whom a timer is running."""
        env.settings.declare(_MAY_STAY, for_everyone=False)
        env.events.on(PlayerChanged, lambda event: self.rescue(event.player))
        env.events.on(ServerReported, self._server_reported)

    def send(self, player: Player, server: str | None) -> None:
        if server is not None and player.server not in (server, None):
            env = self._env
            timeout = env.settings.config.queue.transfer_timeout_seconds
            self._players.begin_transfer(player, env.clock.now + timeout)
            env.out.send(player.server, Transfer(player=player.id, server=server))

    def send_home(self, player: Player, home: str | None) -> None:
        self.send(player, self._servers.lobby_for(player, home))

    def rescue(self, player: Player) -> None:
        """Sends a free player off a server that has no lobby, whatever brought them there.

        A transfer can be lost and a lobby can be drained, so it tries until they have left.
        """
        server, env = self._servers.connected.get(player.server or ""), self._env
        if not (server and server.status) or server.status.lobby_spawn or not player.free:
            return
        if player in self._watched or env.settings.allows(player, _MAY_STAY):
            return
        if not player.is_sent_away(env.clock.now):
            self.send_home(player, None)
        if any(each.lobby_spawn for each in self._servers.connected.values()):
            self._watched.add(player)
            timeout = env.settings.config.queue.transfer_timeout_seconds
            env.clock.after(timeout, partial(self._look_again, player))

    def _look_again(self, player: Player) -> None:
        self._watched.remove(player)
        self.rescue(player)

    def _server_reported(self, event: ServerReported) -> None:
        """A new lobby can take those who had nowhere to go. One that closes strands its own."""
        if event.lobby_changed:
            bare = [server for server in self._servers.connected.values() if not server.lobby_spawn]
            stranded = [player for server in bare for player in server.players.values()]
            self._env.clock.for_each(stranded, self.rescue)
