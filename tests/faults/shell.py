"""The daemon around the core, in virtual time and with every step open to a crash.

The daemon's own `Driver`, `Pace`, `SendBuffer`, `CommitQueue` and `Supervisor` make every decision.
This file stands in only for the event loop and the sockets.
"""

import math
from collections import deque
from dataclasses import replace
from functools import partial

from daemon.config.models import SCOPES
from daemon.core import api
from daemon.core.engine import Core
from daemon.lab.network import EPOCH
from daemon.service.clock import SteadyClock
from daemon.service.counters import Counters
from daemon.service.driver import SLICE_SECONDS, Driver
from daemon.service.limits import Limits
from daemon.service.observers import Observers
from daemon.service.supervisor import CoreFailedError, Supervisor
from daemon.store import StoreUnavailable
from daemon.store.errors import OvertakenError
from tests.faults.books import RefusedError
from tests.faults.clock import Channel

_BREATH_SECONDS = 0.001
_MESSAGES_PER_TURN = 3


class PlantedError(Exception):
    pass


class _WatchedSupervisor(Supervisor):
    """Shows the simulation all that goes into the core and comes out of it."""

    def __init__(self, sim, core, now):
        self._sim = sim
        self.is_ticking = False
        super().__init__(core, sim.quarantine, Counters(), now)
        sim.choices.configured(sim.settings)

    def handle(self, given, now):
        self._sim.note("core <-", given)
        if isinstance(given, api.Reconfigure):
            self._sim.choices.configured(given.settings)
        super().handle(given, now)

    def receive(self, server, message, now):
        self._sim.note(f"core <- {server}:", message)
        self._sim.choices.heard(message)
        unfinished = set(self.core.matches.unfinished)
        super().receive(server, message, now)
        self._sim.promises.heard(message, self.core.matches.unfinished.keys() - unfinished)

    def tick(self, now, most):
        self._sim.note("tick, finding at most", most)
        self.is_ticking = True
        yield from super().tick(now, most)
        self.is_ticking = False

    def take_effects(self):
        sim, effects = self._sim, super().take_effects()
        sim.witness(effects)
        for request in effects.requests:
            sim.store.allow((request.op, *request.also))  # A retry may bring the same ops.
            if sim.weather.strikes("refused request"):
                sim.store.refuse(sim.random.choice((request.op, *request.also)))
        return effects


class _Gateway:
    """Holds what the servers have sent until the driver gives it a turn."""

    def __init__(self, sim):
        self._sim = sim
        self.limits = replace(Limits(), batch_requests=sim.random.choice((3, 2000)))
        self.counters = Counters()
        self.driver = None
        self.links = {}
        self._turns = deque()

    def queue(self, turn, *arguments):
        self._turns.append((self._sim.now, partial(turn, *arguments)))
        self.driver.wake()

    @property
    def waiting_turns(self):
        return len(self._turns)

    def longest_wait(self):
        return self._sim.now - self._turns[0][0] if self._turns else 0.0

    def serve_turn(self):
        self._turns.popleft()[1]()

    def deliver(self, messages):
        for server, batch in messages.items():
            if link := self.links.get(server):
                link.down.send(batch)

    def bind(self, link):
        if earlier := self.links.get(link.name):
            self.unbind(earlier, 0.0)
        self.links[link.name] = link
        self.driver.connected(link.name, frozenset(SCOPES))

    def unbind(self, link, silent_for):
        if self.links.get(link.name) is link:
            del self.links[link.name]
            self.driver.lost(link.name, silent_for)

    def read(self, link, messages):
        for message in messages if self.links.get(link.name) is link else ():
            self.driver.receive(link.name, message)


class Shell:
    """One core, from its boot to its end."""

    def __init__(self, sim):
        self._sim = sim
        self.clock = clock = SteadyClock()
        now = clock.now()
        self.core = Core(sim.settings, sim.store.boot(now), now, sim.random.getrandbits(64))
        self._supervisor, self._gateway = _WatchedSupervisor(sim, self.core, now), _Gateway(sim)
        self._accepted = []
        self._busy_for = 0.0
        driver = Driver(self._supervisor, self._gateway, clock, Observers(), self._stopwatch)
        self._driver = self._gateway.driver = driver
        driver.wake, driver.on_reload = self._wake, self._reload_for
        self._work = driver.work()
        self._next_step = None
        self._is_resting = self._is_committing = False
        self._is_tick_owed = False
        out = self.core.env.out
        for owner, method in ((out, "send"), (out, "report"), (self.core.clock, "at")):
            setattr(owner, method, partial(self._perhaps_raise, getattr(owner, method)))

    def _perhaps_raise(self, method, *arguments):
        """Flows call these in the middle of their work, so the state is left half changed."""
        if self._sim.weather.strikes("bug in the core"):
            raise PlantedError
        return method(*arguments)

    @property
    def is_alive(self):
        return self._sim.shell is self

    @property
    def links(self):
        return self._gateway.links

    @property
    def is_ticking(self):
        return self._supervisor.is_ticking

    def start(self):
        self._step_after(0)

    def die(self):
        for link in self._accepted:
            link.cut()

    # Inputs.

    def handle(self, event):
        self._driver.tell(event)

    def accept(self, link):
        self._accepted.append(link)
        self._gateway.queue(self._gateway.bind, link)

    def lose(self, link, silent_for=0.0):
        self._gateway.queue(self._gateway.unbind, link, silent_for)

    def receive(self, link, messages):
        for first in range(0, len(messages), _MESSAGES_PER_TURN):
            turn = messages[first : first + _MESSAGES_PER_TURN]
            self._gateway.queue(self._gateway.read, link, turn)

    def tick(self):
        """In the calm the driver ticks only when asked, so that idle days cost nothing."""
        self._is_tick_owed = True
        self._wake()

    def _reload_for(self, player):
        self.handle(api.Reconfigure(self._sim.settings))
        self.handle(api.ReloadDone(player))

    # The event loop.

    def _stopwatch(self):
        """Any piece of work may turn out to be the one that uses up the driver's slice."""
        if self._sim.random.random() < (0.7 if self._supervisor.is_ticking else 0.1):
            self._busy_for += 3 * SLICE_SECONDS
        return self._sim.now - EPOCH + self._busy_for

    def _wake(self):
        if self._is_resting:
            self._is_resting = False
            self._step_after(0)

    def _step_after(self, seconds):
        """Replaces the step that was planned."""
        self._next_step = step = object()
        if seconds < math.inf:
            self._sim.clock.after(seconds, lambda: step is self._next_step and self._step())

    def _step(self):
        sim, driver = self._sim, self._driver
        if not self.is_alive:
            return
        self._is_resting = False
        if sim.now < sim.frozen_until:
            self._step_after(sim.frozen_until - sim.now + _BREATH_SECONDS)
            return
        if self._is_tick_owed and not self.is_ticking:
            driver.next_tick, self._is_tick_owed = math.floor(self.clock.now()), False
        elif sim.weather.is_calm and not self.is_ticking:
            driver.next_tick = math.inf
        try:
            rest = next(self._work)
        except CoreFailedError as failure:
            if not isinstance(failure.__cause__, PlantedError):
                raise failure.__cause__ from None
            sim.lose_core()
            return
        self._commit_after(0)
        self._is_resting = rest > 0 and not self._is_tick_owed
        is_slow = rest <= 0 and sim.weather.strikes("slow slice")
        self._step_after(sim.random.uniform(0, 1.5) if is_slow else max(rest, _BREATH_SECONDS))
        if self._supervisor.is_ticking:
            self._interrupt_tick()
        else:
            sim.check_step()

    def _interrupt_tick(self):
        sim, links = self._sim, self.links
        if sim.weather.strikes("crash mid-tick"):
            if self._driver.commits.uncommitted:
                self._apply(self._driver.commits.next_batch())
            sim.crash_daemon()
        elif links and sim.weather.strikes("input mid-tick"):
            name, link = sim.random.choice(list(links.items()))
            server = sim.servers[name]
            if sim.weather.strikes("lost link"):
                link.cut()
                self.lose(link)
                server.lose(link)
                if sim.random.random() < 0.5:
                    server.connect()
            elif server.players:
                sim.crowd.fidget(sim.random.choice(list(server.players.values())))
                link.up.hurry()

    # The store.

    def _commit_after(self, pause):
        if self._driver.commits.uncommitted and not self._is_committing:
            self._is_committing = True
            self._sim.clock.after(pause + self._sim.weather.commit_delay(), self._commit)

    def _commit(self):
        if not self.is_alive:
            return
        sim, weather, batch = self._sim, self._sim.weather, self._driver.commits.next_batch()
        outcome = StoreUnavailable("The simulator says so.")
        if sim.now < sim.store_down_until:
            pass
        elif weather.strikes("failed commit"):
            sim.store.roll_back(batch)
        elif weather.strikes("commit in doubt"):
            self._apply(batch)
        else:
            outcome = self._apply(batch)
            if weather.strikes("crash before the answers"):
                sim.crash_daemon()
                return
        sim.clock.after(weather.answer_delay(), partial(self._finish_commit, outcome))

    def _finish_commit(self, outcome):
        if self.is_alive:
            self._is_committing = False
            self._commit_after(self._driver.commits.finish(outcome))

    def _apply(self, batch):
        try:
            return self._sim.apply(batch)
        except (RefusedError, OvertakenError) as refusal:
            return refusal


class Link:
    """One connection. Each end learns of a cut in its own time."""

    def __init__(self, sim, shell, bridge):
        self._sim, self._shell, self._bridge = sim, shell, bridge
        self.name = bridge.name
        self.up = Channel(sim.clock, partial(shell.receive, self), sim.weather.link_delay)
        self.down = Channel(sim.clock, partial(bridge.hear, self), sim.weather.link_delay)

    def cut(self):
        sim = self._sim
        self.up.cut(sim.random)
        self.down.cut(sim.random)
        silence = sim.random.choice((0.1, 0.1, 2, 10))
        sim.clock.after(silence, partial(self._shell.lose, self, silence))
        sim.clock.after(sim.random.choice((0.1, 0.1, 3)), partial(self._bridge.lose, self))
