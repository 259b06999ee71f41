"""Inviting to a party, accepting, leaving, and taking over another plugin's party."""

from dataclasses import dataclass

from daemon.core.features.party.state import Parties
from daemon.core.lobby.offers import PEACE_SECONDS, Offers
from daemon.core.model.names import best_fits, spellings
from daemon.core.model.phrases import duration, listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.model.signals import PlayerArrived, PlayerGone
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Server
from plugin_protocol.messages import SetParty

_ABSENCE_SECONDS = 60
"""How long a party keeps a member whose server has gone quiet."""


@dataclass(frozen=True, slots=True)
class PartyChanges:
    env: Env
    players: Players
    parties: Parties
    invitations: Offers[None]

    def askers(self, guest: Player) -> list[Player]:
        return self.players.online(self.invitations.received_by(guest.id))

    def invite(self, host: Player, guest: Player) -> None:
        tell = self.env.out.tell
        if problem := self._cannot_add(host, guest):
            tell(host, problem, player=guest.name)
        elif host.has_blocked(guest):
            tell(host, "block.unblock-first", player=guest.name)
        elif guest.profile is None:  # Whom they have blocked is not known yet.
            tell(host, "command.try-later")
        elif self.invitations.is_repeat(host.id, guest.id):
            tell(host, "party.already-invited", player=guest.name)
        elif not self.invitations.has_room(host.id, guest.id):
            tell(host, "party.too-many-invites")
        else:
            seconds, unseen = self.env.settings.config.party.invite_seconds, guest.has_blocked(host)
            self.invitations.add(host.id, guest.id, seconds, None, unseen)
            tell(host, "party.invite-sent", player=guest.name)
            self.show_invitation(guest, host)

    def show_invitation(self, guest: Player, host: Player) -> None:
        if offer := self.invitations.between(host.id, guest.id):
            left = duration(offer.lapses_at - self.env.clock.now)
            text = phrase("party.invited", player=host.name, time=left)
            self.env.out.chat(guest, text, command=f"/party accept {host.id}")

    def accept(self, guest: Player, host: Player) -> None:
        tell = self.env.out.tell
        if host.id not in self.invitations.received_by(guest.id):
            tell(guest, "party.no-invite", player=host.name)
        elif self.parties.of(guest.id):
            tell(guest, "party.leave-first")
        elif self._cannot_add(host, guest):
            self.invitations.remove(host.id, guest.id)
            tell(guest, "party.invite-lapsed", player=host.name)
        else:
            self.invitations.remove(host.id, guest.id)
            self.parties.add(host, guest)
            for member in self.parties.present(host):
                tell(member, "party.joined", player=guest.name)

    def decline(self, guest: Player, host: Player) -> None:
        if host.id not in self.invitations.received_by(guest.id):
            self.env.out.tell(guest, "party.no-invite", player=host.name)
            return
        self.invitations.close(host.id, guest.id)
        self.env.out.tell(
            guest, "party.you-declined", player=host.name, time=duration(PEACE_SECONDS)
        )
        self.env.out.tell(host, "party.declined", player=guest.name)

    def leave(self, player: Player) -> None:
        if self.parties.of(player.id):
            self.remove(player.id)
            self.env.out.tell(player, "party.you-left")
        else:
            self.env.out.tell(player, "party.none")

    def kick(self, leader: Player, name: str) -> None:
        party, tell = self.parties.of(leader.id), self.env.out.tell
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
            self.env.out.tell(player, "party.list", leader=leader, players=listing(others, 32))
        else:
            self.env.out.tell(player, "party.none")

    def remove(self, member: str) -> None:
        party = self.parties.of(member)
        if party is None:
            return
        name, was_leader = party.members[member], party.leader == member
        self.parties.remove(member)
        for other in self.players.online(party.members):
            self.env.out.tell(other, "party.left", player=name)
            if len(party.members) == 1:
                self.env.out.tell(other, "party.disbanded")
            elif was_leader:
                self.env.out.tell(other, "party.new-leader", player=party.members[party.leader])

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
                self.parties.announce_change(member.id)
            for each in [*former, *roster]:
                self.parties.remove(each)
            self.parties.form(roster)

    def restore_from_memo(self, event: PlayerArrived) -> None:
        """Forms the party of a memo again, unless someone in it has moved on since."""
        if not (event.memo and event.memo.party):
            return
        player, roster = event.player, event.memo.party
        others = [each for each in roster if each != player.id]
        if player.id not in roster or any(map(self.parties.of, roster)):
            return
        if not self.players.online(others):
            self.parties.form(roster)
            for member in others:
                self._await_return(member)

    def player_gone(self, event: PlayerGone) -> None:
        (self.remove if event.logged_out else self._await_return)(event.player.id)

    def _await_return(self, member: str) -> None:
        def drop_if_absent() -> None:
            if member not in self.players.by_id:
                self.remove(member)

        if self.parties.of(member):
            self.env.clock.after(_ABSENCE_SECONDS, drop_if_absent)

    def _cannot_add(self, host: Player, guest: Player) -> str | None:
        if host is guest:
            return "party.not-yourself"
        if self.parties.leader_of(host.id) != host.id:
            return "party.not-leader"
        if self.parties.of(guest.id):
            return "party.already-in-one"
        most = self.env.settings.limit(
            host, self.env.settings.config.party.max_size, lambda it: it.party_size
        )
        if self.parties.size_of(host.id) >= (most or 0):
            return "party.full"
        return None
