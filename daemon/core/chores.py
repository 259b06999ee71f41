"""Work on every player, as for a lock or a reload, which in one go would stall a big network."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_ITEMS_PER_STEP = 200


def _in_slices(items: Iterator[T], action: Callable[[T], None]) -> Iterator[bool]:
    """Yields whether there may be more."""
    while True:
        some = list(islice(items, _ITEMS_PER_STEP))
        for item in some:
            action(item)
        yield len(some) == _ITEMS_PER_STEP


class Chores:
    def __init__(self) -> None:
        self.pending: deque[Iterator[bool]] = deque()

    def for_each(self, items: Iterable[T], action: Callable[[T], None]) -> None:
        """The first slice is done now. The rest, perhaps stale, comes before the next pairing."""
        slices = _in_slices(iter(list(items)), action)
        if next(slices):
            self.pending.append(slices)

    def run(self) -> Iterator[None]:
        while self.pending:
            if not next(self.pending[0]):
                self.pending.popleft()
            yield
