"""Schedules on the calendar, such as a season's ends, and when a day begins.

Each date of a schedule has a name, which is that date as the owner would write it. A change of
time zone moves the moment and keeps the name, so whoever stores the names of the dates that they
have acted on acts on each date once.
"""

from calendar import monthrange
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count, takewhile
from zoneinfo import ZoneInfo

from daemon.config import SeasonConfig
from daemon.core.model.records import Occurrence

_DAY = 86400


@dataclass(frozen=True, slots=True)
class Schedule:
    """A first date and, if it repeats, the days or months from one date to the next."""

    zone: ZoneInfo
    first: datetime | None = None
    """With its time zone. Without it, a monthly schedule falls at midnight on the 1st."""
    every_days: float | None = None
    every_months: int | None = None

    def after(self, time: float, done: Collection[str] = ()) -> Occurrence | None:
        """Returns the first date later than `time` whose name is not in `done`."""
        return next((date for date in self._dates_after(time) if date.name not in done), None)

    def between(self, start: float, end: float) -> Iterator[Occurrence]:
        """Yields the dates that are later than `start` and no later than `end`."""
        return takewhile(lambda date: date.at <= end, self._dates_after(start))

    def next_due(
        self, awaited: Occurrence | None, now: float, done: Collection[str] = ()
    ) -> Occurrence | None:
        """Returns the date to act on next, given the one that was awaited so far.

        An awaited date that has passed is still due, however long ago that was, unless the owner
        has taken it off the schedule. No other date in the past is ever due.
        """
        if awaited and awaited.name not in done:
            same = self.find(awaited)
            # If a change of zone has moved it into the past, it keeps its announced moment.
            if same and same.at <= now:
                return awaited
        return self.after(now, done)

    def find(self, date: Occurrence) -> Occurrence | None:
        """Returns that date with its moment in today's zone, if it is still on the schedule."""
        nearby = self.between(date.at - 2 * _DAY, date.at + 2 * _DAY)
        return next((each for each in nearby if each.name == date.name), None)

    def _dates_after(self, time: float) -> Iterator[Occurrence]:
        first = self.first or (
            datetime(2001, 1, 1, tzinfo=self.zone) if self.every_months else None
        )
        if first is None:
            return
        # Steps are taken on the local clock, so that midnight stays midnight in summer.
        local = first if self.zone.key == "UTC" else first.astimezone(self.zone)
        for steps in self._steps_around(local, time):
            at = self._later(local, steps).timestamp()
            if at > time:
                yield Occurrence(f"{self._later(first, steps):%Y-%m-%d %H:%M:%S}", at)

    def _steps_around(self, first: datetime, time: float) -> Iterator[int]:
        """Counts steps from `first`, beginning with one that falls shortly before `time`."""
        if self.every_months:
            then = datetime.fromtimestamp(time, UTC)
            passed = (12 * (then.year - first.year) + then.month - first.month) // self.every_months
        elif self.every_days:
            passed = int((time - first.timestamp()) // (self.every_days * _DAY))
        else:
            return iter([0])
        return count(max(0, passed - 1))

    def _later(self, date: datetime, steps: int) -> datetime:
        """A day that the month lacks becomes its last day."""
        if not self.every_months:
            return date + timedelta(days=steps * (self.every_days or 0))
        year, month = divmod(12 * date.year + date.month - 1 + steps * self.every_months, 12)
        return date.replace(year, month + 1, min(date.day, monthrange(year, month + 1)[1]))


def season_schedule(season: SeasonConfig) -> Schedule:
    return Schedule(season.time_zone, season.rotate_at, season.every_days, season.every_months)


def day_start(season: SeasonConfig, now: float) -> float:
    """Returns the last midnight in the owner's time zone."""
    local = datetime.fromtimestamp(now, season.time_zone)
    return local.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
