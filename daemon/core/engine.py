"""The core as a whole: builds its parts, and hands each input to one. `api` has the contract."""

import math
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import assert_never

from msgspec.structs import replace

from daemon.config import Settings, plain
from daemon.core import api
from daemon.core.features.block import feature as block
from daemon.core.features.catalog import ACTIONS
from daemon.core.features.challenge import feature as challenge
from daemon.core.features.coins import feature as coins
from daemon.core.features.dodging import feature as dodging
from daemon.core.features.health import feature as health
from daemon.core.features.host import FeatureHost
from daemon.core.features.party import feature as party
from daemon.core.features.queue import feature as queue
from daemon.core.features.resume import feature as resume
from daemon.core.features.rewards import feature as rewards
from daemon.core.features.season import feature as season
from daemon.core.features.staff import feature as staff
from daemon.core.features.standings import feature as standings
from daemon.core.features.tournament import feature as tournament
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.admin_verbs import AdminVerbs
from daemon.core.lobby.lobby import Lobby
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.model import signals
from daemon.core.model.admin import AdminOutcome, AdminReply, Done
from daemon.core.model.phrases import Phrase
from daemon.core.model.records import Stored
from daemon.core.state.bus import Bus
from daemon.core.state.clock import Clock
from daemon.core.state.env import Env
from daemon.core.state.outbox import Effects, Outbox
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient
from plugin_protocol.messages import FromBridge


class Core:
    def __init__(self, settings: Settings, stored: Stored, now: float, seed: int) -> None:
        random, out = Random(seed), Outbox(live := LiveSettings(settings, stored.ladders))
        clock, events = Clock(now, random.getrandbits(39), stored.last_match), Bus(out)
        self.env = env = Env(clock, live, out, StoreClient(clock, out, events), events)
        self.lobby = lobby = Lobby(env, stored)
        self.lifecycle = lifecycle = Lifecycle(env, lobby)

        # Features hear each event, and apply their rules, in this order.
        host = FeatureHost(env, lobby, lifecycle, stored, random)
        self.cooldowns = dodging.install(host)
        self.parties = party.install(host)
        self.queue = queue.install(host, self.parties)
        challenge.install(host, self.parties)
        self.tournaments = tournament.install(host, self.parties, self.queue.menus)
        block.install(host)
        self.reloads = health.install(host, self.queue.queues)
        resume.install(host)
        staff.install(host, self.cooldowns, self.queue.leaving)
        coins.install(host)
        boards = standings.install(host, self.queue.queues)
        season.install(host, boards)
        rewards.install(host)
        AdminVerbs(env, lobby.commands, lobby.admin, lobby.lookups).add(ACTIONS)

        # Reports and tools read these tables.
        self.clock, self.settings, self.seasons = clock, live, lobby.seasons
        self.players, self.servers, self.queues = lobby.players, lobby.servers, self.queue.queues
        self.claims, self.matches = lifecycle.claims, lifecycle.matches

        lifecycle.resyncing.restore(stored.matches)
        events.deliver()

    def receive(self, server: str, message: FromBridge, now: float) -> None:
        self.clock.set(now)
        if source := self.servers.connected.get(server):
            self.lobby.routes.route(source, message)
            self.env.events.deliver()

    def handle(self, event: api.Input, now: float) -> None:
        self.clock.set(now)
        self._handle(event)
        self.env.events.deliver()

    def tick(self, now: float, most: float = math.inf) -> Iterator[None]:
        self.clock.set(now)
        deliver, matching = self.env.events.deliver, self.queue.matching
        yield from self.clock.run_due(after_each=deliver)
        self.lobby.alerts.tick()
        deliver()
        # A match cannot start without a commit, so nobody is claimed while the store is down.
        for _ in matching.pair(matching.claim, most) if self.env.store.is_up else ():
            deliver()
            yield
        deliver()

    def draw(self, now: float) -> Iterator[None]:
        self.clock.set(max(self.clock.now, now))
        yield from self.lobby.screens.draw()

    def take_effects(self) -> Effects:
        self.lobby.screens.flush()
        return self.env.out.take()

    def next_wake(self) -> float | None:
        next_tick = math.floor(self.clock.now) + 1.0
        if self.queues.waiting or self.lobby.screens.has_work or self.clock.backlog:
            return next_tick
        due = self.clock.next_due()
        return None if due is None else max(next_tick, due)

    def _handle(self, event: api.Input) -> None:
        env, lobby = self.env, self.lobby
        match event:
            case api.Committed():
                for answer in event.answers:
                    env.store.answered(answer)
                    env.events.deliver()
            case api.Failed():
                env.store.failed(event.request)
            case api.ServerConnected():
                self._handle(api.ServerLost(event.server))
                env.events.deliver()
                self.servers.connect(event.server, event.scopes)
                env.out.send(event.server, lobby.commands.setup())
            case api.ServerLost():
                if server := self.servers.connected.get(event.server):
                    lobby.presence.server_lost(server, self.clock.now - event.silent_for)
            case api.ServerRefused():
                self.servers.note_refusal(event.server)
            case api.StoreHealth():
                env.store.set_health(event.up)
            case api.Refresh():
                env.events.emit(signals.StoreRefreshed(event.players))
            case api.ClockCorrected():
                self.clock.correct(event.ahead)
                env.events.emit(signals.WallClockChanged())
            case api.Reconfigure():
                self.settings.adopt(event.settings)
                env.events.emit(signals.Reconfigured())
            case api.ReloadDone():
                env.events.emit(event)
            case api.Admin():
                caller = Caller(env, event.actor, partial(self._reply, event.id))
                lobby.admin.run(caller, event.command)
            case api.CoreFault():
                self._core_fault(event)
            case _:
                assert_never(event)

    def _reply(
        self, request: int, outcome: AdminOutcome, text: Phrase, answer: Done | None = None
    ) -> None:
        message = plain(text(self.settings.owners_voice))
        self.env.out.reply(AdminReply(request, outcome, replace(answer or Done(), message=message)))

    def _core_fault(self, event: api.CoreFault) -> None:
        self.lobby.alerts.note("core-fault", event.message, event.until)
        match = self.matches.live(event.match or "")
        if match and (match.record.state, match.record.server) == ("running", event.server):
            self.lifecycle.suspending.suspend(match, match.record)
