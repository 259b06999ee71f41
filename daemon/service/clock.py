"""The time that the daemon gives to its core."""

import time
from collections.abc import Iterator

_SMALLEST_CORRECTION = 1.0


class SteadyClock:
    """Starts at the machine's time and then runs evenly, even if the machine's clock is set.

    So a correction widens no radius and skips no tick. Dates on the calendar do follow it.
    """

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._reported = 0.0

    def now(self) -> float:
        return time.monotonic() + self._offset

    def take_correction(self) -> float | None:
        """Returns how far the machine's clock is ahead of this one, if that has changed."""
        ahead = time.time() - self.now()
        if abs(ahead - self._reported) < _SMALLEST_CORRECTION:
            return None
        self._reported = ahead
        return ahead


def back_off(first: float = 0.1, longest: float = 2.0) -> Iterator[float]:
    """Yields ever longer pauses to make between attempts, without end."""
    while True:
        yield first
        first = min(2 * first, longest)
