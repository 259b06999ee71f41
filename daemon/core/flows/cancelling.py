"""Calling a found match off: its players go home, get their stakes, and return to their queues."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from daemon.core.flows.joining import Joining
from daemon.core.flows.settling import Settling
from daemon.core.flows.transfers import Transfers
from daemon.core.model.events import ClaimCancelled
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.state.claims import Claim, Claims, Stage
from daemon.core.state.clock import Clock
from daemon.core.state.cooldowns import Cooldowns
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from plugin_protocol.messages import MatchCancel


@dataclass(frozen=True, slots=True)
class Cancelling:
    clock: Clock
    out: Outbox
    players: Players
    queues: Queues
    claims: Claims
    cooldowns: Cooldowns
    transfers: Transfers
    joining: Joining
    settling: Settling

    def cancel(
        self, claim: Claim, reason: str, leavers: Collection[Player] = (), dodged: bool = False
    ) -> None:
        """All but the `leavers` and their parties return to their queues."""
        stage = claim.stage
        self.withdraw_order(claim)
        self.claims.release(claim)
        for player in claim.players:
            if dodged and player in leavers:
                self.cooldowns.note_dodge(player.id)
            if self.players.is_online(player):
                self.out.tell(player, f"match.cancelled.{reason}")
                if seconds := self.cooldowns.seconds_left(player.id):
                    self.out.tell(player, "match.dodged", time=duration(seconds))
                if player.server != claim.homes[player.id]:
                    self.transfers.send_home(player, claim.homes[player.id])
        for leaver in leavers:
            self.queues.release_held(leaver)
        self.out.emit(ClaimCancelled(self.clock.now, claim.record, reason))
        # While stakes are being reserved it is not known yet whether there is anything to refund.
        if stage is not Stage.RESERVING:
            self.give_back(claim)

    def withdraw_order(self, claim: Claim) -> None:
        if claim.is_ordered:
            self.out.send(claim.server, MatchCancel(match=claim.record.id, attempt=claim.attempt))

    def give_back(self, claim: Claim) -> None:
        """The stakes first, since a staked queue takes nobody back without them."""
        requeue = partial(self._requeue, claim)
        if claim.stakes_reserved:
            self.settling.refund(claim.record, then=requeue)
        else:
            requeue()

    def _requeue(self, claim: Claim) -> None:
        for tickets in claim.held:
            leader = tickets[0].members[0]
            if leader.held is tickets:
                self.joining.restore_held(leader)
