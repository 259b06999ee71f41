"""Things to do at the first tick on or after a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

_TIMERS_PER_STEP = 25
_SMALLEST_SWEEP = 1024


@dataclass(slots=True, eq=False)
class Timer:
    action: Callable[[], None] | None = None

    def cancel(self) -> None:
        self.action = None


class Timers:
    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Timer]] = []
        self._count = 0
        self._sweep_at = _SMALLEST_SWEEP

    def at(self, when: float, action: Callable[[], None]) -> Timer:
        if len(self._heap) >= self._sweep_at:
            self._sweep()
        timer = Timer(action)
        self._count += 1
        heappush(self._heap, (when, self._count, timer))
        return timer

    def run(self, now: float) -> Iterator[None]:
        done = 0
        while self._heap and self._heap[0][0] <= now:
            if action := heappop(self._heap)[2].action:
                action()
                done += 1
                if done % _TIMERS_PER_STEP == 0:
                    yield

    def next_due(self) -> float | None:
        while self._heap and self._heap[0][2].action is None:
            heappop(self._heap)
        return self._heap[0][0] if self._heap else None

    def _sweep(self) -> None:
        """Drops cancelled timers, which would otherwise stay until their time, days away."""
        self._heap = [entry for entry in self._heap if entry[2].action]
        heapify(self._heap)
        self._sweep_at = max(_SMALLEST_SWEEP, 2 * len(self._heap))
