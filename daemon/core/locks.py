"""Follows the locks and the season in the store, whichever realm changed them."""

from daemon.core.model.events import LockChanged, RotationBegan, SeasonBegan
from daemon.core.model.phrases import phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Shared
from daemon.core.profiles import Profiles
from daemon.core.queues.section import QueueSection
from daemon.core.views.screens import Screens
from daemon.core.world import World


class Locks:
    def __init__(
        self, world: World, queues: QueueSection, profiles: Profiles, screens: Screens
    ) -> None:
        self._world = world
        self._queues = queues
        self._profiles = profiles
        self._screens = screens

    def adopt(self, shared: Shared) -> None:
        world, earlier = self._world, self._world.shared
        if shared == earlier:
            return
        world.shared = shared
        self._report(earlier, shared)
        is_new_season = shared.season.number != earlier.season.number
        if world.is_locked() or is_new_season:
            self._empty_all()
        elif shared.locked_kits - earlier.locked_kits:
            world.chores.for_each(self._queues.board.waiting, self._recheck)
        if is_new_season:
            self._screens.broadcast(phrase("season.began", season=shared.season.number))
            for player in world.players.values():
                player.profile = None
                self._profiles.load(player)

    def _empty_all(self) -> None:
        world, entrance = self._world, self._queues.entrance
        key = "queue.emptied-by-lock" if world.shared.locked else "queue.emptied-by-rotation"

        def turn_out(player: Player) -> None:
            if world.is_online(player) and entrance.leave_all(player):
                entrance.tell_all(player, key)

        waiting = [*self._queues.board.waiting, *world.online(entrance.gatherings)]
        world.chores.for_each(waiting, turn_out)

    def _recheck(self, player: Player) -> None:
        self._queues.entrance.recheck(player.tickets.values())

    def _report(self, earlier: Shared, shared: Shared) -> None:
        emit, now = self._world.out.emit, self._world.now
        if shared.locked != earlier.locked:
            emit(LockChanged(now, None, shared.locked))
        for kit in sorted(shared.locked_kits ^ earlier.locked_kits):
            emit(LockChanged(now, kit, kit in shared.locked_kits))
        if shared.rotation and not earlier.rotation:
            emit(RotationBegan(now, shared.season.number))
        if shared.season.number != earlier.season.number:
            emit(SeasonBegan(now, shared.season.number))
