"""The time that the shell last gave, and the work that waits for a later one.

Ticks fall on whole seconds, and a timer runs in the first one on or after its time. Most timers are
cancelled before then, so they are only filed under their second, and sorted when it comes. Work on
every player, as for a lock or a reload, is cut into slices, since in one go it would stall a big
network.
"""

import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import islice
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")

_TIMERS_PER_STEP = 25
_ITEMS_PER_STEP = 200
_SMALLEST_SWEEP = 1024
_ID = re.compile("[0-9a-f]{18}")
_ACTION, _WHEN = attrgetter("action"), attrgetter("when")


class Timer(Struct, eq=False):
    action: Callable[[], object] | None = None
    when: float = 0.0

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
    def __init__(self, now: float, first_id: int, last_id: str = "") -> None:
        self.now = self.started_at = now
        self.ahead = 0.0
        """How far the machine's clock has been corrected since the start."""
        self.backlog: deque[Iterator[bool]] = deque()
        self._id_count = first_id
        self._first_id_second = int(last_id[:8], 16) + 1 if _ID.fullmatch(last_id) else 0
        self._timers: dict[int, list[Timer]] = {}
        self._seconds: list[int] = []
        """The keys of `_timers`, as a heap."""
        self._until_sweep = _SMALLEST_SWEEP

    @property
    def wall(self) -> float:
        """The machine's clock as it is now, for dates on the calendar. It may jump either way."""
        return self.now + self.ahead

    def correct(self, ahead: float) -> None:
        self.ahead = ahead

    def set(self, now: float) -> None:
        self.now = now

    def new_id(self) -> str:
        """An id is unique across realms. Ids sort by age, even if the clock was set back."""
        self._id_count += 1
        return f"{max(int(self.now), self._first_id_second):08x}{self._id_count:010x}"

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        return self.at(self.now + seconds, action)

    def at(self, when: float, action: Callable[[], object]) -> Timer:
        self._until_sweep -= 1
        if self._until_sweep < 0:
            self._sweep()
        timer, second = Timer(action, when), math.ceil(when)
        if second not in self._timers:
            self._timers[second] = []
            heappush(self._seconds, second)
        self._timers[second].append(timer)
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
        while self._seconds and self._seconds[0] <= self.now:
            due = self._timers.pop(heappop(self._seconds))
            self._until_sweep += len(due)
            for timer in sorted(filter(_ACTION, due), key=_WHEN):
                if timer.action:
                    timer.action()
                    after_each()
                    done += 1
                    if done % _TIMERS_PER_STEP == 0:
                        yield

    def next_due(self) -> int | None:
        while self._seconds and not any(map(_ACTION, self._timers[self._seconds[0]])):
            self._until_sweep += len(self._timers.pop(heappop(self._seconds)))
        return self._seconds[0] if self._seconds else None

    def _sweep(self) -> None:
        """Drops cancelled timers, which would otherwise stay until their time, days away."""
        live = ((second, list(filter(_ACTION, its))) for second, its in self._timers.items())
        self._timers = {second: timers for second, timers in live if timers}
        self._seconds = sorted(self._timers)
        self._until_sweep = max(_SMALLEST_SWEEP, sum(map(len, self._timers.values())))
