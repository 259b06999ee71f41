"""The daemon around the core, in virtual time and with every step open to a crash.

What a commit's outcome or a bug leads to is decided by the daemon's own `CommitQueue` and
`Supervisor`. This file stands in only for the event loop and the sockets.
"""

from functools import partial, wraps

from daemon.core import api
from daemon.core.engine import Core
from daemon.core.state.outbox import Outbox
from daemon.service.commit_queue import CommitQueue
from daemon.service.counters import Counters
from daemon.service.supervisor import CoreFailedError, Supervisor
from daemon.store import StoreUnavailable
from tests.faults.books import RefusedError
from tests.faults.clock import Channel

_MOST_MATCHES = 2
"""In a tick. Few enough that some who could be paired are left waiting."""


def _may_fail(step):
    @wraps(step)
    def guarded(shell, *arguments):
        try:
            if shell.is_alive:
                step(shell, *arguments)
        except CoreFailedError as failure:
            if not isinstance(failure.__cause__, PlantedError):
                raise failure.__cause__ from None
            shell._sim.lose_core()

    return guarded


class PlantedError(Exception):
    pass


class Shell:
    """One core, from its boot to its end."""

    def __init__(self, sim):
        self._sim = sim
        self.core = Core(sim.settings, sim.store.boot(sim.now), sim.now, sim.random.getrandbits(64))
        self.links = {}
        self._supervisor = Supervisor(self.core, sim.quarantine, Counters(), sim.now)
        self._drawing = None
        self._from_store = Channel(sim.clock, self._hear_store, sim.weather.answer_delay)
        tell = lambda news: self._from_store.send([news])  # noqa: E731
        self._commits = CommitQueue(tell, sim.random.choice((3, 2000)), Counters())
        self._is_committing = False
        out = self.core.part(Outbox)
        for owner, method in ((out, "send"), (out, "emit"), (self.core.clock, "at")):
            setattr(owner, method, partial(self._perhaps_raise, getattr(owner, method)))

    def _perhaps_raise(self, method, *arguments):
        """Flows call these in the middle of their work, so the state is left half changed."""
        if self._sim.weather.strikes("bug in the core"):
            raise PlantedError
        return method(*arguments)

    @property
    def is_alive(self):
        return self._sim.shell is self

    @_may_fail
    def start(self):
        self._end_step()

    def die(self):
        self._from_store.cut()
        for link in list(self.links.values()):
            link.cut()

    # Inputs.

    @_may_fail
    def handle(self, event):
        self._sim.note("core <-", event)
        self._supervisor.handle(event, self._sim.now)
        self._end_step()

    def accept(self, link):
        if earlier := self.links.get(link.name):
            self.lose(earlier)
        self.links[link.name] = link
        self.handle(api.ServerConnected(link.name))
        if not self.is_alive:
            link.cut()

    def lose(self, link, silent_for=0.0):
        if self.is_alive and self.links.get(link.name) is link:
            del self.links[link.name]
            self.handle(api.ServerLost(link.name, silent_for))

    @_may_fail
    def receive(self, link, messages):
        if self.links.get(link.name) is link:
            for message in messages:
                self._sim.note(f"core <- {link.name}:", message)
                unfinished = set(self.core.matches.unfinished)
                self._supervisor.receive(link.name, message, self._sim.now)
                self._sim.promises.heard(message, self.core.matches.unfinished.keys() - unfinished)
                self._maybe_end_step()
            self._end_step()

    @_may_fail
    def tick(self):
        sim = self._sim
        sim.note("tick")
        for _ in self._supervisor.tick(sim.now, _MOST_MATCHES):
            self._carry_out_effects()
            if sim.weather.strikes("crash mid-tick"):
                if self._commits.uncommitted:
                    self._apply(self._commits.next_batch())
                sim.crash_daemon()
            elif self.links and sim.weather.strikes("input mid-tick"):
                self._interrupt_tick()
            if not self.is_alive:
                return
        self._drawing = self._drawing or self._supervisor.draw(sim.now)
        self._draw()

    def _interrupt_tick(self):
        sim = self._sim
        name, link = sim.random.choice(list(self.links.items()))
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

    @_may_fail
    def _draw(self):
        """A slow draw goes on after other inputs, or after the next tick."""
        if not self._drawing:
            return
        for _ in self._drawing:
            if self._sim.weather.strikes("slow draw"):
                self._sim.clock.after(self._sim.random.uniform(0, 1.5), self._draw)
                break
        else:
            self._drawing = None
        self._end_step()

    # Effects.

    def _maybe_end_step(self):
        """The real loop takes effects when its time slice ends, which may be after any input."""
        if self._sim.random.random() < 0.1:
            self._end_step()

    def _end_step(self):
        self._carry_out_effects()
        self._sim.check_step()

    def _carry_out_effects(self):
        sim, effects = self._sim, self._supervisor.take_effects()
        sim.witness(effects)
        for server, messages in effects.messages.items():
            self.links[server].down.send(messages)
        for player in effects.reloads:
            self._from_store.send([api.Reconfigure(sim.settings), api.ReloadDone(player)])
        for request in effects.requests:
            sim.store.allow((request.op, *request.also))  # A retry may bring the same ops.
            if sim.weather.strikes("refused request"):
                sim.store.refuse(sim.random.choice((request.op, *request.also)))
        self._commits.submit(effects.requests)
        self._commit_after(0)

    # The store.

    def _commit_after(self, pause):
        if self._commits.uncommitted and not self._is_committing:
            self._is_committing = True
            self._sim.clock.after(pause + self._sim.weather.commit_delay(), self._commit)

    def _commit(self):
        if not self.is_alive:
            return
        sim, weather, batch = self._sim, self._sim.weather, self._commits.next_batch()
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
        self._is_committing = False
        self._commit_after(self._commits.finish(outcome))

    def _apply(self, batch):
        try:
            return self._sim.apply(batch)
        except RefusedError as refusal:
            return refusal

    @_may_fail
    def _hear_store(self, events):
        for event in events:
            self._sim.note("core <-", event)
            self._supervisor.handle(event, self._sim.now)
            self._maybe_end_step()
        self._end_step()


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
