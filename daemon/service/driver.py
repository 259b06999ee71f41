"""Feeds one core its inputs and carries out its effects. Nothing else touches the core.

The loop is the generator `Driver.work`, which does no I/O. `Driver.run` steps it on asyncio, and
the fault simulator steps it in virtual time.
"""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from daemon.core import api
from daemon.core.api import SLICE_SECONDS
from daemon.core.engine import Core
from daemon.service.clock import SteadyClock
from daemon.service.commit_queue import CommitQueue
from daemon.service.gateway import Gateway
from daemon.service.link import AWAITED
from daemon.service.observers import Observers
from daemon.service.pace import Pace
from daemon.service.send_buffer import SendBuffer
from daemon.service.supervisor import Supervisor
from plugin_protocol import messages as m

log = logging.getLogger(__name__)

_TURNS_SECONDS = 2 * SLICE_SECONDS
"""Servers' messages get twice as long, since a command waits behind all that its server sent."""
LATE_SECONDS = 0.1
_PAUSE_BETWEEN_TICKS = 0.1
_SLICES_PER_DRAW_WHEN_BUSY = 4
_SECONDS_PER_DRAW_WHEN_BEHIND = 2
"""An action bar stays on the screen this long before it begins to fade."""
_FINISHED = object()


class Driver:
    """Under overload, ticks come first, then inputs, and drawing gets what is left."""

    def __init__(
        self,
        core: Supervisor,
        gateway: Gateway,
        clock: SteadyClock,
        observers: Observers,
        stopwatch: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`stopwatch` times the slices of work, for which `clock` is too coarse on Windows."""
        self._stopwatch = stopwatch
        self.commits = CommitQueue(self.tell, gateway.limits.batch_requests, gateway.counters)
        self.submitted = asyncio.Event()
        self.on_reply: Callable[[api.AdminReply], None] = lambda _: None
        self.on_reload: Callable[[str], None] = lambda _: None
        self._core, self._gateway, self._clock, self._observers = core, gateway, clock, observers
        self._limits, self._counters = gateway.limits, gateway.counters
        self._jobs: deque[Callable[[], None]] = deque()
        self._woken = asyncio.Event()
        self.next_tick = float(math.ceil(clock.now()))
        self._now = clock.now()
        self._drawing: Iterator[object] | None = None
        self._drawn_at = self._drawn_for = 0.0
        self._slices_since_drawing = 0
        self._finishing = False
        self._sending = SendBuffer(gateway.deliver, stopwatch)
        self._pace = Pace()

    def tell(self, news: api.Input) -> None:
        """Queues an input, from anywhere on the loop."""
        self._jobs.append(partial(self._handle, news))
        self.wake()

    def between_ticks(self, job: Callable[[Core, float], None]) -> None:
        self._jobs.append(lambda: job(self._core.core, self._now))
        self.wake()

    def finish(self) -> None:
        """Makes `run` return once all that was received is handled, committed and answered."""
        self._finishing = True
        self.wake()

    async def run(self) -> None:
        for seconds in self.work():
            if seconds > 0:
                await self._rest(seconds)
            else:
                # asyncio resumes a task before it reads sockets, so their news takes a second turn.
                await asyncio.sleep(0)
                await asyncio.sleep(0)

    def work(self) -> Iterator[float]:
        """Works a slice at a time, and yields the seconds to rest for unless `wake` is called."""
        self._carry_out_effects()
        while not (self._finishing and self._settled()):
            if self._clock.now() >= self.next_tick and not self._finishing:
                yield from self._tick()
            self._serve_slice()
            self._draw_if_there_is_time()
            self._carry_out_effects()
            if self._has_inputs() or self._drawing is not None:
                yield 0
            elif not (self._finishing and self._settled()):
                until_tick = 1.0 if self._finishing else self.next_tick - self._clock.now()
                yield min(until_tick, self._sending.seconds_left())
        self._sending.flush()

    # What the gateway calls.

    def wake(self) -> None:
        self._woken.set()

    def connected(self, server: str, scopes: frozenset[str]) -> None:
        self._handle(api.ServerConnected(server, scopes))

    def receive(self, server: str, message: m.FromBridge) -> None:
        if type(message) in AWAITED:
            self._sending.hurry(server)
        self._core.receive(server, message, self._now)

    def lost(self, server: str, silent_for: float) -> None:
        self._handle(api.ServerLost(server, silent_for))
        self._sending.hurry(server)  # Or its successor would get the replies meant for it.
        self._carry_out_effects()

    def _begin_slice(self, seconds: float) -> float:
        """Reads the time for all the inputs of one slice, and returns when the slice is over."""
        self._now = min(self._clock.now(), self.next_tick)
        return self._stopwatch() + seconds

    def _handle(self, news: api.Input) -> None:
        self._core.handle(news, self._now)

    def _has_inputs(self) -> bool:
        return bool(self._jobs) or self._has_turns()

    def _has_turns(self) -> bool:
        has_room = self.commits.uncommitted < self._limits.uncommitted_requests
        return has_room and self._gateway.waiting_turns > 0

    def _settled(self) -> bool:
        return not self._has_inputs() and not self.commits.uncommitted

    def _serve_slice(self) -> None:
        deadline = self._begin_slice(SLICE_SECONDS)
        while self._jobs and self._stopwatch() < deadline:
            self._jobs.popleft()()
        if len(self._jobs) < self._limits.uncommitted_requests:
            self._serve_turns()

    def _serve_turns(self) -> None:
        deadline = self._begin_slice(_TURNS_SECONDS)
        while self._has_turns() and self._stopwatch() < deadline:
            self._gateway.serve_turn()

    async def _rest(self, seconds: float) -> None:
        self._woken.clear()
        alarm = asyncio.get_running_loop().call_later(seconds, self.wake)
        await self._woken.wait()
        alarm.cancel()

    def _tick(self) -> Iterator[float]:
        began = self._clock.now()
        now = float(math.floor(began))
        if began - self.next_tick > LATE_SECONDS:
            self._note_late(began - self.next_tick)
        self._now = self.next_tick = now
        if (ahead := self._clock.take_correction()) is not None:
            self._handle(api.ClockCorrected(ahead))
        pause_at = self._stopwatch() + SLICE_SECONDS
        unanswered = self.commits.uncommitted + len(self._jobs)
        most = self._pace.next_tick(self._gateway.longest_wait(), unanswered)
        for _ in self._core.tick(now, most):
            if self._stopwatch() >= pause_at:
                self._carry_out_effects()
                yield 0
                self._serve_turns()
                self._carry_out_effects()
                pause_at = self._stopwatch() + SLICE_SECONDS
        self._carry_out_effects()
        ended = self._clock.now()
        self._observers.timed("tick", ended - began)
        self._pace.end_tick(ended - began)
        # However long ticks take, inputs get some time between two.
        self.next_tick = float(math.floor(ended + _PAUSE_BETWEEN_TICKS) + 1)
        if self.next_tick > now + 1:
            self._note_late(self.next_tick - now - 1)
        is_too_soon = self._pace.is_behind and now < self._drawn_at + _SECONDS_PER_DRAW_WHEN_BEHIND
        if self._drawing is None and not is_too_soon:
            self._drawing, self._drawn_at, self._drawn_for = self._core.draw(now), now, 0.0
        else:
            # An unfinished draw goes on. Starting over would starve the same players each time.
            self._counters.skipped_draws += 1

    def _draw_if_there_is_time(self) -> None:
        if self._drawing is None:
            return
        self._slices_since_drawing += 1
        if self._has_inputs() and self._slices_since_drawing < _SLICES_PER_DRAW_WHEN_BUSY:
            return
        self._slices_since_drawing = 0
        began = self._stopwatch()
        finished = next(self._drawing, _FINISHED) is _FINISHED
        self._drawn_for += self._stopwatch() - began
        if finished:
            self._drawing = None
            self._observers.timed("draw", self._drawn_for)

    def _carry_out_effects(self) -> None:
        effects = self._core.take_effects()
        self._pace.note(effects)
        if effects.requests:
            self.commits.submit(effects.requests)
            self.submitted.set()
        self._sending.send(effects.messages)
        for event in effects.events:
            self._observers.happened(event)
        for reply in effects.replies:
            self.on_reply(reply)
        for player in effects.reloads:
            self.on_reload(player)

    def _note_late(self, seconds: float) -> None:
        self._counters.late_ticks += 1
        text = "A tick is %.1f s late: the daemon is short of CPU"
        log.warning(text, seconds, extra={"event": "late-tick"})
