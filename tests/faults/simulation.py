"""One seed: a network in a storm of faults, then a calm in which it must recover."""

import logging
import math
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from daemon.core import api
from daemon.lab.network import EPOCH
from daemon.service import pace
from daemon.service.supervisor import Quarantine
from daemon.store.ops import paging
from plugin_protocol.messages import ServerStatus
from tests.faults import recovery
from tests.faults.books import Books, Store
from tests.faults.bridge import Bridge
from tests.faults.choices import Choices
from tests.faults.clock import Clock
from tests.faults.configs import EDITS, FIRST_ENDS, Edition, settings_of
from tests.faults.indexes import check_indexes, check_pools
from tests.faults.people import Admins, Crowd
from tests.faults.promises import Promises
from tests.faults.seasons import Seasons
from tests.faults.shell import Shell
from tests.faults.violation import ViolationError
from tests.faults.weather import Weather

_SERVERS = {
    "hub": ServerStatus(lobby_spawn=True, runs_commands=True),
    "arena": ServerStatus(lobby_spawn=False, capacity=2),
    "lobby": ServerStatus(lobby_spawn=True, capacity=0, runs_commands=True),
    "west": ServerStatus(lobby_spawn=True, capacity=1, load=0.2),
}
_SHORTER_SECONDS = {
    "RESYNC_SECONDS": 4,
    "_ABSENCE_SECONDS": 12,
    "_RETURN_SECONDS": 12,
    "RETRY_SECONDS": 2,
}
_STORM_SECONDS = (12, 20, 20, 30, 70)


class Simulation:
    def __init__(self, seed, trace=None):
        """`trace` is given a line for each thing that the core hears or says."""
        random = self.random = Random(seed)
        self.tally = Counter()
        self._trace = trace
        self._admin_ids = count(1)
        self.clock = Clock()
        self.weather = Weather(self)
        first_end = random.choice((None, None, None, *FIRST_ENDS))
        self.first_edition = self.edition = Edition(random.random() < 0.25, first_end)
        self.store = Store()
        self.store.boot(self.now)
        self.books = Books(self)
        self.store_down_until = self.daemon_down_until = self.frozen_until = 0.0
        self.is_restored = False
        self.shell = None
        self.quarantine = Quarantine()
        self.servers = {}
        for name in list(_SERVERS)[: random.randint(1, len(_SERVERS))]:
            self.servers[name] = Bridge(self, name, _SERVERS[name])
        self.crowd = Crowd(self)
        self.admins = Admins(self)
        self.promises = Promises(self)
        self.choices = Choices()
        self.seasons = Seasons(self)
        if random.random() < 0.3:
            edit = {"kit": random.choice(self.crowd.kits), "edit": random.choice(list(EDITS))}
            self.edition = self.edition._replace(**edit)

    @property
    def now(self):
        return self.clock.now

    @property
    def settings(self):
        return settings_of(self.edition)

    def run(self):
        machine = SimpleNamespace(time=lambda: self.clock.wall, monotonic=lambda: self.now)
        with self.store, patch("daemon.service.clock.time", machine):
            self._start_calmly()
            for server in self.servers.values():
                server.dial()
            for player in self.crowd.players:
                self.crowd.log_in(player)
            for _ in range(self.random.choice(_STORM_SECONDS)):
                self._storm_for_a_second()
            self._recover()
            if self.store.backup:
                recovery.check_that_a_restore_pays_nobody_twice(self)

    def _start_calmly(self):
        """A daemon can make up for a missed end only if it once got to store its schedule."""
        self.weather.is_calm = True
        self._boot()
        self.tick_at(self.now)
        self.clock.run()
        self.weather.is_calm = False
        self.tick_at(self.now)

    def _storm_for_a_second(self):
        random, after = self.random, self.clock.after
        self.weather.upset_the_calendar()
        for _ in range(len(self.crowd.players) // 3 + 1):
            after(random.random(), self.crowd.act)
        if random.random() < 0.15:
            after(random.random(), self.admins.act)
        after(random.random(), self.weather.blow)
        self.crowd.read_chat()
        self.clock.run(self.now + 1)
        if self.shell and not self.shell.is_ticking and random.random() < 0.2:
            check_pools(self.shell.core)

    def _recover(self):
        self.note("the faults stop")
        self.weather.is_calm, self.frozen_until = True, 0.0
        if any(self.quarantine.warning(what, -math.inf) for what in self.quarantine.known):
            self.count("inputs set aside")
            self.crash_daemon()  # As an owner would, with a release that mends the bug.
        # Deadlines pass while the last outages run their course.
        for _ in range(self.random.choice((0, 3))):
            self.tick_at(self.now + 4)
        self.clock.run()
        if self.tally["refused request"]:
            self.tick_at(self.now + _SHORTER_SECONDS["RETRY_SECONDS"])
            self.clock.run()
        while self.shell.core.clock.backlog:
            self.tick_at(self.now)
            self.clock.run()
        recovery.check_at_rest(self)
        recovery.check_that_places_survive(self)
        self.note("everyone leaves their queues")
        recovery.lift_restrictions(self)
        recovery.check_that_each_period_ends_once(self)
        recovery.check_that_nobody_is_stuck(self)
        self.note("everyone logs out")
        recovery.check_that_nothing_is_left(self)
        self.promises.check_at_rest()
        self.books.check_at_rest()
        self.seasons.check_rewards()

    def tick_at(self, earliest):
        """Lets time pass until the first whole second that is still to come and not too early."""
        self.clock.run(float(max(math.floor(self.now) + 1, math.ceil(earliest))))
        if self.shell:
            self.shell.tick()

    @property
    def next_wake(self):
        """When the core next has work, on the simulation's clock and not the daemon's."""
        wake = self.shell.core.next_wake()
        return wake and wake - round(self.shell.clock.now() - self.now)

    # The daemon's life.

    def crash_daemon(self):
        self.quarantine.known.clear()
        self.lose_core()

    def lose_core(self):
        if shell := self.shell:
            self.note("the core is gone")
            self.shell = None
            shell.die()
            self.promises.daemon_died()
            self.clock.after(self.random.choice((0.2, 0.2, 2, 8)), self._boot)

    def _boot(self):
        if (wait := max(self.store_down_until, self.daemon_down_until) - self.now) > 0:
            self.clock.after(wait + 0.1, self._boot)
        else:
            self.note("the daemon starts")
            self.shell = Shell(self)
            self.shell.start()

    def apply(self, requests):
        self.note("commit", [request.id for request in requests])
        self.tally["commits"] += 1
        answers = self.store.apply(requests)
        if not self.is_restored:
            self.books.check_commit(requests, answers)
            self.seasons.after_commit()
        return answers

    def order(self, command):
        if self.shell:
            request = next(self._admin_ids)
            self.promises.ordered(request, command)
            self.shell.handle(api.Admin(request, "console", command))

    def reload(self, edition):
        changed, self.edition = edition != self.edition, edition
        if self.shell and changed:
            self.count("reloads")
            self.note("reload", edition)
            self.shell.handle(api.Reconfigure(self.settings))

    # Watching.

    def check_step(self):
        self.tally["steps"] += 1
        check_indexes(self.shell.core)

    def witness(self, effects):
        if self._trace:
            for server, messages in effects.messages.items():
                for message in messages:
                    self.note(f"core -> {server}:", message)
            for effect in (*effects.requests, *effects.events, *effects.replies):
                self.note("core ->", effect)
        if not self.is_restored:
            self.promises.witness(effects)
        for event in effects.events:
            if hasattr(event, "match") and self.weather.strikes("ambush"):
                self._ambush(event.match)

    def _ambush(self, match):
        """Trouble at the moment when a match changes hands, where chance alone would seldom be."""
        random = self.random
        players = {each.player for each in match.participants}
        involved = [person for person in self.crowd.players if person.id in players]
        troubles = [partial(self.admins.act, match.id), partial(self.weather.blow, hard=True)]
        troubles += [partial(self.crowd.fidget, person) for person in involved]
        for trouble in random.choices(troubles, k=random.randint(1, 3)):
            self.clock.after(random.uniform(0, 0.3), trouble)

    def count(self, what, times=1):
        self.tally[what] += times
        self.note(f"[{what}]")

    def note(self, what, subject=""):
        if self._trace:
            if isinstance(subject, api.Reconfigure):
                subject = "Reconfigure"
            elif isinstance(subject, api.ServerConnected):
                subject = f"ServerConnected(server={subject.server!r})"
            elif isinstance(subject, api.Committed):
                # Their values hold sets, which each process prints in an order of its own.
                subject = f"Committed({[answer.id for answer in subject.answers]})"
            line = f"{self.now - EPOCH:8.3f} {what} {subject}".rstrip()
            for player in self.crowd.players:
                line = line.replace(player.id, player.name)
            self._trace(line)


class _Alarm(logging.Handler):
    def emit(self, record):
        raise ViolationError("the store logs no error", record.getMessage())


@contextmanager
def laboratory():
    """Makes the core pause after each piece of work, as under a great load, and wait less long."""
    logger, alarm = logging.getLogger("daemon.store"), _Alarm(logging.ERROR)
    with ExitStack() as stack:
        logger.addHandler(alarm)
        stack.callback(logger.removeHandler, alarm)
        shell_logger = logging.getLogger("daemon.service")
        stack.callback(shell_logger.setLevel, shell_logger.level)
        shell_logger.setLevel(logging.CRITICAL)
        # So few matches fit in a tick that some who could be paired are left waiting.
        stack.enter_context(patch.multiple(pace, LOWEST_CEILING=2, FEWEST_MATCHES=1))
        stack.enter_context(patch.object(paging, "SHARE_ROWS", 8))
        for name, module in list(sys.modules.items()):
            for constant in list(vars(module)) if name.startswith("daemon.core") else ():
                if constant.endswith("_PER_STEP"):
                    stack.enter_context(patch.object(module, constant, 1))
                elif constant in _SHORTER_SECONDS:
                    stack.enter_context(patch.object(module, constant, _SHORTER_SECONDS[constant]))
        yield


def run_seeds(seeds, trace=None, on_failure=lambda seed, error: None):
    """Returns what happened in all of them, and the error of each seed that failed."""
    tally, failures = Counter(), {}
    with laboratory():
        for seed in seeds:
            simulation = Simulation(seed, trace)
            try:
                simulation.run()
            except Exception as error:
                failures[seed] = error
                on_failure(seed, error)
            tally += simulation.tally
    return tally, failures
