"""The season and the locks, which all realms share, and when the next rotation is due."""

from daemon.config import Kit
from daemon.core.model.records import SeasonRules, Shared, Stored
from daemon.core.rating.calendar import rotation_after
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings

_CATCH_UP_SECONDS = 86400
"""How long after its date a rotation that the daemon was down for still happens."""


class Seasons:
    def __init__(self, clock: Clock, settings: LiveSettings, stored: Stored) -> None:
        self._clock, self._settings = clock, settings
        self.shared = stored.shared
        self.is_saving = False
        """A step of a rotation awaits its commit."""
        self._noticed_until = self._configured_at = clock.now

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

    def rules(self) -> SeasonRules:
        """As the config has them."""
        config = self._settings.config
        start = float(config.elo.starting_rating) if config.elo.global_formula == "total" else None
        unrated = tuple(sorted(kit.id for kit in config.kits.values() if not kit.rated))
        return SeasonRules(start, unrated, self.next_rotation())

    def reconfigure(self) -> None:
        self._configured_at = self._clock.now

    def next_rotation(self) -> float | None:
        """The first scheduled date in this season that is to come, or only just missed."""
        rules, awaited = self._settings.config.season, self.shared.rules.due
        after = max(self.shared.season.started_at, self._clock.now - _CATCH_UP_SECONDS)
        # A date that was past when it was set is a slip, unlike one that the store was awaiting.
        if (
            awaited is not None
            and awaited > after
            and rotation_after(rules, awaited - 1) == awaited
        ):
            return min(awaited, rotation_after(rules, max(after, self._configured_at)) or awaited)
        return rotation_after(rules, max(after, self._configured_at))

    def next_wake(self) -> float | None:
        now, due = self._clock.now, self.next_rotation()
        if self.shared.rotation:
            return now
        return None if due is None else min([due, *(at for at in self._notices(due) if at > now)])

    def take_notice(self, due: float | None) -> bool:
        """Whether a time to announce the end at `due` has come since the last call."""
        since, self._noticed_until = self._noticed_until, self._clock.now
        return due is not None and any(since < at <= self._clock.now for at in self._notices(due))

    def adopt(self, shared: Shared) -> None:
        self.shared = shared

    def set_saving(self, is_saving: bool) -> None:
        self.is_saving = is_saving

    def _notices(self, due: float) -> list[float]:
        return [due - minutes * 60 for minutes in self._settings.config.season.notice_minutes]
