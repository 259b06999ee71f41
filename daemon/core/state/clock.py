"""The time that the shell last gave, and the work that waits for a later one.

A timer runs in the first tick on or after its time. Work on every player, as for a lock or a
reload, is cut into slices, since in one go it would stall a big network.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import islice
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")

_TIMERS_PER_STEP = 25
_ITEMS_PER_STEP = 200
_SMALLEST_SWEEP = 1024


class Timer(Struct, eq=False):
    action: Callable[[], object] | None = None

    def cancel(self) -> None:
        self.action = None


def _in_slices(
    items: Iterator[T], action: Callable[[T], None], then: Callable[[], object]
) -> Iterator[bool]:
    """Does one slice at each step, and yields whether there may be more."""
    while True:
        some = list(islice(items, _ITEMS_PER_STEP))
        for item in some:
            action(item)
        if len(some) < _ITEMS_PER_STEP:
            then()
        yield len(some) == _ITEMS_PER_STEP


class Clock:
    def __init__(self, now: float, first_id: int) -> None:
        self.now = self.started_at = now
        self.ahead = 0.0
        """How far the machine's clock has been corrected since the start."""
        self.backlog: deque[Iterator[bool]] = deque()
        self._id_count = first_id
        self._timers: list[tuple[float, int, Timer]] = []
        self._timer_count = 0
        self._sweep_at = _SMALLEST_SWEEP

    @property
    def wall(self) -> float:
        """The machine's clock as it is now, for dates on the calendar. It may jump either way."""
        return self.now + self.ahead

    def correct(self, ahead: float) -> None:
        self.ahead = ahead

    def set(self, now: float) -> None:
        self.now = now

    def new_id(self) -> str:
        """An id is unique across realms. Ids sort by time, which keeps indexes compact."""
        self._id_count += 1
        return f"{int(self.now):08x}{self._id_count:010x}"

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        return self.at(self.now + seconds, action)

    def at(self, when: float, action: Callable[[], object]) -> Timer:
        if len(self._timers) >= self._sweep_at:
            self._sweep()
        timer = Timer(action)
        self._timer_count += 1
        heappush(self._timers, (when, self._timer_count, timer))
        return timer

    def for_each(
        self,
        items: Iterable[T],
        action: Callable[[T], None],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Does the first slice now, and the rest before the next pairing. Items may go stale."""
        slices = _in_slices(iter(list(items)), action, then)
        if next(slices):
            self.backlog.append(slices)

    def run_due(self, after_each: Callable[[], object]) -> Iterator[None]:
        """Runs the waiting slices and the timers that are due, with `after_each` between them."""
        while self.backlog:
            if not next(self.backlog[0]):
                self.backlog.popleft()
            after_each()
            yield
        done = 0
        while self._timers and self._timers[0][0] <= self.now:
            if action := heappop(self._timers)[2].action:
                action()
                after_each()
                done += 1
                if done % _TIMERS_PER_STEP == 0:
                    yield

    def next_due(self) -> float | None:
        while self._timers and self._timers[0][2].action is None:
            heappop(self._timers)
        return self._timers[0][0] if self._timers else None

    def _sweep(self) -> None:
        """Drops cancelled timers, which would otherwise stay until their time, days away."""
        self._timers = [entry for entry in self._timers if entry[2].action]
        heapify(self._timers)
        self._sweep_at = max(_SMALLEST_SWEEP, 2 * len(self._timers))
