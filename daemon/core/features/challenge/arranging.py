"""Starts a match among chosen players. It is never rated or staked.

Duels, a party's own fights and an admin's order each gather consent in their own way, and then all
come here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from daemon.config import Kit
from daemon.core.lobby.gates import Gates, Refusal
from daemon.core.match.forming import Forming
from daemon.core.match.request import MatchRequest, friendly_terms
from daemon.core.model.phrases import Phrase, painted, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord
from daemon.core.state.outbox import Outbox
from daemon.core.state.servers import Servers
from plugin_protocol.messages import MAX_MATCH_PLAYERS

Sides = Sequence[Sequence[Player]]


@dataclass(frozen=True, slots=True)
class Arranging:
    out: Outbox
    servers: Servers
    gates: Gates
    forming: Forming

    def refusal_for(self, player: Player, kit: Kit) -> Refusal | None:
        """What keeps a player from a challenge in that kit."""
        gates = self.gates
        refusal = gates.refusal_to_play(player) or gates.refusal_for_kit(player, kit)
        return refusal or gates.refusal_if_unhosted(kit)

    def start_for(self, asker: Player, kit: Kit, sides: Sides, rounds: int | None = None) -> bool:
        """Starts a match that a player asked for, or tells them why not."""
        if refusal := self.refusal_for(asker, kit):
            outcome: MatchRecord | Phrase = refusal.text
        elif held_up := [it for side in sides for it in side if self.refusal_for(it, kit)]:
            outcome = _not_free(held_up[0], kit)
        else:
            outcome = self.start(kit, sides, rounds)
        if not isinstance(outcome, MatchRecord):
            self.out.chat(asker, outcome)
        return isinstance(outcome, MatchRecord)

    def start(self, kit: Kit, sides: Sides, rounds: int | None = None) -> MatchRecord | Phrase:
        """Returns the match, or why there is none. No lock or cooldown stops it."""
        players = [player for side in sides for player in side]
        has_sides = len(sides) > 1 and all(sides)
        if not (has_sides and len(set(players)) == len(players) <= MAX_MATCH_PLAYERS):
            return phrase("duel.bad-sides", limit=MAX_MATCH_PLAYERS)
        if not kit.enabled:
            return phrase("refused.kit-disabled", kit=painted(kit.loadout_name))
        for player in players:
            if self.gates.refusal_to_claim(player):
                return _not_free(player, kit)
        if server := self.servers.cheapest(kit.loadout, players):
            terms = friendly_terms(kit, rounds)
            return self.forming.request(MatchRequest("challenge", kit, sides, terms, server))
        unhosted = self.gates.refusal_if_unhosted(kit)
        return unhosted.text if unhosted else phrase("resume.no-server")


def _not_free(player: Player, kit: Kit) -> Phrase:
    return phrase("duel.not-free", player=player.name, kit=painted(kit.loadout_name))
