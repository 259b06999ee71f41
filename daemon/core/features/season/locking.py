"""Following the locks and the season in the store, whichever realm changed them."""

from dataclasses import dataclass

from daemon.core.features.season.requests import SaveRules
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.lobby.screens import Screens
from daemon.core.model.events import LockChanged, RotationBegan, SeasonBegan
from daemon.core.model.phrases import phrase
from daemon.core.model.records import Shared
from daemon.core.model.signals import LocksChanged
from daemon.core.model.storage import LoadShared
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons


@dataclass(frozen=True, slots=True)
class Locking:
    env: Env
    seasons: Seasons
    players: Players
    screens: Screens
    loader: ProfileLoader

    def refresh(self) -> None:
        self.env.store.ask(LoadShared(), self.adopt, failed=self.env.store.later(self.refresh))

    def publish_rules(self) -> None:
        """Only at a start, a reload or a new season, or realms that differ would take turns."""
        realm, rules = self.seasons.realm, self.seasons.rules()
        if rules != self.seasons.shared.rules.realms.get(realm):
            again = self.env.store.later(self.publish_rules)
            self.env.store.ask(SaveRules(realm, rules), self.adopt, failed=again)

    def adopt(self, shared: Shared) -> None:
        earlier = self.seasons.shared
        if shared == earlier:
            return
        self.seasons.adopt(shared)
        self._report(earlier, shared)
        self.env.events.emit(LocksChanged())
        if shared.season.number != earlier.season.number:
            self.screens.broadcast(phrase("season.began", season=shared.season.number))
            self.env.clock.for_each(self.players.by_id.values(), self.loader.load_afresh)
            self.publish_rules()

    def _report(self, earlier: Shared, shared: Shared) -> None:
        emit, now = self.env.events.emit, self.env.clock.now
        if shared.locked != earlier.locked:
            emit(LockChanged(now, None, shared.locked))
        for kit in sorted(shared.locked_kits ^ earlier.locked_kits):
            emit(LockChanged(now, kit, kit in shared.locked_kits))
        if shared.rotation and not earlier.rotation:
            emit(RotationBegan(now, shared.season.number))
        if shared.season.number != earlier.season.number:
            emit(SeasonBegan(now, shared.season.number))
