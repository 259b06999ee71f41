"""Leaving a queue: by choice, or because the rules no longer allow the wait."""

from collections.abc import Iterable
from dataclasses import dataclass

from daemon.config import Kit
from daemon.core.model.phrases import kit_text, painted
from daemon.core.model.player import Player, Ticket
from daemon.core.state.join_rules import JoinRules, Refusal
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.queues import Queues
from daemon.core.state.settings import LiveSettings


@dataclass(frozen=True, slots=True)
class Leaving:
    settings: LiveSettings
    out: Outbox
    parties: Parties
    queues: Queues
    rules: JoinRules

    def leave(self, leader: Player, kit: Kit) -> bool:
        """False if they are not waiting for that kit, or are not the one who decides."""
        if (ticket := leader.tickets.get(kit.id)) and ticket.members[0] is leader:
            self.queues.remove(ticket)
        elif not self.queues.drop_pending(leader, kit.id):
            return False
        for member in self.parties.present(leader):
            self.out.chat(member, kit_text(member.voice, "queue.left", kit.name))
        return True

    def leave_all(self, player: Player) -> bool:
        """Takes the player's party along. Whether there was anything to leave."""
        if not self._give_up_places(player):
            return False
        for member in self.parties.present(player):
            if member is player:
                self.out.tell(member, "queue.left-all")
            else:
                self.out.tell(member, "party.left-queues", player=player.name)
        return True

    def turn_out(self, member: Player, key: str, /, **values: object) -> None:
        """Takes a whole party out of every queue, and tells them why if they were in any."""
        if self._give_up_places(member):
            self.tell_party(member, key, **values)

    def recheck(self, tickets: Iterable[Ticket]) -> None:
        """Ends each wait that the rules no longer allow, and says why."""
        for ticket in list(tickets):
            kit = self.settings.kits.get(ticket.kit)
            if kit is None:
                self.queues.remove(ticket)
                self.tell_party(ticket.members[0], "queue.kit-removed", kit=ticket.kit)
                continue
            for member in ticket.members:
                if refusal := self.rules.against_kit(member, kit, len(ticket.members)):
                    self.queues.remove(ticket)
                    self.explain(member, kit, refusal)
                    break

    def explain(self, cause: Player, kit: Kit, refusal: Refusal | None) -> None:
        """The reason is for the member whom it concerns; the others learn only who it was."""
        name = painted(kit.name)
        for member in self.parties.present(cause):
            if member is not cause:
                self.out.tell(member, "party.member-refused", player=cause.name, kit=name)
            elif refusal:
                self.out.tell(member, "queue.removed", kit=name, reason=refusal.text)

    def tell_party(self, member: Player, key: str, /, **values: object) -> None:
        for each in self.parties.present(member):
            self.out.tell(each, key, **values)

    def _give_up_places(self, player: Player) -> bool:
        held = () if player.in_match else self.queues.release_held(player)
        pending = self.queues.take_pending(self.parties.leader_of(player.id))
        return bool(self.queues.remove_all(player) or pending or held)
