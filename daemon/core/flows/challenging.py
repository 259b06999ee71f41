"""Matches among chosen players: /duel, /rematch, /party split and ffa, and an admin's order.

Each gathers consent in its own way, and then all go through `start`. From there it is a match
like any other, except that it is never rated or staked.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from daemon.config import Kit
from daemon.core.flows.forming import Forming
from daemon.core.model.phrases import Phrase, duration, painted, phrase
from daemon.core.model.player import Player, Ticket
from daemon.core.model.records import MatchRecord
from daemon.core.pairing.sides import Block, split
from daemon.core.rating.estimates import belief_in
from daemon.core.state.clock import Clock
from daemon.core.state.join_rules import JoinRules
from daemon.core.state.offers import PEACE_SECONDS, Challenges
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import MAX_MATCH_PLAYERS

_LAPSE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Challenging:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    players: Players
    parties: Parties
    servers: Servers
    challenges: Challenges
    rules: JoinRules
    forming: Forming

    def kit_for(self, typed: str) -> Kit | None:
        """Of a kit's types, a challenge takes the rules of the first that is unrated."""
        return min(self.settings.queues_for(typed), key=lambda kit: kit.rated, default=None)

    def start(self, kit: Kit, sides: Sequence[Sequence[Player]]) -> MatchRecord | Phrase:
        """The match, or why there is none."""
        players = [player for side in sides for player in side]
        has_sides = len(sides) > 1 and all(sides)
        if not (has_sides and len(set(players)) == len(players) <= MAX_MATCH_PLAYERS):
            return phrase("duel.bad-sides", limit=MAX_MATCH_PLAYERS)
        for player in players:
            if self.rules.against_challenge(player, kit):
                return phrase("duel.not-free", player=player.name, kit=painted(kit.loadout_name))
        if server := self.servers.cheapest(kit.loadout, players):
            return self.forming.challenge(kit, sides, server)
        return phrase("resume.no-server")

    # One against one.

    def challengers(self, guest: Player) -> list[Player]:
        return self.players.online(self.challenges.received_by(guest.id))

    def duel(self, host: Player, guest: Player, kit: Kit) -> None:
        """A challenge to someone who has made the same one is an answer to it."""
        tell, theirs = self.out.tell, self.challenges.between(guest.id, host.id)
        if host is guest:
            tell(host, "duel.not-yourself")
        elif host.has_blocked(guest):
            tell(host, "block.unblock-first", player=guest.name)
        elif theirs and theirs.kit == kit.id:
            self.accept(host, guest)
        elif refusal := self.rules.against_challenge(host, kit):
            self.out.chat(host, refusal.text)
        elif self.challenges.is_repeat(host.id, guest.id):
            tell(host, "duel.already-asked", player=guest.name)
        elif not self.challenges.has_room(host.id, guest.id):
            tell(host, "duel.too-many")
        else:
            unseen, name = guest.has_blocked(host), painted(kit.loadout_name)
            self.challenges.add(host.id, guest.id, _LAPSE_SECONDS, kit.id, unseen)
            tell(host, "duel.sent", player=guest.name, kit=name)
            if not unseen:
                text = phrase(
                    "duel.asked", player=host.name, kit=name, time=duration(_LAPSE_SECONDS)
                )
                self.out.chat(guest, text, command=f"/duel accept {host.id}")

    def rematch(self, player: Player) -> None:
        opponent_id, kit_id = player.last_duel or ("", "")
        opponent, kit = self.players.get(opponent_id), self.settings.kits.get(kit_id)
        if kit is None or opponent is None:
            self.out.tell(player, "duel.no-rematch")
        else:
            self.duel(player, opponent, self.kit_for(kit.loadout) or kit)

    def accept(self, guest: Player, host: Player) -> None:
        offer = self.challenges.between(host.id, guest.id)
        kit = self.settings.kits.get(offer.kit) if offer else None
        if kit is None:
            self.out.tell(guest, "duel.none", player=host.name)
        elif self._start_for(guest, kit, [[host], [guest]]):
            self.challenges.remove(host.id, guest.id)
            self.challenges.remove(guest.id, host.id)

    def decline(self, guest: Player, host: Player) -> None:
        if self.challenges.between(host.id, guest.id) is None:
            self.out.tell(guest, "duel.none", player=host.name)
            return
        self.challenges.decline(host.id, guest.id)
        self.out.tell(guest, "duel.you-declined", player=host.name, time=duration(PEACE_SECONDS))
        self.out.tell(host, "duel.declined", player=guest.name)

    # A party, whose members agreed by joining it.

    def split(self, leader: Player, kit: Kit) -> None:
        """Into two sides that are as even in skill as can be."""
        if members := self._led_by(leader):
            kits, now = self.settings.kits, self.clock.now
            blocks = [
                Block.of(Ticket(kit.id, (it,), 0, now, belief_in(kit, it.profile, kits, now).mean))
                for it in members
            ]
            sides = split(blocks, 2, -(-len(members) // 2))
            self._start_for(
                leader, kit, [[it.tickets[0].members[0] for it in side] for side in sides]
            )

    def free_for_all(self, leader: Player, kit: Kit) -> None:
        if members := self._led_by(leader):
            self._start_for(leader, kit, [[member] for member in members])

    def _led_by(self, leader: Player) -> list[Player]:
        party = self.parties.of(leader.id)
        if party is None or party.leader != leader.id:
            self.out.tell(leader, "party.not-leader" if party else "party.none")
        elif len(members := self.parties.present(leader)) > 1:
            return members
        else:
            self.out.tell(leader, "duel.bad-sides", limit=MAX_MATCH_PLAYERS)
        return []

    def _start_for(self, asker: Player, kit: Kit, sides: Sequence[Sequence[Player]]) -> bool:
        refusal = self.rules.against_challenge(asker, kit)
        outcome = refusal.text if refusal else self.start(kit, sides)
        if not isinstance(outcome, MatchRecord):
            self.out.chat(asker, outcome)
        return isinstance(outcome, MatchRecord)
