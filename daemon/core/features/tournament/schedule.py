"""Opens the tournaments that the config schedules.

A date that passes while the daemon is down, or while another tournament is under way, is made up
within a quarter of an hour. After that the players who came for it have gone, so it is skipped,
and the owner is told.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from daemon.config import Kit
from daemon.config.models import ScheduledTournament
from daemon.core.features.tournament.entering import Entering
from daemon.core.features.tournament.state import Tournaments
from daemon.core.lobby.alerts import Alerts
from daemon.core.rating.calendar import Schedule
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env

REMEMBERED = 100
"""How many past tournaments are remembered, so that a clock that is set back repeats none."""
_LATE_SECONDS = 900
_REPORTED_SECONDS = 86400
"""A date that was skipped longer ago than this raises no alert."""


class Timetable:
    def __init__(
        self, env: Env, alerts: Alerts, tournaments: Tournaments, entering: Entering
    ) -> None:
        self._env, self._alerts = env, alerts
        self._tournaments, self._entering = tournaments, entering
        self._held: deque[str] = deque(maxlen=REMEMBERED)
        self._timer = Timer()
        self._planned_since: dict[ScheduledTournament, float] | None = None

    def remember(self, occasions: Iterable[str]) -> None:
        self._held.extend(occasions)

    def plan(self, _: object = None) -> None:
        """Opens the tournament that is due, or sets a timer for the next one."""
        self._timer.cancel()
        clock, rules = self._env.clock, self._env.settings.config.tournament
        if self._tournaments.current or not self._tournaments.is_loaded:
            return
        self._report_skipped()
        if (first := min(self._coming(), key=lambda each: each[0], default=None)) is None:
            return
        at, occasion, kit, entry = first
        if at > clock.wall:
            self._timer = clock.after(at - clock.wall, self.plan)
            return
        self._held.append(occasion)
        seconds = entry.sign_up_seconds or rules.sign_up_seconds
        rewards = entry.rewards or rules.rewards
        self._entering.open(kit, seconds, rewards, occasion).save()

    def _coming(self) -> Iterator[tuple[float, str, Kit, ScheduledTournament]]:
        for entry, kit, schedule, held in self._entries():
            if date := schedule.after(self._env.clock.wall - _LATE_SECONDS, held):
                yield date.at, f"{entry.kit} {date.name}", kit, entry

    def _report_skipped(self) -> None:
        """Warns of each entry whose latest date has passed without a tournament."""
        now, earlier = self._env.clock.wall, self._planned_since
        self._planned_since = {}
        for entry, _, schedule, held in self._entries():
            # An entry that a reload has added skipped none of the dates before that.
            self._planned_since[entry] = 0.0 if earlier is None else earlier.get(entry, now)
            since = max(now - _REPORTED_SECONDS, self._planned_since[entry])
            past = list(schedule.between(since, now - _LATE_SECONDS))
            if past and past[-1].name not in held:
                message = (
                    f"The {entry.kit} tournament of {past[-1].name} was skipped: it could not open "
                    f"within {_LATE_SECONDS // 60} minutes. `/tournament host` opens one now."
                )
                self._alerts.note("tournament-skipped", message)

    def _entries(self) -> Iterator[tuple[ScheduledTournament, Kit, Schedule, set[str]]]:
        """Yields each entry for an open kit, with its dates and those that it has held."""
        settings = self._env.settings
        zone = settings.config.season.time_zone
        for entry in settings.config.tournament.schedule:
            if (kit := settings.first_queue(entry.kit)) and kit.enabled:
                held = {occasion.removeprefix(f"{entry.kit} ") for occasion in self._held}
                yield (
                    entry,
                    kit,
                    Schedule(zone, entry.at, entry.every_days, entry.every_months),
                    held,
                )
