"""What /queue, /quickqueue, /requeue and /leavequeue do."""

from daemon.config import Kit
from daemon.core.model.player import Player
from daemon.core.queues.board import Board
from daemon.core.queues.entrance import Entrance
from daemon.core.queues.parties import Parties
from daemon.core.queues.rules import JoinRules, Refusal
from daemon.core.world import World

_QUICK_PREFERENCE = {"ready": 0, "hold": 0, "gap": 1, "need-players": 1}
_SOMEONE_WAITS, _NOBODY_WAITS, _NO_SERVER = 2, 3, 4


class Joining:
    def __init__(
        self, world: World, board: Board, parties: Parties, rules: JoinRules, entrance: Entrance
    ) -> None:
        self._world = world
        self._board = board
        self._parties = parties
        self._rules = rules
        self._entrance = entrance

    def toggle(self, player: Player, kit: Kit) -> None:
        if not self._entrance.leave(player, kit) and self._may_join(player, kit):
            self._join(player, kit)

    def quick(self, player: Player) -> None:
        if not self._may_join(player):
            return
        joined, size = self._entrance.kits_of(player), self._parties.size_of(player.id)
        by_preference: dict[int, list[Kit]] = {}
        for kit in self._world.kits.enabled:
            if not (kit.stake or kit.id in joined or self._rules.against_kit(player, kit, size)):
                by_preference.setdefault(self._preference(player, kit), []).append(kit)
        if by_preference:
            self._join(player, self._world.random.choice(by_preference[min(by_preference)]))
        else:
            self._rules.refuse(player, Refusal("no-kit"))

    def requeue(self, player: Player) -> None:
        if not self._may_join(player) or player.profile is None:
            return
        joined = self._entrance.kits_of(player)
        missing = [kit for kit in player.profile.snapshot if kit not in joined]
        if not missing:
            key = "queue.already-requeued" if player.profile.snapshot else "queue.no-snapshot"
            self._world.out.tell(player, key)
        for kit_id in missing:
            if kit := self._world.config.kits.get(kit_id):
                self._join(player, kit)
            else:
                self._world.out.tell(player, "queue.kit-removed", kit=kit_id)

    def leave_all(self, player: Player) -> bool:
        """Takes the player's party along. Whether there was anything to leave."""
        if not self._entrance.leave_all(player):
            return False
        for member in self._parties.present(player):
            if member is player:
                self._world.out.tell(member, "queue.left-all")
            else:
                self._world.out.tell(member, "party.left-queues", player=player.name)
        return True

    def _may_join(self, player: Player, kit: Kit | None = None) -> bool:
        refusal = self._rules.against_joining(player)
        if refusal is None and self._parties.leader_of(player.id) != player.id:
            refusal = Refusal("not-leader")
        if refusal:
            self._rules.refuse(player, refusal, kit)
        return refusal is None

    def _join(self, player: Player, kit: Kit) -> None:
        refusal = self._rules.against_kit(player, kit, self._parties.size_of(player.id))
        limit = self._world.config.queue.max_kits
        if not refusal and limit is not None and len(self._entrance.kits_of(player)) >= limit:
            refusal = Refusal("too-many-kits", {"limit": limit})
        if refusal:
            self._rules.refuse(player, refusal, kit)
        else:
            self._entrance.join(player, kit)

    def _preference(self, player: Player, kit: Kit) -> int:
        """Lower is better: a match now, a match soon, anyone at all, nobody, no server."""
        if not self._world.servers.any_room(kit.id, self._world.now):
            return _NO_SERVER
        if not self._board.queues[kit.id].players:
            return _NOBODY_WAITS
        ticket = self._board.draft(kit, tuple(self._parties.present(player)), self._world.now)
        return _QUICK_PREFERENCE.get(self._board.explain(ticket).reason, _SOMEONE_WAITS)
