"""Who is online, where, and in what state. Game servers are the truth about that."""

from functools import partial
from sys import intern

from daemon.core.matches.section import MatchSection
from daemon.core.model.player import FREE_STATES, Activity, Player
from daemon.core.pairing.boosting import parse_address
from daemon.core.profiles import Profiles
from daemon.core.queues.memos import memo_hash
from daemon.core.queues.section import QueueSection
from daemon.core.servers import Server
from daemon.core.shadows import Shadows
from daemon.core.views.screens import Screens
from daemon.core.world import World
from plugin_protocol.messages import PlayerJoin, PlayerQuit, PlayerState, PlayerUpdate

MAX_PLAYERS = 1_000_000
_FIRST_RGB_VERSION = 735
"""Minecraft 1.16."""


class Presence:
    def __init__(
        self,
        world: World,
        queues: QueueSection,
        profiles: Profiles,
        matches: MatchSection,
        screens: Screens,
    ) -> None:
        self._world = world
        self._queues = queues
        self._profiles = profiles
        self._matches = matches
        self._claims = matches.claims
        self._screens = screens
        self.shadows = Shadows()

    def join(self, server: Server, message: PlayerJoin, is_guest: bool = False) -> None:
        """A login, a resync, or the arrival of someone who was on another server."""
        world, player = self._world, self._world.players.get(message.player)
        if player is None and len(world.players) >= MAX_PLAYERS:
            problem = f"{MAX_PLAYERS:,} players are online, which is the limit."
            world.out.reject(server.name, None, "too-many-players", problem)
            return
        is_login = player is None
        if player is None:
            player = Player(message.player, message.name, None, world.lang.voice("", rgb=False))
            world.players[player.id] = player
            if player.id in self._matches.table.playing:
                player.become(Activity.FIGHTING)
        elif player.server and player.server != server.name:
            self.shadows.cast(player, player.server, message)
        is_guest = is_guest or player.travel_until > world.now
        self._leave_server(player)
        self._describe(player, server, message)
        self._set_state(player, message.state)
        if is_login:
            self._profiles.load(player)
        else:
            self._profiles.load_if_postponed(player)
        self._screens.hotbar.send(player)
        if is_login:
            self._matches.unfinished.remind_on_login(player)
        if message.memo:
            self._queues.memos.recall(player, message.memo)
        self._queues.board.reindex(player.tickets.values())
        self._matches.arenas.player_arrived(player)
        if not server.lobby_spawn and (is_guest or player.is_guest or player.in_match):
            player.is_guest = True
            self._see_home(player, server)

    def update(self, player: Player, message: PlayerUpdate) -> None:
        world = self._world
        if message.ping is not None:
            player.ping = message.ping
        if message.pings is not None:
            player.pings = message.pings
        if message.locale is not None and message.locale != player.locale:
            player.locale = intern(message.locale)
            self._update_voice(player, player.voice.rgb)
            self._screens.hotbar.send(player)
        if message.level is not None and message.level != player.level:
            player.level = message.level
            self._queues.board.reindex(player.tickets.values())
        if message.permissions is not None:
            player.permissions = world.permissions.granted(message.permissions)
            self._queues.entrance.recheck(player.tickets.values())
        if message.state is not None:
            self._set_state(player, message.state)

    def quit(self, player: Player, _: PlayerQuit) -> None:
        world = self._world
        if player.travel_until > world.now:
            self._leave_server(player)
            world.timers.at(player.travel_until, partial(self._never_arrived, player))
        else:
            self._log_out(player, dodged=True)

    def server_lost(self, server: Server) -> None:
        """Nobody is blamed, and whoever is in its resync gets their places and party back."""
        players = list(server.players.values())
        for player in players:
            self._remove(player)
        for player in players:
            if claim := self._claims.of.get(player):
                self._claims.cancel(claim, "server-lost")
            self._queues.entrance.suspend(player)
            self._queues.party_actions.await_return(player.id)
        self.shadows.server_lost(server.name)
        for player in players:
            self._find_elsewhere(player)

    def reconfigure(self, player: Player) -> None:
        self._queues.entrance.recheck(player.tickets.values())
        self._update_voice(player, player.voice.rgb)
        self._screens.hotbar.send(player)

    def _update_voice(self, player: Player, rgb: bool) -> None:
        player.voice = self._world.lang.voice(player.locale, rgb)
        self._world.touch(player)

    def _describe(self, player: Player, server: Server, message: PlayerJoin) -> None:
        world = self._world
        self._drop_name(player)
        player.name, player.server, player.travel_until = message.name, server.name, 0.0
        server.players[player.id] = world.names[player.name.lower()] = player
        player.address = parse_address(message.ip)
        player.platform, player.level = message.platform, message.level
        player.ping, player.pings = message.ping, message.pings or None
        player.permissions = world.permissions.granted(message.permissions)
        player.memo_hash = memo_hash(message.memo)
        player.locale = intern(message.locale)
        # Bedrock clients claim a new Java version through Geyser, but show only legacy colours.
        is_modern = (message.client_version or 0) >= _FIRST_RGB_VERSION
        self._update_voice(player, is_modern and message.platform == "pc")

    def _set_state(self, player: Player, state: PlayerState) -> None:
        earlier, player.state = player.state, state
        self._world.touch(player)
        if state in FREE_STATES or state == earlier:
            return
        if player.activity is Activity.FIGHTING:
            player.held = ()
        if claim := self._claims.of.get(player):
            by_choice = state in ("editing-kit", "spectating")
            self._claims.cancel(claim, "player-left", [player], dodged=by_choice)
        elif player.tickets or player.held or player.id in self._queues.entrance.gatherings:
            self._queues.joining.leave_all(player)

    def _see_home(self, player: Player, host: Server) -> None:
        """Keeps at it, since a transfer may be lost and a lobby may be down."""
        world = self._world
        if player.is_guest and host.players.get(player.id) is player:
            if player.free and player.travel_until <= world.now:
                world.send_home(player, None)
            again = world.now + world.config.queue.transfer_timeout_seconds
            world.timers.at(again, partial(self._see_home, player, host))

    def _never_arrived(self, player: Player) -> None:
        overdue = player.server is None and player.travel_until <= self._world.now
        if overdue and self._world.is_online(player):
            self._log_out(player, dodged=False)

    def _log_out(self, player: Player, dodged: bool) -> None:
        self._queues.joining.leave_all(player)
        self._remove(player)
        if claim := self._claims.of.get(player):
            self._claims.cancel(claim, "player-left", [player], dodged)
        self._queues.party_actions.remove(player.id)
        self._find_elsewhere(player)

    def _find_elsewhere(self, player: Player) -> None:
        if found := self.shadows.take(player.id):
            server, shadow = found
            self.join(self._world.servers.connected[server], shadow.join, shadow.is_guest)

    def _remove(self, player: Player) -> None:
        self._leave_server(player)
        self._drop_name(player)
        self._profiles.forget(player)
        player.held = ()
        del self._world.players[player.id]

    def _leave_server(self, player: Player) -> None:
        if server := self._world.servers.connected.get(player.server or ""):
            del server.players[player.id]
            self._queues.memos.withdraw(player)
        self._screens.forget(player)
        player.server, player.is_guest = None, False
        self._world.touch(player)

    def _drop_name(self, player: Player) -> None:
        if self._world.names.get(player.name.lower()) is player:
            del self._world.names[player.name.lower()]
