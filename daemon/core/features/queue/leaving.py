"""Leaving a queue: by choice, or because the rules no longer allow the wait."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct

from daemon.config import Kit
from daemon.core.features.party.state import Parties, PartyChanged
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.gates import Gates, Refusal
from daemon.core.model.phrases import kit_text, painted
from daemon.core.model.player import Activity, Player, Ticket
from daemon.core.model.signals import PlayerBusy
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons


class WaitsRechecked(Struct):
    """Every wait has been checked after a lock or a reload, which is the `cause`."""

    cause: object
    ended: list[Ticket]


@dataclass(frozen=True, slots=True)
class Leaving:
    env: Env
    players: Players
    seasons: Seasons
    gates: Gates
    parties: Parties
    queues: Queues

    def leave(self, leader: Player, kit: Kit) -> bool:
        """Returns False if they are not waiting for that kit, or are not the one who decides."""
        if (ticket := leader.tickets.get(kit.id)) and ticket.members[0] is leader:
            self.queues.remove(ticket)
        elif not self.queues.drop_pending(leader, kit.id):
            return False
        for member in self.parties.present(leader):
            self.env.out.chat(member, kit_text(member.voice, "queue.left", kit.name))
        return True

    def leave_all(self, player: Player) -> bool:
        """Takes the player's party along. Returns whether there was anything to leave."""
        if not self._give_up_places(player):
            return False
        for member in self.parties.present(player):
            if member is player:
                self.env.out.tell(member, "queue.left-all")
            else:
                self.env.out.tell(member, "party.left-queues", player=player.name)
        return True

    def remove_party(self, member: Player, key: str, /, **values: object) -> None:
        """Takes a whole party out of every queue, and tells them why if they were in any."""
        if self._give_up_places(member):
            self.tell_party(member, key, **values)

    def recheck(self, tickets: Iterable[Ticket]) -> list[Ticket]:
        """Ends each wait that the rules no longer allow, says why, and returns those tickets."""
        checked = list(tickets)
        for ticket in checked:
            kit, leader = self.env.settings.kits.get(ticket.kit), ticket.members[0]
            if kit is None:
                self.queues.remove(ticket)
                self.tell_party(leader, "queue.kit-removed", kit=ticket.kit)
            elif not self.queues.has_same_terms(ticket.kit, ticket.sequence):
                self.queues.remove(ticket)
                self.tell_party(leader, "queue.terms-changed", kit=painted(kit.name))
            else:
                for member in ticket.members:
                    if refusal := self.gates.refusal_to_wait(member, kit):
                        self.queues.remove(ticket)
                        self.explain(member, kit, refusal)
                        break
        return [ticket for ticket in checked if ticket.kit not in ticket.members[0].tickets]

    def explain(self, cause: Player, kit: Kit, refusal: Refusal | None) -> None:
        """The reason is for the member whom it concerns. The others learn only who it was."""
        name, tell = painted(kit.name), self.env.out.tell
        for member in self.parties.present(cause):
            if member is not cause:
                tell(member, "party.member-refused", player=cause.name, kit=name)
            elif refusal:
                tell(member, "queue.removed", kit=name, reason=refusal.text)

    def tell_party(self, member: Player, key: str, /, **values: object) -> None:
        for each in self.parties.present(member):
            self.env.out.tell(each, key, **values)

    # What happens elsewhere.

    def player_busy(self, event: PlayerBusy) -> None:
        player = event.player
        if player.activity is Activity.FIGHTING:
            self.queues.take_held(player)
        is_waiting = (
            player.tickets or player in self.queues.held or player.id in self.queues.pending
        )
        if is_waiting and player.activity is not Activity.CLAIMED:
            self.leave_all(player)

    def party_changed(self, event: PartyChanged) -> None:
        members = self.players.online(event.former)
        had_places = bool(self.queues.take_pending(event.former[0]))
        for member in members:
            self.queues.take_held(member)
            had_places |= bool(self.queues.remove_all(member))
        for member in members if had_places else ():
            self.env.out.tell(member, "party.changed")

    def recheck_everyone(self, cause: object) -> None:
        """Follows a change that may concern any wait: a lock, a rotation or a reload."""
        is_locked = self.seasons.is_locked()
        why = "lock" if self.seasons.shared.locked else "rotation"
        ended: list[Ticket] = []

        def check(player: Player) -> None:
            if not is_locked:
                ended.extend(self.recheck(player.tickets.values()))
            elif self.players.is_online(player):
                self.remove_party(player, f"queue.emptied-by-{why}")

        waiting = [*self.queues.waiting, *self.players.online(self.queues.pending)]
        self.env.clock.for_each(
            waiting, check, lambda: self.env.events.emit(WaitsRechecked(cause, ended))
        )

    def _give_up_places(self, player: Player) -> bool:
        leader_id = self.parties.leader_of(player.id)
        leader = None if player.in_match else self.players.get(leader_id)
        held = leader and self.queues.take_held(leader)
        pending = self.queues.take_pending(leader_id)
        return bool(self.queues.remove_all(player) or pending or held)
