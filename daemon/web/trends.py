"""The last hour of waits and rating gaps, minute by minute, for the charts."""

from collections import deque
from dataclasses import dataclass

from msgspec import Struct

from daemon.core.model.events import MatchFound

STEP_SECONDS = 60
STEPS = 60


class TrendPoint(Struct, frozen=True):
    """The matches found in the minute from `at`. Without any, the figures are null."""

    at: int
    matches: int = 0
    mean_wait: float | None = None
    max_wait: float | None = None
    mean_gap: float | None = None
    max_gap: float | None = None


class Trend(Struct, frozen=True):
    """Oldest minute first. It is kept in memory, so it starts again with the daemon."""

    kit: str | None
    points: list[TrendPoint]


@dataclass(slots=True)
class _Minute:
    at: int
    matches: int = 0
    players: int = 0
    waited: float = 0.0
    max_wait: float = 0.0
    gaps: float = 0.0
    max_gap: float = 0.0

    def add(self, found: MatchFound) -> None:
        self.matches += 1
        self.players += len(found.waits)
        self.waited += sum(found.waits)
        self.max_wait = max((self.max_wait, *found.waits))
        self.gaps += found.gap
        self.max_gap = max(self.max_gap, found.gap)

    def point(self) -> TrendPoint:
        mean_wait = self.waited / max(self.players, 1)
        figures = (mean_wait, self.max_wait, self.gaps / self.matches, self.max_gap)
        return TrendPoint(self.at, self.matches, *(round(figure, 1) for figure in figures))


class Trends:
    def __init__(self) -> None:
        self._minutes: dict[str | None, deque[_Minute]] = {}
        """By kit, and under None for all kits."""

    def add(self, found: MatchFound) -> None:
        at = _minute_of(found.at)
        for kit in (found.match.kit, None):
            minutes = self._minutes.setdefault(kit, deque(maxlen=STEPS))
            if not minutes or minutes[-1].at != at:
                minutes.append(_Minute(at))
            minutes[-1].add(found)

    def of(self, kit: str | None, now: float) -> Trend:
        known = {minute.at: minute.point() for minute in self._minutes.get(kit, ())}
        last = _minute_of(now)
        times = (last - STEP_SECONDS * back for back in reversed(range(STEPS)))
        return Trend(kit, [known.get(at) or TrendPoint(at) for at in times])


def _minute_of(time: float) -> int:
    return int(time // STEP_SECONDS) * STEP_SECONDS
