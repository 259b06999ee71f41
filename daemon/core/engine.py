"""The core as a whole: builds its parts, and routes each input to one. `api` has the contract."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from inspect import signature
from random import Random
from typing import Any, TypeVar

from daemon.config import Settings, plain
from daemon.core import api
from daemon.core.commands.dispatch import Dispatcher
from daemon.core.commands.for_admins import AdminCommands
from daemon.core.commands.for_players import PlayerCommands
from daemon.core.flows.admin import Administering, Caller
from daemon.core.flows.coins import CoinTransfers
from daemon.core.flows.fighting import Fighting
from daemon.core.flows.forming import Forming
from daemon.core.flows.joining import Joining
from daemon.core.flows.locking import Locking
from daemon.core.flows.parties import PartyChanges
from daemon.core.flows.placeholders import PlaceholderRequests
from daemon.core.flows.presence import Presence
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.rewarding import Rewarding
from daemon.core.flows.rotating import Rotating
from daemon.core.flows.starting import Starting
from daemon.core.flows.suspending import Suspending
from daemon.core.model.admin import AdminOutcome, AdminReply
from daemon.core.model.phrases import Phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Stored
from daemon.core.state.boards import BoardCache
from daemon.core.state.claims import Claims
from daemon.core.state.clock import Clock
from daemon.core.state.matches import Matches
from daemon.core.state.outbox import Effects, Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.sightings import Sightings
from daemon.core.state.store_client import StoreClient
from daemon.core.views.alerts import AlertView
from daemon.core.views.screens import Screens
from plugin_protocol import messages as wire

T = TypeVar("T")


@cache
def _needs(kind: type) -> list[type]:
    return [each.annotation for each in signature(kind).parameters.values()]


class Core:
    def __init__(self, settings: Settings, stored: Stored, now: float, seed: int) -> None:
        random = Random(seed)
        self.clock = Clock(now, first_id=random.getrandbits(39))
        self._parts: dict[type, Any] = {
            type(it): it for it in (settings, stored, random, self.clock)
        }
        part = self.part
        self.settings, self.seasons = part(LiveSettings), part(Seasons)
        self.players, self.parties, self.servers = part(Players), part(Parties), part(Servers)
        self.queues, self.claims, self.matches = part(Queues), part(Claims), part(Matches)
        self._out, self._store, self._screens = part(Outbox), part(StoreClient), part(Screens)
        self._changed: dict[Player, None] = {}
        commands, presence, fighting = part(PlayerCommands), part(Presence), part(Fighting)
        verbs = commands.verbs()
        verbs.append(part(AdminCommands).verb(list(verbs), commands.kit_ids))
        self._dispatcher = Dispatcher(self.settings, self._out, verbs)

        self._from_player: dict[type, Callable[[Player, Any], None]] = {
            wire.Command: self._dispatcher.run,
            wire.PlayerUpdate: presence.update,
            wire.PlayerQuit: presence.quit,
            wire.MenuClick: commands.click,
            wire.MenuClosed: self._screens.menus.closed,
            wire.Exchanged: part(CoinTransfers).exchanged,
        }
        self._from_server: dict[type, Callable[[Server, Any], None]] = {
            wire.ServerStatus: self._server_status,
            wire.Sync: fighting.sync,
            wire.PlayerJoin: presence.join,
            wire.AwaitLoaded: part(Profiles).await_loaded,
            wire.Complete: self._dispatcher.complete,
            wire.SetParty: part(PartyChanges).adopt,
            wire.GetPlaceholders: part(PlaceholderRequests).answer,
            wire.CommandDone: part(Rewarding).done,
            wire.OrderMatch: part(Administering).order_match,
            wire.MoveCoins: part(CoinTransfers).requested,
            wire.ArenaReady: part(Starting).arena_ready,
            wire.ArenaFailed: part(Starting).arena_failed,
            wire.MatchProgress: fighting.progress,
            wire.MatchInterrupted: fighting.interrupted,
            wire.MatchResult: fighting.result,
        }
        self._from_shell: dict[type, Callable[[Any], None]] = {
            api.ServerConnected: self._server_connected,
            api.ServerLost: self._server_lost,
            api.ServerRefused: lambda event: self.servers.note_refusal(event.server),
            api.Committed: self._committed,
            api.Failed: lambda event: self._store.failed(event.request),
            api.StoreHealth: self._store_health,
            api.Refresh: self._refresh,
            api.ClockCorrected: lambda event: self.clock.correct(event.ahead),
            api.Reconfigure: self._reconfigure,
            api.ReloadDone: lambda it: part(AdminCommands).reload_done(it.player, it.problems),
            api.Admin: self._admin,
            api.CoreFault: self._core_fault,
        }
        fighting.pick_up(stored.matches)
        part(Locking).publish_rules()
        del self._parts[Stored], self._parts[Settings]  # Both go out of date.

    def part(self, kind: type[T]) -> T:
        """The one instance of that class. It is built from the parts that its signature names."""
        if kind not in self._parts:
            self._parts[kind] = kind(*map(self.part, _needs(kind)))  # type: ignore[arg-type]
        found: T = self._parts[kind]
        return found

    def receive(self, server: str, message: wire.FromBridge, now: float) -> None:
        self.clock.set(now)
        source = self.servers.connected.get(server)
        if source is None:
            return
        if about_player := self._from_player.get(type(message)):
            # After a transfer, the server that they left may still have a word to say of them.
            if player := source.players.get(getattr(message, "player", "")):
                about_player(player, message)
            else:
                self.part(Sightings).hear(server, message)
        else:
            self._from_server[type(message)](source, message)
        self._follow_changes()

    def handle(self, event: api.Input, now: float) -> None:
        self.clock.set(now)
        self._from_shell[type(event)](event)
        self._follow_changes()

    def tick(self, now: float, most: float = math.inf) -> Iterator[None]:
        self.clock.set(now)
        for steps in self.clock.run_due(), self.part(Rotating).tick():
            for _ in steps:
                self._follow_changes()
                yield
        self.part(AlertView).tick()
        self._follow_changes()
        self._show_changes()
        # A match cannot start without a commit, so nobody is claimed while the store is down.
        if self._store.is_up:
            forming = self.part(Forming)
            yield from forming.pair(forming.claim, most)

    def draw(self, now: float) -> Iterator[None]:
        self.clock.set(max(self.clock.now, now))
        self._show_changes()
        yield from self._screens.draw()

    def take_effects(self) -> Effects:
        self._show_changes()
        self._screens.flush()
        return self._out.take()

    def next_wake(self) -> float | None:
        next_tick = math.floor(self.clock.now) + 1.0
        if self.queues.waiting or self.claims.of or self._screens.has_work or self.clock.backlog:
            return next_tick
        times = [at for at in (self.clock.next_due(), self.seasons.next_wake()) if at is not None]
        return max(next_tick, math.ceil(min(times))) if times else None

    def _follow_changes(self) -> None:
        """Lets in each pending join whose last missing player has just become ready."""
        if self.queues.pending:
            changed = self.players.take_changed()
            self._changed |= changed
            for player in changed:
                self.part(Joining).admit(player)

    def _show_changes(self) -> None:
        changed, self._changed = self._changed | self.players.take_changed(), {}
        self._screens.update(changed)

    def _server_connected(self, event: api.ServerConnected) -> None:
        self._server_lost(api.ServerLost(event.server))
        self.servers.connect(event.server, event.scopes)
        self._out.send(event.server, self._dispatcher.setup())

    def _server_status(self, server: Server, status: wire.ServerStatus) -> None:
        could = server.runs_commands
        self.servers.report(server, status)
        if not could:
            self.part(Rewarding).offer(server)

    def _server_lost(self, event: api.ServerLost) -> None:
        if server := self.servers.connected.get(event.server):
            self.servers.disconnect(server)
            self.part(Presence).server_lost(server)
            self.part(Starting).server_lost(server.name)
            self.part(Fighting).server_silent(server.name, self.clock.now - event.silent_for)

    def _committed(self, event: api.Committed) -> None:
        for answer in event.answers:
            self._store.answered(answer)

    def _store_health(self, event: api.StoreHealth) -> None:
        self._store.set_health(event.up)
        if event.up:
            self.part(Profiles).load_postponed()

    def _refresh(self, event: api.Refresh) -> None:
        self.part(Locking).refresh()
        ids = self.players.by_id if event.players is None else sorted(event.players)
        self.clock.for_each(self.players.online(ids), self.part(Profiles).load)

    def _reconfigure(self, event: api.Reconfigure) -> None:
        self.settings.adopt(event.settings)
        self.seasons.reconfigure()
        self._dispatcher.reconfigure()
        self.part(Locking).publish_rules()
        self.part(BoardCache).clear()
        self.queues.reconfigure()
        for server in self.servers.connected:
            self._out.send(server, self._dispatcher.setup())
        self.clock.for_each(self.players.by_id.values(), self.part(Presence).reconfigure)

    def _admin(self, event: api.Admin) -> None:
        caller = Caller(event.actor, partial(self._reply, event.id))
        self.part(Administering).run(caller, event.command)

    def _reply(self, request: int, outcome: AdminOutcome, text: Phrase) -> None:
        self._out.reply(AdminReply(request, outcome, plain(text(self.settings.owners_voice))))

    def _core_fault(self, event: api.CoreFault) -> None:
        self.part(AlertView).note("core-fault", event.message, event.until)
        match = self.matches.live(event.match or "")
        if match and (match.record.state, match.record.server) == ("running", event.server):
            self.part(Suspending).suspend(match, match.record)
