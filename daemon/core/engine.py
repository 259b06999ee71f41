"""The core as a whole: wires its parts and routes inputs to them. See `api` for the contract."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from daemon.config import Settings, plain
from daemon.core import api
from daemon.core.admin import AdminDesk, Caller
from daemon.core.alerts import Alerts
from daemon.core.commands.dispatch import Dispatcher
from daemon.core.commands.for_admins import AdminCommands
from daemon.core.commands.for_players import PlayerCommands
from daemon.core.flows.coins import Coins
from daemon.core.flows.rotating import Seasons
from daemon.core.locks import Locks
from daemon.core.matches.section import MatchSection
from daemon.core.matches.table import MatchTable
from daemon.core.model.phrases import Phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Stored
from daemon.core.model.storage import LoadShared
from daemon.core.pairing.arbiter import Arbiter
from daemon.core.presence import Presence
from daemon.core.profiles import Profiles
from daemon.core.queues.section import QueueSection
from daemon.core.servers import Server
from daemon.core.views.pages import Pages
from daemon.core.views.placeholders import placeholders
from daemon.core.views.screens import Screens
from daemon.core.world import World
from plugin_protocol import messages as wire


class Core:
    def __init__(self, settings: Settings, stored: Stored, now: float, seed: int) -> None:
        world = self.world = World(settings, stored.shared, now, seed)
        table = MatchTable(world)
        queues = self.queues = QueueSection(world, table)
        profiles = self._profiles = Profiles(world, queues.board, queues.entrance)
        matches = self.matches = MatchSection(world, table, queues, profiles)
        screens = self._screens = Screens(world, queues, matches)
        self._presence = Presence(world, queues, profiles, matches, screens)
        self._locks = Locks(world, queues, profiles, screens)
        self.seasons = Seasons(world, self._locks, matches, screens)
        self.alerts = Alerts(world, queues.board)
        coins, pages = Coins(world, profiles), Pages(world)
        self._desk = AdminDesk(world, queues, matches, profiles, self._locks, self.seasons, coins)
        for_players = PlayerCommands(world, queues, matches, screens.menus, pages)
        for_admins = AdminCommands(world, self._desk, self.seasons, pages)
        verbs = for_players.verbs()
        self._commands = Dispatcher(world, [*verbs, for_admins.verb(verbs, for_players.kit_ids)])

        self._from_player: dict[type, Callable[[Player, Any], None]] = {
            wire.Command: lambda player, message: self._commands.run(player, message.line),
            wire.PlayerUpdate: self._presence.update,
            wire.PlayerQuit: self._presence.quit,
            wire.MenuClick: screens.menus.click,
            wire.MenuClosed: screens.menus.closed,
        }
        self._from_server: dict[type, Callable[[Server, Any], None]] = {
            wire.ServerStatus: world.servers.report,
            wire.Sync: matches.running.sync,
            wire.PlayerJoin: self._presence.join,
            wire.Complete: self._complete,
            wire.SetParty: self._set_party,
            wire.GetPlaceholders: self._placeholders,
            wire.MoveCoins: coins.requested,
            wire.ArenaReady: matches.arenas.ready,
            wire.ArenaFailed: matches.arenas.failed,
            wire.MatchProgress: matches.running.progress,
            wire.MatchInterrupted: matches.running.interrupted,
            wire.MatchResult: matches.running.result,
        }
        self._from_shell: dict[type, Callable[[Any], None]] = {
            api.ServerConnected: self._server_connected,
            api.ServerLost: self._server_lost,
            api.Committed: self._committed,
            api.Failed: lambda event: world.out.fail(event.request),
            api.StoreHealth: self._store_health,
            api.Refresh: self._refresh,
            api.Reconfigure: self._reconfigure,
            api.ReloadDone: for_admins.reload_done,
            api.Admin: self._admin,
        }
        matches.running.pick_up(stored.matches)

    def receive(self, server: str, message: wire.FromBridge, now: float) -> None:
        world = self.world
        world.now = now
        source = world.servers.connected.get(server)
        if source is None:
            return
        if about_player := self._from_player.get(type(message)):
            # After a transfer, the server that they left may still have a word to say of them.
            if player := source.players.get(getattr(message, "player", "")):
                about_player(player, message)
            else:
                self._presence.shadows.hear(server, message)
        else:
            self._from_server[type(message)](source, message)

    def handle(self, event: api.Input, now: float) -> None:
        self.world.now = now
        self._from_shell[type(event)](event)

    def tick(self, now: float) -> Iterator[None]:
        world = self.world
        world.now = now
        yield from world.chores.run()
        yield from world.timers.run(now)
        yield from self.seasons.tick()
        self.alerts.tick()
        self._catch_up()
        # A match cannot start without a commit, so nobody is claimed while the store is down.
        if world.store_up:
            yield from Arbiter(world, self.queues.board, self.matches.forming.claim).run()

    def draw(self, now: float) -> Iterator[None]:
        self.world.now = max(self.world.now, now)
        self._catch_up()
        yield from self._screens.draw()

    def take_effects(self) -> api.Effects:
        self._catch_up()
        self._screens.flush()
        return self.world.out.take()

    def next_wake(self) -> float | None:
        world, screens = self.world, self._screens
        next_tick = math.floor(world.now) + 1.0
        in_view = self.queues.board.waiting or self.matches.claims.of or screens.menus.open
        if in_view or screens.broadcasts or world.chores.pending:
            return next_tick
        times = [at for at in (world.timers.next_due(), self.seasons.next_wake()) if at is not None]
        return max(next_tick, math.ceil(min(times))) if times else None

    def _catch_up(self) -> None:
        """Does once, for each player whose row changed, all that follows from it."""
        world, entrance = self.world, self.queues.entrance
        if entrance.gatherings:
            for player in list(world.touched):
                entrance.review(player)
        touched, world.touched = world.touched, {}
        for player in touched:
            self.queues.memos.update(player)
            self._screens.update(player)

    def _server_connected(self, event: api.ServerConnected) -> None:
        self._server_lost(api.ServerLost(event.server))
        self.world.servers.connect(event.server, event.scopes)
        self.world.out.send(event.server, self._setup())

    def _server_lost(self, event: api.ServerLost) -> None:
        world = self.world
        if server := world.servers.connected.get(event.server):
            world.servers.disconnect(server)
            self._presence.server_lost(server)
            self.matches.arenas.server_lost(server.name)
            self.matches.running.server_silent(server.name, since=world.now - event.silent_for)
            world.out.effects.messages.pop(server.name, None)

    def _committed(self, event: api.Committed) -> None:
        for answer in event.answers:
            self.world.out.answer(answer)

    def _store_health(self, event: api.StoreHealth) -> None:
        self.world.store_up = event.up
        if event.up:
            self._profiles.load_postponed()

    def _refresh(self, event: api.Refresh) -> None:
        world = self.world
        world.out.ask(LoadShared(), self._locks.adopt)
        for player in world.online(
            world.players if event.players is None else sorted(event.players)
        ):
            self._profiles.load(player)

    def _reconfigure(self, event: api.Reconfigure) -> None:
        world, board = self.world, self.queues.board
        world.configure(event.settings)
        for kit in [kit for kit in board.queues if kit not in world.config.kits]:
            self.queues.entrance.recheck(board.queues[kit].pool.tickets())
        board.reconfigure()
        for server in world.servers.connected:
            world.out.send(server, self._setup())
        world.chores.for_each(world.players.values(), self._presence.reconfigure)

    def _admin(self, event: api.Admin) -> None:
        self._desk.run(Caller(event.actor, partial(self._reply, event.id)), event.command)

    def _reply(self, request: int, outcome: api.AdminOutcome, text: Phrase) -> None:
        message = plain(text(self.world.lang.voice("", rgb=False)))
        self.world.out.effects.replies.append(api.AdminReply(request, outcome, message))

    def _setup(self) -> wire.Setup:
        return wire.Setup(
            commands=self._commands.specs(),
            permissions=self.world.permissions.defaults,
            kits=list(self.world.config.kits),
        )

    def _complete(self, server: Server, message: wire.Complete) -> None:
        player = server.players.get(message.player)
        options = self._commands.complete(player, message.line) if player else []
        self.world.out.send(server.name, wire.Completions(id=message.id, options=options))

    def _set_party(self, server: Server, message: wire.SetParty) -> None:
        if message.leader in server.players:
            members = dict.fromkeys([message.leader, *message.members])
            self.queues.party_actions.adopt(self.world.online(members))

    def _placeholders(self, server: Server, message: wire.GetPlaceholders) -> None:
        world, player = self.world, self.world.players.get(message.player)
        values = (
            placeholders(world, self.queues.board, self.matches.table, player) if player else {}
        )
        world.out.send(server.name, wire.Placeholders(id=message.id, values=values))
