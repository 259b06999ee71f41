"""Keeps the last hour of waits, rating gaps and lopsided matches, minute by minute."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from msgspec import Struct

from daemon.core.model.events import MatchFound
from daemon.core.model.records import MatchRecord
from daemon.core.rating.outcomes import gap_of
from daemon.core.rating.skill import LOPSIDED
from daemon.web.fairness import first_sides_chance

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
    """The points of one kit or, with a null `kit`, of all. The oldest minute comes first."""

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
    predicted: int = 0
    """The matches with two sides, for which skill gives each side a chance."""
    lopsided: int = 0

    def add(self, waits: Sequence[float], gap: float, chance: float | None) -> None:
        self.matches += 1
        self.players += len(waits)
        self.waited += sum(waits)
        self.max_wait = max((self.max_wait, *waits))
        self.gaps += gap
        self.max_gap = max(self.max_gap, gap)
        if chance is not None:
            self.predicted += 1
            self.lopsided += max(chance, 1 - chance) >= LOPSIDED

    def point(self) -> TrendPoint:
        mean_wait = self.waited / max(self.players, 1)
        figures = (mean_wait, self.max_wait, self.gaps / self.matches, self.max_gap)
        return TrendPoint(self.at, self.matches, *(round(figure, 1) for figure in figures))


class Trends:
    def __init__(self) -> None:
        self.has_recalled = False
        self._watching_since = inf
        self._minutes: dict[str | None, dict[int, _Minute]] = {}
        """Each kit's minutes by their start. All kits together are under None."""

    def add(self, found: MatchFound) -> None:
        self._watching_since = min(self._watching_since, found.at)
        self._count(found.match, found.at, found.waits, found.gap)

    def recall(self, stored: Iterable[MatchRecord]) -> None:
        """Adds the stored matches from before this daemon's first. A second call adds nothing."""
        for match in () if self.has_recalled else stored:
            if match.claimed_at < self._watching_since:
                self._count(match, match.claimed_at, match.waits, gap_of(match))
        self.has_recalled = True

    def _count(self, match: MatchRecord, time: float, waits: Sequence[float], gap: float) -> None:
        at, chance = _minute_of(time), first_sides_chance(match)
        for key in (match.kit, None) if waits else ():
            minutes = self._minutes.setdefault(key, {})
            if at not in minutes:
                minutes[at] = _Minute(at)
            minutes[at].add(waits, gap, chance)
            if len(minutes) > STEPS:
                del minutes[min(minutes)]

    def evenness(self, kit: str, now: float) -> tuple[int, int]:
        """Counts a kit's lopsided matches of the last hour, and all that had a prediction."""
        since = _minute_of(now) - STEP_SECONDS * STEPS
        minutes = [minute for at, minute in self._minutes.get(kit, {}).items() if at > since]
        return sum(it.lopsided for it in minutes), sum(it.predicted for it in minutes)

    def of(self, kit: str | None, now: float) -> Trend:
        known = {at: minute.point() for at, minute in self._minutes.get(kit, {}).items()}
        last = _minute_of(now)
        times = (last - STEP_SECONDS * back for back in reversed(range(STEPS)))
        return Trend(kit, [known.get(at) or TrendPoint(at) for at in times])


def _minute_of(time: float) -> int:
    return int(time // STEP_SECONDS) * STEP_SECONDS
