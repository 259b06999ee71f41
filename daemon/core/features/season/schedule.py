"""Ends the season on the owner's schedule, and counts down to that.

The store holds the end that this realm awaits, and the names of the ends that were carried out. So
an end that passes while the daemon is down still happens, and none happens twice.
"""

from functools import partial

from daemon.core.features.season.following import Following
from daemon.core.features.season.requests import SaveRules
from daemon.core.features.season.rotating import Rotating
from daemon.core.features.season.rules import realm_rules
from daemon.core.lobby.screens import Screens
from daemon.core.model.phrases import duration, phrase
from daemon.core.model.records import Occurrence
from daemon.core.model.storage import SaveAudit
from daemon.core.rating.calendar import season_schedule
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons
from daemon.core.state.store_client import Action, nothing

_DAY = 86400


class Scheduling:
    def __init__(
        self, env: Env, seasons: Seasons, screens: Screens, following: Following, rotating: Rotating
    ) -> None:
        self._env, self._seasons, self._screens = env, seasons, screens
        self._following, self._rotating = following, rotating
        self._timer = Timer()
        self._is_beginning = False
        seasons.await_end(self._stored_end())

    def plan(self) -> None:
        """Finds the next end again, after a change of the config, the season or the clock."""
        seasons, now = self._seasons, self._env.clock.wall
        schedule, awaited = season_schedule(self._env.settings.config.season), seasons.end
        began, done = seasons.shared.season.started_at, seasons.shared.rules.ended
        if awaited and awaited.at <= began <= now and schedule.find(awaited):
            # That was an earlier season's end, so the schedule has held since this one began.
            awaited = schedule.after(began, done)
        seasons.await_end(schedule.next_due(awaited, now, done))
        self._save_rules()
        self._set_timer()

    def _stored_end(self) -> Occurrence | None:
        """A realm that is new, renamed or just upgraded takes over the end that was awaited."""
        shared, schedule = self._seasons.shared, season_schedule(self._env.settings.config.season)
        rules = shared.rules
        if own := rules.realms.get(self._seasons.realm):
            return own.end
        if rules.due is not None:
            return next(schedule.between(rules.due - 1, rules.due), None)
        if rules.end_unknown and schedule.first:
            # The release that wrote format 1 made up for an end within a day.
            return schedule.after(max(shared.season.started_at, self._env.clock.wall - _DAY))
        return next((realm.end for realm in rules.realms.values() if realm.end), None)

    def _save_rules(self) -> None:
        store, seasons = self._env.store, self._seasons
        rules = realm_rules(self._env.settings, seasons.number, seasons.end)
        again = store.later(self._save_rules)
        store.ask(SaveRules(seasons.realm, rules), self._following.adopt, failed=again)

    def _set_timer(self) -> None:
        """Sets it for the next notice or, after the last one, for the end."""
        self._timer.cancel()
        if (left := self._seasons.seconds_left()) is not None:
            leads = (60 * minutes for minutes in self._env.settings.config.season.notice_minutes)
            lead = max((each for each in leads if each <= left - 1), default=0)
            self._timer = self._env.clock.after(left - lead, self._notify if lead else self._end)

    def _notify(self) -> None:
        season, left = self._seasons.number, self._seasons.seconds_left()
        if left is not None and left > 0 and not self._seasons.shared.rotation:
            self._screens.broadcast(phrase("season.ending", season=season, time=duration(left)))
        self._set_timer()

    def _end(self) -> None:
        def answered(then: Action) -> None:
            self._is_beginning = False
            then()

        if self._seasons.shared.rotation or self._is_beginning:
            return
        clock, keep = self._env.clock, self._env.settings.config.season.keep
        detail = {"season": str(self._seasons.number), "keep": str(keep)}
        audit = SaveAudit(clock.new_id(), clock.now, "schedule", "rotate", None, detail)
        self._is_beginning = True
        again = self._env.store.later(self._set_timer)
        self._rotating.begin(keep, audit, partial(answered, nothing), partial(answered, again))
