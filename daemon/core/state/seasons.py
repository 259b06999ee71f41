"""This core's copy of the season and the locks, which all realms share.

Any part may read it. Only the season feature changes it.
"""

from daemon.config import Kit
from daemon.core.model.records import Occurrence, Shared, Stored
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings


class Seasons:
    def __init__(self, clock: Clock, settings: LiveSettings, stored: Stored) -> None:
        self._clock, self._settings = clock, settings
        self.realm = settings.config.store.realm
        """A reload cannot change the realm, so this is the name that the daemon started with."""
        self.shared = stored.shared
        self.end: Occurrence | None = None
        """The scheduled end of the season, if it has one."""

    @property
    def number(self) -> int:
        return self.shared.season.number

    def is_locked(self, kit: Kit | None = None) -> bool:
        shared = self.shared
        if shared.locked or shared.rotation is not None:
            return True
        return bool(kit and shared.locked_kits and self.locks_on(kit))

    def locks_on(self, kit: Kit) -> list[str]:
        """Returns the keys of the locks on a queue's kit, on its type, and on it alone.

        A kit whose types were removed is still the queue of the type whose ratings it has.
        """
        kind = kit.queue_type or self._settings.ladders.get(kit.loadout)
        return sorted(self.shared.locked_kits & {kit.loadout, kind, f"{kit.loadout}:{kind}"})

    def next_rotation(self) -> float | None:
        """Returns when the season ends, by the machine's clock."""
        return self.end.at if self.end else None

    def seconds_left(self) -> float | None:
        return self.end.at - self._clock.wall if self.end else None

    def adopt(self, shared: Shared) -> None:
        self.shared = shared

    def await_end(self, end: Occurrence | None) -> None:
        self.end = end
