"""Reloads the current season and locks from the store, and announces what changed."""

from dataclasses import dataclass

from msgspec import Struct

from daemon.core.model.events import LockChanged, RotationBegan, SeasonBegan
from daemon.core.model.records import Shared
from daemon.core.model.signals import LocksChanged
from daemon.core.model.storage import LoadShared
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons


class BoardsBehind(Struct):
    """The season's rules have changed, and the leaderboards may follow them only in part."""


@dataclass(frozen=True, slots=True)
class Following:
    env: Env
    seasons: Seasons

    def refresh(self) -> None:
        self.env.store.ask(LoadShared(), self.adopt, failed=self.env.store.later(self.refresh))

    def adopt(self, shared: Shared) -> None:
        """Takes over what the store answered, and announces each difference."""
        earlier = self.seasons.shared
        self.seasons.adopt(shared)
        emit, now, season = self.env.events.emit, self.env.clock.now, shared.season.number
        if shared.locked != earlier.locked:
            emit(LockChanged(now, None, shared.locked))
        for kit in sorted(shared.locked_kits ^ earlier.locked_kits):
            emit(LockChanged(now, kit, kit in shared.locked_kits))
        is_new_season = season != earlier.season.number
        if is_new_season:
            emit(SeasonBegan(now, season))
        if shared.rotation and (is_new_season or not earlier.rotation):
            emit(RotationBegan(now, season))
        if _locks(shared) != _locks(earlier):
            emit(LocksChanged())
        if shared.rules.rework or shared.rules.inactive_days != earlier.rules.inactive_days:
            emit(BoardsBehind())


def _locks(shared: Shared) -> tuple[object, ...]:
    return shared.locked, shared.locked_kits, shared.rotation is not None
