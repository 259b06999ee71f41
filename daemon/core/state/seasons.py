"""The season and the locks, which all realms share, and when the next rotation is due."""

from daemon.core.model.records import Shared, Stored
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings

_DAY = 86400
_CATCH_UP_SECONDS = _DAY
"""A date that was missed by more is likelier a slip in the config than a wish to reset now."""


class Seasons:
    def __init__(self, clock: Clock, settings: LiveSettings, stored: Stored) -> None:
        self._clock, self._settings = clock, settings
        self.shared = stored.shared
        self.is_saving = False
        """A step of a rotation awaits its commit."""
        self._noticed_until = clock.now

    @property
    def number(self) -> int:
        return self.shared.season.number

    def is_locked(self, kit: str | None = None) -> bool:
        shared = self.shared
        return shared.locked or shared.rotation is not None or kit in shared.locked_kits

    def next_rotation(self) -> float | None:
        """The first scheduled date in this season that is to come, or only just missed."""
        rules = self._settings.config.season
        if rules.rotate_at is None:
            return None
        due = rules.rotate_at.timestamp()
        after = max(self.shared.season.started_at, self._clock.now - _CATCH_UP_SECONDS)
        if due <= after and rules.every_days:
            period = rules.every_days * _DAY
            due += ((after - due) // period + 1) * period
        return due if due > after else None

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
