"""Calls a found match off before it starts: its players go home, and get their stakes back."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from daemon.core.match.claims import Claim, Claims, ClaimStage
from daemon.core.match.settling import Settling
from daemon.core.match.signals import PlayersFreed, TimeToGoHome
from daemon.core.model.events import ClaimCancelled
from daemon.core.model.player import FREE_STATES, Player
from daemon.core.model.signals import PlayerChanged, PlayerGone
from daemon.core.state.env import Env
from plugin_protocol.messages import MatchCancel


def _was_lost_on_the_way(player: Player, claim: Claim) -> bool:
    """Whether a player who was sent to the arena and never came is to be excused.

    The arena is at fault if it has failed this match, or if it turned everybody away.
    """
    nobody_is_left = all(each.server is None for each in claim.players)
    return bool(player.travel_until) and (bool(claim.tried) or nobody_is_left)


@dataclass(frozen=True, slots=True)
class Cancelling:
    env: Env
    claims: Claims
    settling: Settling

    def cancel(
        self,
        claim: Claim,
        reason: str,
        leavers: Collection[Player] = (),
        dodged: bool = False,
        detail: str = "",
    ) -> None:
        """Tells the players `match.cancelled.<reason>`. The `leavers` are those who caused it."""
        env, stage = self.env, claim.stage
        self.withdraw_order(claim)
        self.claims.release(claim)
        for player in claim.players:
            env.out.tell(player, f"match.cancelled.{reason}", reason=detail)
        causes = tuple([player.id for player in leavers])
        env.events.emit(ClaimCancelled(env.clock.now, claim.record, reason, causes, dodged))
        homes = {player: claim.homes[player.id] for player in claim.players}
        env.events.emit(TimeToGoHome({it: home for it, home in homes.items() if it.server != home}))
        # While stakes are being reserved it is not known yet whether there is anything to refund.
        if stage is not ClaimStage.RESERVING:
            self.give_back(claim)

    def withdraw_order(self, claim: Claim) -> None:
        if claim.is_ordered:
            cancel = MatchCancel(match=claim.record.id, attempt=claim.attempt)
            self.env.out.send(claim.server, cancel)

    def give_back(self, claim: Claim) -> None:
        """Returns the stakes before it frees the players, who need them to queue again."""
        free = partial(self.env.events.emit, PlayersFreed(claim.record, claim.players, False))
        if claim.stakes_reserved:
            self.settling.refund(claim.record, then=free)
        else:
            free()

    def player_changed(self, event: PlayerChanged) -> None:
        player = event.player
        if player.state not in FREE_STATES and (claim := self.claims.of.get(player)):
            by_choice = player.state in ("editing-kit", "spectating")
            self.cancel(claim, "player-left", [player], dodged=by_choice)

    def player_gone(self, event: PlayerGone) -> None:
        claim = self.claims.of.get(event.player)
        if claim and event.logged_out:
            dodged = not _was_lost_on_the_way(event.player, claim)
            self.cancel(claim, "player-left", [event.player], dodged)
        elif claim:
            self.cancel(claim, "server-lost")
