"""Inviting, accepting and leaving. Any change to a party takes it out of its queues."""

from functools import partial

from daemon.core.model.phrases import duration, listing, say
from daemon.core.model.player import Player
from daemon.core.queues.entrance import Entrance
from daemon.core.queues.parties import Parties
from daemon.core.timers import Timer
from daemon.core.world import World

_MAX_INVITES = 16
"""Open at once, from one player and to one player."""
_PEACE_SECONDS = 600
"""How long a declined player may not invite again."""
_ABSENCE_SECONDS = 60
"""How long a party keeps a member whose server has gone quiet."""


class PartyActions:
    def __init__(self, world: World, parties: Parties, entrance: Entrance) -> None:
        self._world = world
        self._parties = parties
        self._entrance = entrance
        self._sent: dict[str, dict[str, Timer]] = {}
        self._received: dict[str, dict[str, Timer]] = {}
        self._declined: set[tuple[str, str]] = set()

    def inviters(self, guest: Player) -> list[Player]:
        return self._world.online(self._received.get(guest.id, ()))

    def invite(self, host: Player, guest: Player) -> None:
        world, tell = self._world, self._world.out.tell
        sent, received = self._sent.get(host.id, {}), self._received.get(guest.id, {})
        if problem := self._cannot_add(host, guest):
            tell(host, problem, player=guest.name)
        elif guest.id in sent or (host.id, guest.id) in self._declined:
            tell(host, "party.already-invited", player=guest.name)
        elif max(len(sent), len(received)) >= _MAX_INVITES:
            tell(host, "party.too-many-invites")
        else:
            seconds = world.config.party.invite_seconds
            timer = world.timers.at(world.now + seconds, partial(self._uninvite, host.id, guest.id))
            self._sent.setdefault(host.id, {})[guest.id] = timer
            self._received.setdefault(guest.id, {})[host.id] = timer
            tell(host, "party.invite-sent", player=guest.name)
            text = say(guest.voice, "party.invited", player=host.name, time=duration(seconds))
            world.out.chat(guest, text, command=f"/party accept {host.id}")

    def accept(self, guest: Player, host: Player) -> None:
        tell = self._world.out.tell
        if host.id not in self._received.get(guest.id, ()):
            tell(guest, "party.no-invite", player=host.name)
        elif self._parties.of(guest.id):
            tell(guest, "party.leave-first")
        elif self._cannot_add(host, guest):
            self._uninvite(host.id, guest.id)
            tell(guest, "party.invite-lapsed", player=host.name)
        else:
            self._uninvite(host.id, guest.id)
            self._unqueue(host)
            self._unqueue(guest)
            self._parties.add(host, guest)
            self._entrance.tell_all(host, "party.joined", player=guest.name)

    def decline(self, guest: Player, host: Player) -> None:
        world, pair = self._world, (host.id, guest.id)
        if host.id not in self._received.get(guest.id, ()):
            world.out.tell(guest, "party.no-invite", player=host.name)
            return
        self._uninvite(*pair)
        self._declined.add(pair)
        world.timers.at(world.now + _PEACE_SECONDS, partial(self._declined.discard, pair))
        world.out.tell(guest, "party.you-declined", player=host.name, time=duration(_PEACE_SECONDS))
        world.out.tell(host, "party.declined", player=guest.name)

    def leave(self, player: Player) -> None:
        if self._parties.of(player.id):
            self.remove(player.id)
            self._world.out.tell(player, "party.you-left")
        else:
            self._world.out.tell(player, "party.none")

    def kick(self, leader: Player, name: str) -> None:
        party, tell = self._parties.of(leader.id), self._world.out.tell
        if party is None or party.leader != leader.id:
            tell(leader, "party.not-leader" if party else "party.none")
            return
        named = (each for each, label in party.members.items() if label.lower() == name.lower())
        if (member := next(named, None)) is None:
            tell(leader, "party.not-a-member", player=name)
            return
        self.remove(member)
        for kicked in self._world.online([member]):
            tell(kicked, "party.kicked")

    def show(self, player: Player) -> None:
        if party := self._parties.of(player.id):
            leader, *others = party.members.values()
            self._world.out.tell(player, "party.list", leader=leader, players=listing(others, 32))
        else:
            self._world.out.tell(player, "party.none")

    def remove(self, member: str) -> None:
        party = self._parties.of(member)
        if party is None:
            return
        name, was_leader = party.members[member], party.leader == member
        for present in self._world.online(party.members)[:1]:
            self._unqueue(present)
        self._parties.remove(member)
        for other in self._world.online(party.members):
            self._world.out.tell(other, "party.left", player=name)
            if len(party.members) == 1:
                self._world.out.tell(other, "party.disbanded")
            elif was_leader:
                self._world.out.tell(other, "party.new-leader", player=party.members[party.leader])

    def adopt(self, members: list[Player]) -> None:
        """Takes over another plugin's party, leader first. That plugin tells its own players."""
        party = self._parties.of(members[0].id)
        roster = {member.id: member.name for member in members}
        if party and party.leader == members[0].id and party.members == roster:
            return
        if party or len(members) > 1:
            former = list(party.members) if party and party.leader == members[0].id else []
            for member in members:
                self._unqueue(member)
            for each in [*former, *roster]:
                self._parties.remove(each)
            self._parties.form(roster)

    def recall(self, player: Player, roster: dict[str, str]) -> None:
        """Forms the party of a memo again, unless someone in it has moved on since."""
        others = [each for each in roster if each != player.id]
        if player.id not in roster or any(map(self._parties.of, roster)):
            return
        if not self._world.online(others):
            self._parties.form(roster)
            for member in others:
                self.await_return(member)

    def await_return(self, member: str) -> None:
        def drop_if_absent() -> None:
            if member not in self._world.players:
                self.remove(member)

        if self._parties.of(member):
            self._world.timers.at(self._world.now + _ABSENCE_SECONDS, drop_if_absent)

    def _cannot_add(self, host: Player, guest: Player) -> str | None:
        if host is guest:
            return "party.not-yourself"
        if self._parties.leader_of(host.id) != host.id:
            return "party.not-leader"
        if self._parties.of(guest.id):
            return "party.already-in-one"
        if self._parties.size_of(host.id) >= self._world.config.party.max_size:
            return "party.full"
        return None

    def _unqueue(self, player: Player) -> None:
        self._entrance.release_held(player)
        if self._entrance.leave_all(player):
            self._entrance.tell_all(player, "party.changed")

    def _uninvite(self, host: str, guest: str) -> None:
        for index, one, other in ((self._sent, host, guest), (self._received, guest, host)):
            index[one].pop(other).cancel()
            if not index[one]:
                del index[one]
