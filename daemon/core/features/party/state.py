"""The table of who is in which party.

Members are kept by UUID, so a party outlasts a change of server and a server's reconnect.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct

from daemon.core.model.player import Player
from daemon.core.state.bus import Bus
from daemon.core.state.players import Players


@dataclass(slots=True, eq=False)
class Party:
    members: dict[str, str]
    """The names by UUID. The first is the leader."""

    @property
    def leader(self) -> str:
        return next(iter(self.members))


class PartyChanged(Struct):
    """The party of these players, or this player who had none, has gained or lost a member."""

    former: tuple[str, ...]
    """The UUIDs from before the change, with the leader first."""


class Parties:
    def __init__(self, events: Bus, players: Players) -> None:
        self._events, self._players = events, players
        self._of: dict[str, Party] = {}
        self.of = self._of.get

    def leader_of(self, player: str) -> str:
        """A player without a party leads themselves."""
        party = self._of.get(player)
        return party.leader if party else player

    def size_of(self, player: str) -> int:
        party = self._of.get(player)
        return len(party.members) if party else 1

    def present(self, player: Player) -> list[Player]:
        """The online members of the player's party with the leader first, or just the player."""
        party = self._of.get(player.id)
        return self._players.online(party.members) if party else [player]

    def awaited(self, leader: Player) -> list[str]:
        """The names of the members who could not enter a queue just now."""
        party = self._of.get(leader.id)
        members = party.members if party else {leader.id: leader.name}
        ready = {each.id for each in self._players.online(members) if each.is_ready}
        return [name for member, name in members.items() if member not in ready]

    def form(self, members: Mapping[str, str]) -> None:
        """Makes a party of players who are in none."""
        if len(members) > 1:
            party = Party(dict(members))
            self._of |= dict.fromkeys(members, party)
            self._touch(party)

    def add(self, leader: Player, newcomer: Player) -> None:
        party = self._of.get(leader.id)
        members = party.members if party else {leader.id: leader.name}
        self.announce_change(leader.id)
        self.announce_change(newcomer.id)
        self.form(members | {newcomer.id: newcomer.name})

    def remove(self, player: str) -> None:
        """The next in line takes over from a leader. A party of one is no party."""
        if party := self._of.get(player):
            self.announce_change(player)
            del self._of[player]
            self._touch(party)
            del party.members[player]
            if len(party.members) == 1:
                del self._of[party.leader]

    def announce_change(self, player: str) -> None:
        party = self._of.get(player)
        self._events.emit(PartyChanged(tuple(party.members) if party else (player,)))

    def _touch(self, party: Party) -> None:
        for member in self._players.online(party.members):
            self._players.touch(member)
