"""Follows who is online, where, and in what state. Game servers are the truth about that.

A proxy reports a change of server as a quit on one and a join on another, in either order. So a
quit only begins a *hop*: the player keeps everything, is paired with nobody, and is logged out if
no other server reports them in time.
"""

from dataclasses import dataclass
from functools import partial

from daemon.core.lobby.alerts import Alerts
from daemon.core.lobby.screens import Screens
from daemon.core.model import signals
from daemon.core.model.memo import read_memo
from daemon.core.model.player import FREE_STATES, Player
from daemon.core.state.env import Env
from daemon.core.state.players import Hop, Players
from daemon.core.state.servers import Server, Servers
from daemon.core.state.sightings import Sightings
from plugin_protocol.messages import PlayerJoin, PlayerQuit, PlayerState, PlayerUpdate, ServerStatus

MAX_PLAYERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Presence:
    env: Env
    players: Players
    servers: Servers
    sightings: Sightings
    screens: Screens
    alerts: Alerts

    def server_status(self, server: Server, status: ServerStatus) -> None:
        region = server.region
        self.servers.report(server, status)
        for player in server.players.values() if server.region is not region else ():
            self.players.set_region(player, server.region)
            self.env.events.emit(signals.PlayerChanged(player))

    def join(self, server: Server, message: PlayerJoin) -> None:
        """Takes a login, a resync, or the arrival of someone who was on another server."""
        player = self.players.get(message.player)
        hop = self.players.hops.get(player) if player else None
        if (
            player
            and hop
            and hop.origin == server.name
            and not player.is_sent_away(self.env.clock.now)
        ):
            self._log_out(player)  # They changed no server, so they did log out.
            player = self.players.get(message.player)
        if player is None and len(self.players.by_id) >= MAX_PLAYERS:
            problem = f"{MAX_PLAYERS:,} players are online, which is the limit."
            self.servers.reject(server, None, "too-many-players", problem)
            return
        is_login = player is None
        if player is None:
            player = self.players.add(message.player, message.name)
        elif player.server and player.server != server.name:
            self.sightings.keep(player, player.server, message)
        if player.server:
            self._leave_server(player)
        self.players.enter(player, server, message)
        if message.ip and player.address is None:
            self._warn_of_address(server)
        memo = read_memo(message.memo) if message.memo else None
        events = self.env.events
        if is_login:
            events.emit(signals.PlayerLoggedIn(player))
        self._set_state(player, message.state)
        events.emit(signals.PlayerArrived(player, is_login, memo))
        events.emit(signals.PlayerChanged(player))

    def update(self, player: Player, message: PlayerUpdate) -> None:
        events, before = self.env.events, (player.level, player.permissions, player.state)
        pings = player.ping, player.pings
        self.players.describe(player, message)
        if message.locale is not None and message.locale != player.locale:
            self.players.set_voice(player, message.locale, player.voice.rgb)
        if message.state is not None:
            self._set_state(player, message.state)
        if (player.level, player.permissions, player.state) != before:
            events.emit(signals.PlayerChanged(player))
        elif (player.ping, player.pings) != pings:
            events.emit(signals.PingChanged(player))

    def quit(self, player: Player, _: PlayerQuit) -> None:
        was_sent, origin, env = (
            player.is_sent_away(self.env.clock.now),
            player.server or "",
            self.env,
        )
        seconds = env.settings.config.servers.hop_seconds if len(self.servers.connected) > 1 else 0
        if not (was_sent or seconds):
            self._log_out(player)
            return
        self._leave_server(player)
        travel_until = player.travel_until
        if self._find_elsewhere(player):
            # That server's news may be the older, and then they are still on their way.
            self.players.begin_transfer(player, travel_until)
        else:
            until = max(travel_until, env.clock.now + seconds)
            timer = env.clock.at(until, partial(self._log_out, player))
            self.players.begin_hop(player, Hop(origin, timer))
            env.events.emit(signals.PlayerInTransit(player))

    def server_lost(self, server: Server, last_heard: float) -> None:
        """Removes its players without blame. Those in its resync get their places back."""
        players, events = list(server.players.values()), self.env.events
        self.servers.disconnect(server)
        for player in players:
            self._remove(player, logged_out=False)
        self.sightings.server_lost(server.name)
        events.emit(signals.ServerDisconnected(server.name, last_heard))
        events.deliver()
        for player in players:
            self._find_elsewhere(player)

    def end_hop(self, player: Player) -> None:
        """Takes a quit for a logout now, without waiting to see whether it was one."""
        if player in self.players.hops:
            self._log_out(player)

    def reconfigure(self, _: signals.Reconfigured) -> None:
        """Gives every player the reloaded texts."""

        def renew(player: Player) -> None:
            self.players.set_voice(player, player.locale, player.voice.rgb)

        self.env.clock.for_each(self.players.by_id.values(), renew)

    def _set_state(self, player: Player, state: PlayerState) -> None:
        if state != player.state and state not in FREE_STATES:
            self.env.events.emit(signals.PlayerBusy(player))
        self.players.set_state(player, state)

    def _log_out(self, player: Player) -> None:
        """Each step is heard out before the next, since the same UUID may log in again at once."""
        events = self.env.events
        events.emit(signals.PlayerLoggingOut(player))
        events.deliver()
        self._remove(player, logged_out=True)
        events.deliver()
        self._find_elsewhere(player)

    def _find_elsewhere(self, player: Player) -> bool:
        if found := self.sightings.take(player.id):
            server, join = found
            self.join(self.servers.connected[server], join)
        return found is not None

    def _remove(self, player: Player, logged_out: bool) -> None:
        self._leave_server(player)
        self.players.remove(player)
        self.env.events.emit(signals.PlayerGone(player, logged_out))

    def _leave_server(self, player: Player) -> None:
        self.screens.forget(player)
        self.players.leave(player)

    def _warn_of_address(self, server: Server) -> None:
        message = (
            f"{server.name} sent a player's address that cannot be read, so anti-boosting is blind "
            "to that player. Its bridge should send an IPv4 or IPv6 address."
        )
        self.alerts.note("unreadable-address", message)
