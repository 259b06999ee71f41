"""Time, as the core is told it."""

import time
from collections.abc import Iterator


class SteadyClock:
    """The wall clock is read once, so a later jump of it widens no radius and skips no tick."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def now(self) -> float:
        return time.monotonic() + self._offset


def back_off(first: float = 0.1, longest: float = 2.0) -> Iterator[float]:
    """Pauses between attempts, without end."""
    while True:
        yield first
        first = min(2 * first, longest)
