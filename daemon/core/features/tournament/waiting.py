"""Times one bracket pairing's break, and how long each side has been absent.

None of this is stored, so a restart gives everyone their full time again.
"""

from collections.abc import Callable, Collection, Sequence

from daemon.core.state.clock import Clock, Timer

_MAX_LEAVES = 2
"""A side forfeits when it has left this many of one bout's matches before they began."""


class BoutWait:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.rested_at = self._looked_at = clock.now
        self._was_missing: Sequence[bool] = (False, False)
        self._missed = [0.0, 0.0]
        self._leaves = [0, 0]
        self._warned: set[int] = set()
        self._timer = Timer()

    def rest(self, seconds: float) -> None:
        self.rested_at = self._clock.now + seconds

    def note_missing(self, is_missing: Sequence[bool]) -> list[float | None]:
        """For each side that is not free now, returns the seconds it has not been free in all."""
        passed, self._looked_at = self._clock.now - self._looked_at, self._clock.now
        for side, was_missing in enumerate(self._was_missing):
            self._missed[side] += passed * was_missing
        self._was_missing = is_missing
        return [self._missed[side] if it else None for side, it in enumerate(is_missing)]

    def take_unwarned(self) -> list[int]:
        """Returns the sides that are not free, and that it has not returned before."""
        sides = [side for side in (0, 1) if self._was_missing[side] and side not in self._warned]
        self._warned.update(sides)
        return sides

    def note_leavers(self, sides: Collection[int]) -> list[bool]:
        """Returns for each side whether it has now left too often."""
        for side in sides:
            self._leaves[side] += 1
        return [count >= _MAX_LEAVES for count in self._leaves]

    def wake_at(self, when: float, action: Callable[[], object]) -> None:
        """Sets the bout's one timer, in place of the earlier one."""
        self.cancel()
        self._timer = self._clock.at(when, action)

    def cancel(self) -> None:
        self._timer.cancel()
