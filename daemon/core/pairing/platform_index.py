"""One platform's tickets in a priority-score kit, and which of them have reason to search."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sortedcontainers import SortedList

from daemon.config import Kit
from daemon.core.model.player import Ticket
from daemon.core.pairing.kdtree import KDTree, Label, TreeEntry
from daemon.core.pairing.lineup import CROWD, most_seated


class PlatformIndex:
    """The tickets that are in no proposal. Each entry's label is its leader's household."""

    def __init__(self, kit: Kit) -> None:
        self.tree: KDTree[Ticket] = KDTree()
        self.arrivals: dict[int, TreeEntry[Ticket]] = {}
        self.entries: dict[int, TreeEntry[Ticket]] = {}
        self.due: dict[int, TreeEntry[Ticket]] = {}
        """The entries whose search may end differently than it last did."""
        self.joined: SortedList[float] = SortedList()
        """Each ticket's time of joining, kept only if a long wait allows a smaller match."""
        self._keeps_join_times = kit.priority_score.min_players is not None
        self._team_size = kit.team_size
        self._players_by_household: Counter[Label] = Counter()
        """Parties count under None, as their members may face each other."""

    def admit_arrivals(self) -> Iterator[None]:
        arrivals, self.arrivals = self.arrivals, {}
        for entry in arrivals.values() if self.tree.watched else ():
            self._wake_watchers(entry)
        solo = [entry.label for entry in arrivals.values() if len(entry.item.members) == 1]
        self._players_by_household.update(solo)
        if in_parties := sum([len(entry.item.members) for entry in arrivals.values()]) - len(solo):
            self._players_by_household[None] += in_parties
        yield
        yield from self.tree.insert_in_steps(arrivals.values())
        self.entries |= arrivals
        self.due |= arrivals
        if self._keeps_join_times:
            self.joined.update([entry.item.since for entry in arrivals.values()])

    def take_out(self, ticket: Ticket) -> Sequence[TreeEntry[Ticket]]:
        """Removes a ticket, and returns the entries that must search again because of that."""
        entry = self.entries.pop(ticket.sequence)
        self.due.pop(entry.order, None)
        self.tree.remove(entry)
        size = len(ticket.members)
        address = entry.label if size == 1 else None
        if left := self._players_by_household.pop(address) - size:
            self._players_by_household[address] = left
        if self._keeps_join_times:
            self.joined.remove(ticket.since)
        return self._wake_watchers(entry) if self.tree.watched else ()

    def could_seat(self, players: int) -> bool:
        """False when too few wait, or too many of them share an address, for anyone to search."""
        households = self._players_by_household
        return len(households) >= players or most_seated(households, self._team_size) >= players

    def in_crowd(self, entry: TreeEntry[Ticket]) -> bool:
        return entry.label is not None and self._players_by_household[entry.label] > CROWD

    def _wake_watchers(self, entry: TreeEntry[Ticket]) -> list[TreeEntry[Ticket]]:
        # Someone on their own address can only be a team-mate, and a crowd has enough of those.
        spare = entry.label if self._team_size == 1 or self.in_crowd(entry) else None
        alerted = self.tree.alert(entry.point, spare)
        woken = {other.order: other for other in alerted if other.order not in self.due}
        self.due |= woken
        return list(woken.values())
