"""Calls a found match off before it starts: its players go home, and get their stakes back."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from daemon.core.match.claims import Claim, Claims, ClaimStage
from daemon.core.match.settling import Settling
from daemon.core.match.signals import PlayersFreed, TimeToGoHome
from daemon.core.model.events import Alert, ClaimCancelled
from daemon.core.model.player import FREE_STATES, Player
from daemon.core.model.signals import PlayerChanged, PlayerGone
from daemon.core.state.env import Env
from daemon.core.state.servers import Servers
from plugin_protocol.messages import MatchCancel


def _was_turned_away(player: Player, claim: Claim) -> bool:
    """Whether a player who was sent to the arena and never came is to be excused.

    The arena is at fault if it has failed this match, or if it turned everybody away.
    """
    nobody_is_left = all(each.server is None for each in claim.players)
    return bool(player.travel_until) and (bool(claim.tried) or nobody_is_left)


@dataclass(frozen=True, slots=True)
class Cancelling:
    env: Env
    servers: Servers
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
            self.refund_and_release(claim)

    def give_up_on_travellers(self, claim: Claim) -> None:
        """Calls a match off for the players who are still between two servers."""
        missing = [player for player in claim.players if player.server is None]
        dodged = not any(_was_turned_away(player, claim) for player in missing)
        self.cancel(claim, "player-left", missing, dodged)

    def pass_over_server(self, claim: Claim, why: str) -> None:
        """Backs the claim's server off, and warns the owner."""
        if self.servers.back_off(claim.server):
            message = (
                f"{claim.server} could not host {claim.record.loadout} ({why}), and is passed over "
                "for a while. Check its log, its arenas, and that the proxy knows it by that name."
            )
            self.env.events.emit(Alert(self.env.clock.now, "arena-failed", message))

    def withdraw_order(self, claim: Claim) -> None:
        if claim.is_ordered:
            cancel = MatchCancel(match=claim.record.id, attempt=claim.attempt)
            self.env.out.send(claim.server, cancel)

    def refund_and_release(self, claim: Claim) -> None:
        """Returns the stakes before it frees the players, who need them to queue again."""
        free = partial(self.env.events.emit, PlayersFreed(claim.record, claim.players, False))
        if claim.stakes_reserved:
            self.settling.refund(claim.record, then=free)
        else:
            free()

    def player_changed(self, event: PlayerChanged) -> None:
        player = event.player
        if player.state not in FREE_STATES and (claim := self.claims.of.get(player)):
            self.cancel(claim, "player-left", [player], dodged=player.state != "fighting")

    def player_gone(self, event: PlayerGone) -> None:
        claim = self.claims.of.get(event.player)
        if claim and event.logged_out:
            dodged = not _was_turned_away(event.player, claim)
            # Two friends could stage this, so it never closes the only server that can host them.
            other = self.servers.cheapest(claim.record.loadout, claim.players, but=[claim.server])
            if other and not (dodged or claim.tried):
                self.pass_over_server(claim, "the players who were sent there never arrived")
            self.cancel(claim, "player-left", [event.player], dodged)
        elif claim:
            self.cancel(claim, "server-lost")
