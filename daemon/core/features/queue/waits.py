"""Says why a player is still waiting, in sentences that never hold an address."""

from dataclasses import dataclass

from daemon.config import Kit
from daemon.core.features.party.state import Parties
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.gates import Gates
from daemon.core.model.phrases import Phrase, duration, listing, phrase
from daemon.core.model.player import Player
from daemon.core.pairing.pool import Wait
from daemon.core.state.env import Env
from daemon.core.state.players import Players


def _reason(kit: Kit, wait: Wait) -> Phrase:
    if wait.reason == "out-of-range" and kit.elo.pair_by == "skill":
        return phrase("why.other-skill")
    timed = wait.reason == "need-players" and wait.seconds is not None
    key = "why.need-players-or-time" if timed else f"why.{wait.reason}"
    return phrase(key, count=wait.needed, time=duration(wait.seconds or 0))


@dataclass(frozen=True, slots=True)
class WaitView:
    env: Env
    players: Players
    gates: Gates
    parties: Parties
    queues: Queues

    def why(self, player: Player) -> list[Phrase]:
        if player.in_match:
            return [phrase("why.in-match")]
        lines = []
        for kit, ticket in player.tickets.items():
            reason = phrase("why.paused")
            if self.env.store.is_up:
                reason = _reason(self.queues.kit_of(ticket), self.queues.explain(ticket))
            lines.append(phrase("why.line", kit=self.env.settings.kit_label(kit), reason=reason))
        leader = self.players.get(self.parties.leader_of(player.id))
        if leader and leader.id in self.queues.pending:
            lines.append(phrase("why.party", players=listing(self.parties.awaited(leader))))
        if lines:
            return lines
        refusal = self.gates.refusal_to_queue(player)
        return [phrase("why.not-queued"), *([refusal.text] if refusal else [])]
