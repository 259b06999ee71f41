"""A claim is the lease on its players from "match found" until the start. It can be undone."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum
from functools import partial

from daemon.core.matches.settlement import Settler
from daemon.core.matches.table import Match
from daemon.core.model.events import ClaimCancelled
from daemon.core.model.phrases import duration
from daemon.core.model.player import Activity, Player, Ticket
from daemon.core.model.records import MatchRecord
from daemon.core.queues.entrance import places_of
from daemon.core.queues.section import QueueSection
from daemon.core.timers import Timer
from daemon.core.world import World
from plugin_protocol.messages import MatchCancel


class Stage(Enum):
    """In order. The first two are skipped without a ready check or a stake."""

    READY_CHECK = "ready-check"
    RESERVING = "reserving"
    ORDERED = "ordered"
    GATHERING = "gathering"
    OVER = "over"


@dataclass(slots=True, eq=False)
class Claim:
    record: MatchRecord
    players: list[Player]
    server: str
    resumes: Match | None
    homes: dict[str, str | None]
    held: list[list[Ticket]]
    """What each solo player or party had, in join order."""
    found_at: float
    stage: Stage = Stage.READY_CHECK
    timer: Timer | None = None
    stakes_reserved: bool = False
    accepted: tuple[Player, ...] = ()
    tried: list[str] = field(default_factory=list)
    start_at: float = 0.0

    @property
    def attempt(self) -> int:
        return self.record.attempt + 1


class Claims:
    def __init__(self, world: World, queues: QueueSection, settler: Settler) -> None:
        self._world = world
        self._board = queues.board
        self._entrance = queues.entrance
        self._cooldowns = queues.cooldowns
        self._settler = settler
        self.by_match: dict[str, Claim] = {}
        self.of: dict[Player, Claim] = {}

    def open(
        self, record: MatchRecord, players: list[Player], server: str, resumes: Match | None = None
    ) -> Claim:
        """Takes the players out of every queue, and a place on the server."""
        world = self._world
        held = [self._board.remove_all(player) for player in players if player.tickets]
        for tickets in held:
            tickets[0].members[0].held = tickets
        homes = {player.id: player.server for player in players}
        claim = Claim(record, players, server, resumes, homes, held, world.now)
        self.by_match[record.id] = claim
        for player in players:
            player.become(Activity.CLAIMED)
            self.of[player] = claim
            world.touch(player)
        world.servers.occupy(server, record.id)
        return claim

    def advance(
        self, claim: Claim, stage: Stage, until: float, then: Callable[[Claim], None]
    ) -> None:
        """Enters a stage, which `then` ends at `until` unless the claim has moved on."""
        if claim.timer:
            claim.timer.cancel()
        claim.stage = stage
        claim.timer = self._world.timers.at(until, partial(then, claim))

    def close(self, claim: Claim) -> None:
        """Ends the lease. The caller says what becomes of the players."""
        if claim.timer:
            claim.timer.cancel()
        claim.stage = Stage.OVER
        del self.by_match[claim.record.id]
        for player in claim.players:
            del self.of[player]

    def cancel(
        self, claim: Claim, reason: str, leavers: Collection[Player] = (), dodged: bool = False
    ) -> None:
        """Frees everyone. All but the `leavers` and their parties return to their queues."""
        world, stage = self._world, claim.stage
        self.withdraw_order(claim)
        self.close(claim)
        for player in claim.players:
            player.become(Activity.IDLE)
            world.touch(player)
            if dodged and player in leavers:
                self._cooldowns.note_dodge(player.id)
            if world.is_online(player):
                world.out.tell(player, f"match.cancelled.{reason}")
                if seconds := self._cooldowns.seconds_left(player.id):
                    world.out.tell(player, "match.dodged", time=duration(seconds))
                if player.server != claim.homes[player.id]:
                    world.send_home(player, claim.homes[player.id])
        for leaver in leavers:
            self._entrance.release_held(leaver)
        world.out.emit(ClaimCancelled(world.now, claim.record, reason))
        # While stakes are being reserved it is not known yet whether there is anything to refund.
        if stage is not Stage.RESERVING:
            self.give_back(claim)

    def give_back(self, claim: Claim) -> None:
        """The stakes first, since a staked queue takes nobody back without them."""
        if claim.stakes_reserved:
            self._settler.refund(claim.record, then=partial(self._requeue, claim))
        else:
            self._requeue(claim)

    def withdraw_order(self, claim: Claim) -> None:
        world, match = self._world, claim.record.id
        world.servers.vacate(claim.server, match)
        ordered = claim.stage in (Stage.ORDERED, Stage.GATHERING)
        if ordered and claim.server in world.servers.connected:
            world.out.send(claim.server, MatchCancel(match=match, attempt=claim.attempt))

    def _requeue(self, claim: Claim) -> None:
        for tickets in claim.held:
            leader = tickets[0].members[0]
            if leader.held is tickets:
                self._entrance.release_held(leader)
                self._entrance.restore(leader, places_of(tickets))
