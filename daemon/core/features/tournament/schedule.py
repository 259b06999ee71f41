"""Opens the tournaments that the config schedules.

A date that passes while the daemon is down, or while another tournament is under way, is made up
within a quarter of an hour. After that the players who came for it have gone, so it is skipped.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from daemon.config import Kit
from daemon.config.models import ScheduledTournament
from daemon.core.features.tournament.entering import Entering
from daemon.core.features.tournament.state import Tournaments
from daemon.core.rating.calendar import Schedule
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env

REMEMBERED = 100
"""How many past tournaments are remembered, so that a clock that is set back repeats none."""
_LATE_SECONDS = 900


class Timetable:
    def __init__(self, env: Env, tournaments: Tournaments, entering: Entering) -> None:
        self._env, self._tournaments, self._entering = env, tournaments, entering
        self._held: deque[str] = deque(maxlen=REMEMBERED)
        self._timer = Timer()

    def remember(self, occasions: Iterable[str]) -> None:
        self._held.extend(occasions)

    def plan(self, _: object = None) -> None:
        """Opens the tournament that is due, or sets a timer for the next one."""
        self._timer.cancel()
        clock, rules = self._env.clock, self._env.settings.config.tournament
        if self._tournaments.current or not self._tournaments.is_loaded:
            return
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
        settings = self._env.settings
        zone, since = settings.config.season.time_zone, self._env.clock.wall - _LATE_SECONDS
        for entry in settings.config.tournament.schedule:
            schedule = Schedule(zone, entry.at, entry.every_days, entry.every_months)
            held = {occasion.removeprefix(f"{entry.kit} ") for occasion in self._held}
            kit = settings.first_queue(entry.kit)
            if kit and kit.enabled and (date := schedule.after(since, held)):
                yield date.at, f"{entry.kit} {date.name}", kit, entry
