"""Following the locks and the season in the store, whichever realm changed them."""

from dataclasses import dataclass

from daemon.core.features.season.requests import SaveRules
from daemon.core.flows.leaving import Leaving
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.rewarding import Rewarding
from daemon.core.model.events import LockChanged, RotationBegan, SeasonBegan
from daemon.core.model.phrases import phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Shared
from daemon.core.model.storage import LoadShared
from daemon.core.state.boards import BoardCache
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers
from daemon.core.state.store_client import StoreClient
from daemon.core.views.screens import Screens


@dataclass(frozen=True, slots=True)
class Locking:
    clock: Clock
    out: Outbox
    store: StoreClient
    seasons: Seasons
    players: Players
    servers: Servers
    queues: Queues
    boards: BoardCache
    screens: Screens
    profiles: Profiles
    leaving: Leaving
    rewarding: Rewarding

    def refresh(self) -> None:
        self.store.ask(LoadShared(), self.adopt, failed=self.store.later(self.refresh))

    def publish_rules(self) -> None:
        """Only at a start, a reload or a new season, or realms that differ would take turns."""
        realm, rules = self.seasons.realm, self.seasons.rules()
        if rules != self.seasons.shared.rules.realms.get(realm):
            again = self.store.later(self.publish_rules)
            self.store.ask(SaveRules(realm, rules), self.adopt, failed=again)

    def adopt(self, shared: Shared) -> None:
        earlier = self.seasons.shared
        if shared == earlier:
            return
        self.seasons.adopt(shared)
        self._report(earlier, shared)
        is_new_season = shared.season.number != earlier.season.number
        if self.seasons.is_locked() or is_new_season:
            self._empty_all(
                "queue.emptied-by-lock" if shared.locked else "queue.emptied-by-rotation"
            )
        elif shared.locked_kits - earlier.locked_kits:
            recheck = self.leaving.recheck
            self.clock.for_each(self.queues.waiting, lambda each: recheck(each.tickets.values()))
        if is_new_season:
            self.screens.broadcast(phrase("season.began", season=shared.season.number))
            self.clock.for_each(self.players.by_id.values(), self._enter_season)
            self.boards.clear()
            self.publish_rules()
            for server in self.servers.connected.values():
                self.rewarding.offer(server)

    def _enter_season(self, player: Player) -> None:
        if self.players.is_online(player):
            self.leaving.turn_out(player, "queue.emptied-by-rotation")
            self.profiles.load_afresh(player)

    def _empty_all(self, key: str) -> None:
        def turn_out(player: Player) -> None:
            if self.players.is_online(player):
                self.leaving.turn_out(player, key)

        waiting = [*self.queues.waiting, *self.players.online(self.queues.pending)]
        self.clock.for_each(waiting, turn_out)

    def _report(self, earlier: Shared, shared: Shared) -> None:
        emit, now = self.out.emit, self.clock.now
        if shared.locked != earlier.locked:
            emit(LockChanged(now, None, shared.locked))
        for kit in sorted(shared.locked_kits ^ earlier.locked_kits):
            emit(LockChanged(now, kit, kit in shared.locked_kits))
        if shared.rotation and not earlier.rotation:
            emit(RotationBegan(now, shared.season.number))
        if shared.season.number != earlier.season.number:
            emit(SeasonBegan(now, shared.season.number))
