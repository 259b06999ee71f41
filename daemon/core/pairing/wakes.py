"""Remembers when each ticket's failed search for opponents is next worth repeating."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush

from daemon.core.pairing.boosting import NEVER

_SPARE_HEAP_ENTRIES = 64


class Wakes:
    """A set of alarms, with at most one for each number."""

    def __init__(self) -> None:
        self._times: dict[int, float] = {}
        self._heap: list[tuple[float, int]] = []

    def set(self, number: int, at: float) -> None:
        if at == NEVER:
            self.cancel(number)
        elif self._times.get(number) != at:
            self._times[number] = at
            heappush(self._heap, (at, number))
            if len(self._heap) > 2 * len(self._times) + _SPARE_HEAP_ENTRIES:
                self._heap = [(at, number) for number, at in self._times.items()]
                heapify(self._heap)

    def cancel(self, number: int) -> None:
        self._times.pop(number, None)

    def due(self, now: float) -> Iterator[int]:
        while self._heap and self._heap[0][0] <= now:
            at, number = heappop(self._heap)
            if self._times.get(number) == at:
                del self._times[number]
                yield number
