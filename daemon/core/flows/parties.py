"""Inviting, accepting and leaving. Any change to a party takes it out of its queues."""

from dataclasses import dataclass

from daemon.core.flows.leaving import Leaving
from daemon.core.model.names import best_fits, spellings
from daemon.core.model.phrases import duration, listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.state.clock import Clock
from daemon.core.state.offers import PEACE_SECONDS, Invitations
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from daemon.core.state.servers import Server
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import SetParty

_ABSENCE_SECONDS = 60
"""How long a party keeps a member whose server has gone quiet."""


@dataclass(frozen=True, slots=True)
class PartyChanges:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    players: Players
    parties: Parties
    invitations: Invitations
    queues: Queues
    leaving: Leaving

    def inviters(self, guest: Player) -> list[Player]:
        return self.players.online(self.invitations.received_by(guest.id))

    def invite(self, host: Player, guest: Player) -> None:
        tell = self.out.tell
        if problem := self._cannot_add(host, guest):
            tell(host, problem, player=guest.name)
        elif host.has_blocked(guest):
            tell(host, "block.unblock-first", player=guest.name)
        elif self.invitations.is_repeat(host.id, guest.id):
            tell(host, "party.already-invited", player=guest.name)
        elif not self.invitations.has_room(host.id, guest.id):
            tell(host, "party.too-many-invites")
        else:
            seconds, unseen = self.settings.config.party.invite_seconds, guest.has_blocked(host)
            self.invitations.add(host.id, guest.id, seconds, unseen=unseen)
            tell(host, "party.invite-sent", player=guest.name)
            if not unseen:
                text = phrase("party.invited", player=host.name, time=duration(seconds))
                self.out.chat(guest, text, command=f"/party accept {host.id}")

    def accept(self, guest: Player, host: Player) -> None:
        tell = self.out.tell
        if host.id not in self.invitations.received_by(guest.id):
            tell(guest, "party.no-invite", player=host.name)
        elif self.parties.of(guest.id):
            tell(guest, "party.leave-first")
        elif self._cannot_add(host, guest):
            self.invitations.remove(host.id, guest.id)
            tell(guest, "party.invite-lapsed", player=host.name)
        else:
            self.invitations.remove(host.id, guest.id)
            self._unqueue(host)
            self._unqueue(guest)
            self.parties.add(host, guest)
            self.leaving.tell_party(host, "party.joined", player=guest.name)

    def decline(self, guest: Player, host: Player) -> None:
        if host.id not in self.invitations.received_by(guest.id):
            self.out.tell(guest, "party.no-invite", player=host.name)
            return
        self.invitations.decline(host.id, guest.id)
        self.out.tell(guest, "party.you-declined", player=host.name, time=duration(PEACE_SECONDS))
        self.out.tell(host, "party.declined", player=guest.name)

    def leave(self, player: Player) -> None:
        if self.parties.of(player.id):
            self.remove(player.id)
            self.out.tell(player, "party.you-left")
        else:
            self.out.tell(player, "party.none")

    def kick(self, leader: Player, name: str) -> None:
        party, tell = self.parties.of(leader.id), self.out.tell
        if party is None or party.leader != leader.id:
            tell(leader, "party.not-leader" if party else "party.none")
            return
        members = (Identity(*each) for each in party.members.items())
        fits = best_fits(name, (it for it in members if it.name.casefold() in spellings(name)))
        if not fits:
            tell(leader, "party.not-a-member", player=name)
            return
        self.remove(fits[0].player)
        for kicked in self.players.online([fits[0].player]):
            tell(kicked, "party.kicked")

    def show(self, player: Player) -> None:
        if party := self.parties.of(player.id):
            leader, *others = party.members.values()
            self.out.tell(player, "party.list", leader=leader, players=listing(others, 32))
        else:
            self.out.tell(player, "party.none")

    def remove(self, member: str) -> None:
        party = self.parties.of(member)
        if party is None:
            return
        name, was_leader = party.members[member], party.leader == member
        for present in self.players.online(party.members)[:1]:
            self._unqueue(present)
        self.parties.remove(member)
        for other in self.players.online(party.members):
            self.out.tell(other, "party.left", player=name)
            if len(party.members) == 1:
                self.out.tell(other, "party.disbanded")
            elif was_leader:
                self.out.tell(other, "party.new-leader", player=party.members[party.leader])

    def adopt(self, server: Server, message: SetParty) -> None:
        """Takes over another plugin's party. That plugin tells its own players."""
        if message.leader not in server.players:
            return
        members = self.players.online(dict.fromkeys([message.leader, *message.members]))
        party = self.parties.of(members[0].id)
        roster = {member.id: member.name for member in members}
        if party and party.leader == members[0].id and party.members == roster:
            return
        if party or len(members) > 1:
            former = list(party.members) if party and party.leader == members[0].id else []
            for member in members:
                self._unqueue(member)
            for each in [*former, *roster]:
                self.parties.remove(each)
            self.parties.form(roster)

    def recall(self, player: Player, roster: dict[str, str]) -> None:
        """Forms the party of a memo again, unless someone in it has moved on since."""
        others = [each for each in roster if each != player.id]
        if player.id not in roster or any(map(self.parties.of, roster)):
            return
        if not self.players.online(others):
            self.parties.form(roster)
            for member in others:
                self.await_return(member)

    def await_return(self, member: str) -> None:
        def drop_if_absent() -> None:
            if member not in self.players.by_id:
                self.remove(member)

        if self.parties.of(member):
            self.clock.after(_ABSENCE_SECONDS, drop_if_absent)

    def _cannot_add(self, host: Player, guest: Player) -> str | None:
        if host is guest:
            return "party.not-yourself"
        if self.parties.leader_of(host.id) != host.id:
            return "party.not-leader"
        if self.parties.of(guest.id):
            return "party.already-in-one"
        most = self.settings.limit(
            host, self.settings.config.party.max_size, lambda it: it.party_size
        )
        if self.parties.size_of(host.id) >= (most or 0):
            return "party.full"
        return None

    def _unqueue(self, player: Player) -> None:
        self.queues.release_held(player)
        self.leaving.turn_out(player, "party.changed")
