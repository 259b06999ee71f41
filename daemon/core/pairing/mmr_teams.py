"""`mode: mmr` with more than two players: the tickets that span the least rating, closest first.

A match that has become possible contains a ticket that just arrived, or one whose alarm rang.
So only those search, each among its neighbours, and a tick costs what changed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from sortedcontainers import SortedList

from daemon.config import Kit
from daemon.core.model.player import POINT, Ticket, points
from daemon.core.pairing.lineup import CROWD, Lineup, household_of, most_seated
from daemon.core.pairing.lineup_search import LineupSearch
from daemon.core.pairing.pool import (
    LONG_WAIT_SECONDS,
    ChooseServer,
    Pool,
    Proposal,
    Reach,
    Wait,
    refusal_wait,
)
from daemon.core.pairing.radius import Radius
from daemon.core.pairing.wakes import Wakes

_SPARE_NEIGHBOURS = 4
"""A search sees enough neighbours to fill the match and this many more, each way in each row."""
_SEATS_PER_STEP = 100
"""The work between two pauses is counted in seats, since a bigger match takes longer to find."""
_KEY = attrgetter("key")


class _Row(NamedTuple):
    """Names one sorted list. There are several, so that parties or a crowd cannot hide others."""

    size: int
    crowd: int | None
    """The household, for tickets that came when it was a crowd already."""


class TeamPool(Pool):
    def __init__(self, kit: Kit, choose_server: ChooseServer) -> None:
        super().__init__(kit, choose_server)
        self._radius = Radius(kit)
        self._spare = _SPARE_NEIGHBOURS + kit.elo.matchmaking_look_past
        self._tickets: dict[int, Ticket] = {}
        """This and the other tables of tickets are keyed by `Ticket.key`."""
        self._households: dict[int, int | None] = {}
        self._tickets_at: Counter[int | None] = Counter()
        self._rows: dict[_Row, SortedList[int]] = {}
        self._row_of: dict[int, _Row] = {}
        self._due: dict[int, Ticket] = {}
        self._fresh: set[int] = set()
        """The tickets that were due when `propose` began. They wake long-waiting neighbours."""
        self._offers: dict[int, Proposal] = {}
        """What each ticket's search found, until that is claimed or declined."""
        self._wakes = Wakes()

    def add(self, ticket: Ticket) -> None:
        key = ticket.key
        self._tickets[key] = self._due[key] = ticket
        address = self._households[key] = household_of(self.guard, ticket.members[0])
        self._tickets_at[address] += 1
        row = _Row(len(ticket.members), address if self._tickets_at[address] > CROWD else None)
        self._row_of[key] = row
        self._rows.setdefault(row, SortedList()).add(key)
        self._radius.add(ticket)

    def remove(self, ticket: Ticket) -> None:
        key = ticket.key
        del self._tickets[key]
        self._radius.remove(ticket)
        self._due.pop(key, None)
        self._offers.pop(key, None)
        self._wakes.cancel(key)
        address = self._households.pop(key)
        if left := self._tickets_at.pop(address) - 1:
            self._tickets_at[address] = left
        name = self._row_of.pop(key)
        row = self._rows[name]
        index = row.index(key)
        del row[index]
        if not row:
            del self._rows[name]
        # Those beside the gap now see one place further.
        for neighbour in row[max(0, index - 1) : index + 1]:
            self._due[neighbour] = self._tickets[neighbour]

    def propose(self, now: float) -> Iterator[Proposal | None]:
        yield from self._radius.fix_starts(now)
        for key in self._wakes.due(now):
            self._due[key] = self._tickets[key]
        self._fresh = set(self._due)
        while self._due:
            due, self._due = self._due, {}
            for count, (key, ticket) in enumerate(due.items(), 1):
                if key not in self._offers and (proposal := self._offer(ticket, now)):
                    yield proposal
                if count % max(1, _SEATS_PER_STEP // self.kit.players) == 0:
                    yield None
            self._fresh = set()

    def decline(self, proposal: Proposal) -> None:
        for ticket in proposal.tickets:
            if self._offers.get(ticket.key) is proposal:
                del self._offers[ticket.key]
                self._due[ticket.key] = ticket

    def reach(self, ticket: Ticket, now: float) -> Reach:
        return self._radius.reach(ticket, now)

    def explain(self, ticket: Ticket, now: float) -> Wait:
        neighbours = self._neighbours(ticket)
        search = LineupSearch(self, self._radius, ticket, neighbours, now)
        if search.best:
            far = max(search.best.tickets[1:], key=lambda other: abs(other.rating - ticket.rating))
            if search.legal_at <= now:
                return Wait("ready", far)
            return Wait("hold" if search.held else "gap", far, search.legal_at - now)
        lineup = Lineup(self.kit, self.guard)
        neighbours.sort(key=lambda other: (other is not ticket, abs(other.rating - ticket.rating)))
        for other in neighbours:
            lineup.add(other, now)
        if lineup.full:
            return Wait("out-of-range", lineup.tickets[-1])
        enough_wait = sum([len(other.members) for other in neighbours]) >= self.kit.players
        if lineup.refusal and enough_wait:
            return refusal_wait(*lineup.refusal, now)
        if len(neighbours) == 1:
            return Wait("alone")
        return Wait("need-players", needed=self.kit.players - lineup.size)

    def tickets(self) -> Iterator[Ticket]:
        return (self._tickets[key] for row in self._rows.values() for key in row)

    def _offer(self, ticket: Ticket, now: float) -> Proposal | None:
        """The ticket's closest match, unless there is none yet or it is proposed already."""
        neighbours = self._neighbours(ticket)
        if not self._could_fill(neighbours):
            return None
        if ticket.key in self._fresh:
            # Its closest match may leave out one who has waited long, so they search too.
            overdue = (it for it in neighbours if it.since + LONG_WAIT_SECONDS <= now)
            self._due |= {it.key: it for it in overdue if it.key not in self._fresh}
        search = LineupSearch(self, self._radius, ticket, neighbours, now)
        if search.best is None or search.legal_at > now:
            self._wakes.set(ticket.key, min(search.legal_at, search.changes_at))
            return None
        tickets = tuple(sorted(search.best.tickets, key=_KEY))
        for other in tickets:
            if (offer := self._offers.get(other.key)) and offer.tickets == tickets:
                self._offers[ticket.key] = offer
                return None
        gap = (points(tickets[-1].rating) - points(tickets[0].rating)) / POINT
        offer = self._offers[ticket.key] = Proposal(tickets, search.best.sides(), gap)
        return offer

    def _neighbours(self, ticket: Ticket) -> list[Ticket]:
        """The ticket and the nearest in each row, in rating order."""
        own, seats = ticket.key, self.kit.players - len(ticket.members)
        keys: list[int] = []
        for reverse, low, high in ((True, None, own), (False, own, None)):
            crowds = []
            for (size, crowd), row in self._rows.items():
                outwards = row.irange(low, high, inclusive=(False, False), reverse=reverse)
                if crowd is None:
                    keys += islice(outwards, seats // size + self._spare)
                else:
                    crowds.append(islice(outwards, self.kit.team_size))
            if crowds:
                keys += islice(merge(*crowds, reverse=reverse), seats + self._spare)
        return [ticket if key == own else self._tickets[key] for key in sorted([own, *keys])]

    def _could_fill(self, tickets: list[Ticket]) -> bool:
        players_by_household: Counter[Hashable] = Counter()
        for ticket in tickets:
            players_by_household[self._households[ticket.key]] += len(ticket.members)
        return most_seated(players_by_household, self.kit.team_size) >= self.kit.players
