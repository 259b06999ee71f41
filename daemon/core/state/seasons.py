"""This core's copy of the season and the locks, and the scheduled end that it awaits.

The store holds the awaited end, and the names of the ends that were carried out. So an end that
passes while the daemon is down still happens, and none happens twice.
"""

from daemon.config import Kit
from daemon.core.model.phrases import say_plain
from daemon.core.model.records import Occurrence, RealmRules, Shared, Stored
from daemon.core.rating.calendar import Schedule, season_schedule
from daemon.core.rating.prizes import prizes_of
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings

_DAY = 86400


class Seasons:
    def __init__(self, clock: Clock, settings: LiveSettings, stored: Stored) -> None:
        self._clock, self._settings = clock, settings
        self.realm = settings.config.store.realm
        """A reload cannot change the realm, so this is the name that the daemon started with."""
        self.shared = stored.shared
        self.is_saving = False
        """True while a step of a rotation awaits its commit."""
        self._noticed_until = clock.wall
        self._end = self._stored_end()
        self.reconfigure()

    @property
    def number(self) -> int:
        return self.shared.season.number

    def is_locked(self, kit: Kit | None = None) -> bool:
        shared = self.shared
        if shared.locked or shared.rotation is not None:
            return True
        locks = shared.locked_kits
        return bool(
            kit and locks and not locks.isdisjoint((kit.loadout, kit.queue_type, kit.address))
        )

    def rules(self) -> RealmRules:
        """Returns what this realm's config says about the season."""
        config, kits = self._settings.config, self._settings.kits.values()
        start = float(config.elo.starting_rating)
        return RealmRules(
            season=self.number,
            total_from=start if config.elo.global_formula == "total" else None,
            unrated=tuple(sorted(kit.id for kit in kits if not kit.rated)),
            starts={kit.id: float(kit.elo.starting_rating) for kit in kits if kit.rated},
            placement_matches=config.season.placement_matches,
            inactive_days=config.season.inactive_days,
            prizes=tuple(prizes_of(config, say_plain(self._settings.owners_voice, "stats.global"))),
            end=self._end,
        )

    def next_rotation(self) -> float | None:
        """Returns when the season ends, by the machine's clock."""
        return self._end.at if self._end else None

    def seconds_left(self) -> float | None:
        return self._end.at - self._clock.wall if self._end else None

    def passed_ends(self) -> tuple[str, ...]:
        """Names the scheduled ends that a rotation would carry out now.

        After a long outage several may have passed. One rotation stands for them all, since the
        seasons between them would have been empty.
        """
        now, end = self._clock.wall, self._end
        if end is None or end.at > now:
            return ()
        latest = self._schedule.between(max(end.at, now - 2 * _DAY), now)
        return (end.name, *(date.name for date in latest))

    def next_wake(self) -> float | None:
        now, left = self._clock.now, self.seconds_left()
        if self.shared.rotation:
            return now
        if left is None:
            return None
        return now + left - max((lead for lead in self._notice_leads() if lead < left), default=0)

    def take_notice(self) -> bool:
        """Says whether a time to announce the season's end has come since the last call."""
        since, now, end = self._noticed_until, self._clock.wall, self._end
        self._noticed_until = now
        return end is not None and any(since < end.at - it <= now for it in self._notice_leads())

    def adopt(self, shared: Shared) -> None:
        earlier, self.shared = self.number, shared
        if self.number != earlier:
            self.reconfigure()

    def reconfigure(self) -> None:
        """Finds the next end again, after a change of the schedule, the season or the clock."""
        schedule, awaited, now = self._schedule, self._end, self._clock.wall
        began, done = self.shared.season.started_at, self.shared.rules.ended
        if awaited and awaited.at <= began <= now and schedule.find(awaited):
            # That was an earlier season's end, so the schedule has held since this one began.
            awaited = schedule.after(began, done)
        self._end = schedule.next_due(awaited, now, done)

    def set_saving(self, is_saving: bool) -> None:
        self.is_saving = is_saving

    @property
    def _schedule(self) -> Schedule:
        return season_schedule(self._settings.config.season)

    def _stored_end(self) -> Occurrence | None:
        """A realm that is new, renamed or just upgraded takes over the end that was awaited."""
        rules, schedule = self.shared.rules, self._schedule
        if own := rules.realms.get(self.realm):
            return own.end
        if rules.due is not None:
            return next(schedule.between(rules.due - 1, rules.due), None)
        if rules.end_unknown and schedule.first:
            # The release that wrote format 1 made up for an end within a day.
            return schedule.after(max(self.shared.season.started_at, self._clock.wall - _DAY))
        return next((realm.end for realm in rules.realms.values() if realm.end), None)

    def _notice_leads(self) -> list[float]:
        return [minutes * 60 for minutes in self._settings.config.season.notice_minutes]
