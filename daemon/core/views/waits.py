"""Why a player is still waiting, in sentences. They never hold an address."""

from dataclasses import dataclass

from daemon.config import Kit
from daemon.core.model.phrases import Phrase, duration, listing, phrase
from daemon.core.model.player import Player
from daemon.core.pairing.pool import Wait
from daemon.core.state.join_rules import JoinRules
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient


def _reason(kit: Kit, wait: Wait) -> Phrase:
    if wait.reason == "out-of-range" and kit.elo.pair_by == "skill":
        return phrase("why.other-skill")
    timed = wait.reason == "need-players" and wait.seconds is not None
    key = "why.need-players-or-time" if timed else f"why.{wait.reason}"
    return phrase(key, count=wait.needed, time=duration(wait.seconds or 0))


@dataclass(frozen=True, slots=True)
class WaitView:
    settings: LiveSettings
    store: StoreClient
    players: Players
    parties: Parties
    queues: Queues
    rules: JoinRules

    def why(self, player: Player) -> list[Phrase]:
        if player.in_match:
            return [phrase("why.in-match")]
        lines = []
        for kit, ticket in player.tickets.items():
            reason = phrase("why.paused")
            if self.store.is_up:
                reason = _reason(self.queues.kit_of(ticket), self.queues.explain(ticket))
            lines.append(phrase("why.line", kit=self.settings.kit_label(kit), reason=reason))
        leader = self.players.get(self.parties.leader_of(player.id))
        if leader and leader.id in self.queues.pending:
            lines.append(phrase("why.party", players=listing(self.parties.awaited(leader))))
        if lines:
            return lines
        refusal = self.rules.against_joining(player)
        return [phrase("why.not-queued"), *([refusal.text] if refusal else [])]
