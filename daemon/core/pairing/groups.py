"""`mode: groups`: each server has open groups by skill level, which play when full or old."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Set
from heapq import merge
from itertools import count, islice
from math import inf

from daemon.config import Kit
from daemon.core.model.player import Ticket
from daemon.core.pairing.kdtree import KDTree, TreeEntry
from daemon.core.pairing.lineup import Lineup, household_of, most_skips
from daemon.core.pairing.pool import (
    LONG_WAIT_SECONDS,
    ChooseServer,
    Pool,
    Proposal,
    Reach,
    Wait,
    refusal_wait,
)
from daemon.core.pairing.wakes import Wakes

_STEPS_PER_STEP = 100
Shelf = tuple[str, int]
"""A shelf is the list of open groups of one server and one skill level."""


class _Group:
    __slots__ = ("entry", "lineup", "number", "shelf", "since", "tickets")

    def __init__(self, number: int, shelf: Shelf, since: float) -> None:
        self.number = number
        self.shelf = shelf
        self.since = since
        self.tickets: list[Ticket] = []
        self.lineup: Lineup | None = None
        """The lineup of `tickets`. It is None from a departure until it is built again."""
        self.entry: TreeEntry[_Group] | None = None
        """The group's entry in its shelf's tree. It has one only while it is open."""


class _ClosedTo:
    """Tells the tree which groups to skip: those that are closed to any of these households.

    A group's label in the tree is the set of households that it is closed to.
    """

    def __init__(self, households: Set[int | None]) -> None:
        self._households = households

    def __contains__(self, label: object) -> bool:
        return isinstance(label, frozenset) and not label.isdisjoint(self._households)


def _mean(tickets: list[Ticket]) -> float:
    total = sum([ticket.rating * len(ticket.members) for ticket in tickets])
    return total / sum([len(ticket.members) for ticket in tickets])


class GroupPool(Pool):
    def __init__(self, kit: Kit, choose_server: ChooseServer) -> None:
        super().__init__(kit, choose_server)
        self._rules = kit.groups
        self._fewest = min(kit.groups.min_players, kit.players)
        self._numbers = count()
        self._arrivals: dict[int, Ticket] = {}
        self._group_of: dict[int, _Group] = {}
        self._groups: dict[int, _Group] = {}
        self._shelves: dict[Shelf, KDTree[_Group]] = {}
        self._due: dict[int, _Group] = {}
        """The groups to look at in this tick, because they changed or their alarm rang."""
        self._stuck: dict[int, set[int | None]] = {}
        """Old groups that are too small and found no other, with the households they rule out."""
        self._wakes = Wakes()

    def add(self, ticket: Ticket) -> None:
        self._arrivals[ticket.sequence] = ticket

    def remove(self, ticket: Ticket) -> None:
        if self._arrivals.pop(ticket.sequence, None):
            return
        group = self._group_of.pop(ticket.sequence)
        group.tickets.remove(ticket)
        group.lineup = None
        if not group.tickets:
            self._disband(group)
        elif group.entry:
            self._due[group.number] = group

    def propose(self, now: float) -> Iterator[Proposal | None]:
        for number in self._wakes.due(now):
            self._due[number] = self._groups[number]
        if self._due or self._arrivals:
            for step, proposal in enumerate(self._advance(now), 1):
                if proposal or step % _STEPS_PER_STEP == 0:
                    yield proposal

    def decline(self, proposal: Proposal) -> None:
        for ticket in proposal.tickets:
            if group := self._group_of.get(ticket.sequence):
                self._due[group.number] = group

    def reach(self, ticket: Ticket, now: float) -> Reach:
        """The bounds of the ticket's skill level, stretched to hold its own rating."""
        bounds, level = self._rules.skill_levels, self._level(ticket)
        high = bounds[level + 1] - 1 if level + 1 < len(bounds) else bounds[level]
        return Reach(min(bounds[level], ticket.rating), max(high, ticket.rating))

    def explain(self, ticket: Ticket, now: float) -> Wait:
        group = self._group_of.get(ticket.sequence)
        if group:
            lineup, since = self._lined_up(group.tickets, now), group.since
        elif found := self._place_for(ticket, self.choose_server(ticket.members) or "", now):
            lineup, since = found[1], found[0].since
        else:
            lineup, since = self._lined_up([ticket], now), ticket.since
        if lineup.full:
            return Wait("ready")
        if not self._enough(lineup):
            found = self._nearest_fit(lineup.tickets, self._shelves.values(), now, group)
            if found is None:
                return self._why_no_other(lineup, group, now)
            other, lineup = found
            if not self._enough(lineup):
                return Wait("need-players", needed=max(1, self._fewest - lineup.size))
            if not self._enough(self._lineup(other, now)):
                since = min(since, other.since)
        seconds = since + self._rules.max_wait_seconds - now
        if seconds <= 0:
            return Wait("ready")
        return Wait("need-players", None, seconds, max(1, self.kit.players - lineup.size))

    def tickets(self) -> Iterator[Ticket]:
        yield from self._arrivals.values()
        for group in self._groups.values():
            yield from group.tickets

    def _advance(self, now: float) -> Iterator[Proposal | None]:
        """Seats arrivals and merges small groups before any group plays, so that none is missed."""
        for group in list(self._due.values()):
            self._refresh(group, now)
        newcomers = list(islice(self._arrivals.values(), most_skips(self.kit)))
        for number in sorted(self._arrivals):
            server = self.choose_server(self._arrivals[number].members)
            if server is None:
                break
            self._admit(self._arrivals.pop(number), server, now)
            yield None
        self._wake_stuck_groups()
        for group in list(self._due.values()):
            if group.tickets and group.since + LONG_WAIT_SECONDS <= now:
                self._take_newcomers(group, newcomers, now)
        for group in sorted(self._due.values(), key=lambda group: (group.since, group.number)):
            if group.tickets and self._old(group, now):
                self._merge_while_small(group, now)
                yield None
        due, self._due = self._due, {}
        for group in due.values():
            yield self._play_or_wait(group, now)

    def _admit(self, ticket: Ticket, server: str, now: float) -> None:
        group, lineup = self._place_for(ticket, server, now) or (None, None)
        if group is None:
            group = _Group(next(self._numbers), (server, self._level(ticket)), ticket.since)
            self._groups[group.number] = group
        self._set_members(group, lineup or self._lined_up([ticket], now))

    def _take_newcomers(self, group: _Group, newcomers: list[Ticket], now: float) -> None:
        """Completes a long-waiting group from newcomers, who could otherwise always pass it by."""
        lineup, taken = self._lineup(group, now).copy(), []
        for ticket in newcomers:
            own = self._group_of.get(ticket.sequence)
            is_passing = (
                own and own is not group and own.since + LONG_WAIT_SECONDS > now and not own.entry
            )
            if is_passing and not self._enough(lineup) and lineup.add(ticket, now):
                taken.append(ticket)
        if taken and self._enough(lineup):
            for ticket in taken:
                own = self._group_of[ticket.sequence]
                self.remove(ticket)
                if own.tickets:
                    self._refresh(own, now)
            self._set_members(group, lineup)

    def _place_for(self, ticket: Ticket, server: str, now: float) -> tuple[_Group, Lineup] | None:
        shelf = self._shelves.get((server, self._level(ticket)))
        return self._nearest_fit([ticket], [shelf], now) if shelf else None

    def _merge_while_small(self, group: _Group, now: float) -> None:
        while not self._enough(lineup := self._lineup(group, now)):
            found = self._nearest_fit(lineup.tickets, self._shelves.values(), now, group)
            if found is None:
                return
            other, merged = found
            self._disband(group)
            self._take_off_shelf(other)
            players = [player for ticket in merged.tickets for player in ticket.members]
            other.shelf = (self.choose_server(players) or other.shelf[0], other.shelf[1])
            other.since = min(other.since, group.since)
            self._set_members(other, merged)
            group = other

    def _play_or_wait(self, group: _Group, now: float) -> Proposal | None:
        lineup = self._lineup(group, now)
        if lineup.full or (self._old(group, now) and self._enough(lineup)):
            self._take_off_shelf(group)
            self._wakes.cancel(group.number)
            return Proposal(tuple(group.tickets), lineup.sides(), server=group.shelf[0])
        if self._old(group, now):
            self._stuck[group.number] = lineup.closed
            self._wakes.set(group.number, self._next_rematch(group, now))
        else:
            self._wakes.set(group.number, group.since + self._rules.max_wait_seconds)
        return None

    def _nearest_fit(
        self,
        tickets: list[Ticket],
        shelves: Iterable[KDTree[_Group]],
        now: float,
        own: _Group | None = None,
    ) -> tuple[_Group, Lineup] | None:
        """Finds the closest open group that can take these tickets, and its lineup with them."""
        for group in self._nearest(tickets, shelves, self._households(tickets)):
            if group is not own:
                lineup = self._lineup(group, now).copy()
                if all(lineup.add(ticket, now) for ticket in tickets):
                    return group, lineup
        return None

    def _nearest(
        self, tickets: list[Ticket], shelves: Iterable[KDTree[_Group]], households: Set[int | None]
    ) -> Iterator[_Group]:
        closed = _ClosedTo(households)
        found = merge(*(shelf.nearest((_mean(tickets),), inf, closed) for shelf in shelves))
        return (group for _, _, group in islice(found, most_skips(self.kit)))

    def _wake_stuck_groups(self) -> None:
        """Lets stuck groups search again, since a group that changed may now complete them."""
        if self._stuck and self._due:
            news = {
                household_of(self.guard, group.tickets[0].members[0])
                for group in self._due.values()
            }
            for number in [number for number, closed in self._stuck.items() if not news <= closed]:
                del self._stuck[number]
                self._due[number] = self._groups[number]

    def _next_rematch(self, group: _Group, now: float) -> float:
        """When one of its players may next meet a recent opponent again."""
        pause = self.kit.elo.anti_boost.recent_opponent_seconds
        profiles = [player.profile for ticket in group.tickets for player in ticket.members]
        ends = (
            end + pause for profile in profiles if profile for end in profile.opponents.values()
        )
        soonest = min((end for end in ends if end > now), default=inf)
        # The limit on their pings widens in steps.
        is_widening = self.kit.max_ping_difference is not None
        step = self.kit.elo.matchmaking_expand_interval_seconds if is_widening else inf
        return min(soonest, now + step)

    def _why_no_other(self, lineup: Lineup, own: _Group | None, now: float) -> Wait:
        refusals = []
        for group in self._nearest(lineup.tickets, self._shelves.values(), set()):
            trial = lineup.copy()
            if group is not own and not all(trial.add(ticket, now) for ticket in group.tickets):
                refusals += [trial.refusal] if trial.refusal else []
        if refusals and not lineup.has_opponents:
            return refusal_wait(*min(refusals, key=lambda refusal: refusal[0]), now)
        if len(lineup.tickets) == 1:
            return Wait("alone")
        return Wait("need-players", needed=max(1, self._fewest - lineup.size))

    def _refresh(self, group: _Group, now: float) -> None:
        """Rebuilds the group's lineup. A ticket that it now refuses looks for another group."""
        lineup = self._lined_up(group.tickets, now)
        for ticket in group.tickets:
            if ticket not in lineup.tickets:
                del self._group_of[ticket.sequence]
                self.add(ticket)
        self._set_members(group, lineup)

    def _set_members(self, group: _Group, lineup: Lineup) -> None:
        self._take_off_shelf(group)
        group.tickets, group.lineup = lineup.tickets[:], lineup
        for ticket in group.tickets:
            self._group_of[ticket.sequence] = group
        self._due[group.number] = group
        self._stuck.pop(group.number, None)
        if not lineup.full:
            label = frozenset(lineup.closed)
            group.entry = TreeEntry(group, (_mean(group.tickets),), group.number, label)
            self._shelves.setdefault(group.shelf, KDTree()).insert(group.entry)

    def _take_off_shelf(self, group: _Group) -> None:
        if group.entry:
            shelf = self._shelves[group.shelf]
            shelf.remove(group.entry)
            group.entry = None
            if not shelf:
                del self._shelves[group.shelf]

    def _disband(self, group: _Group) -> None:
        self._take_off_shelf(group)
        group.tickets = []
        del self._groups[group.number]
        self._due.pop(group.number, None)
        self._stuck.pop(group.number, None)
        self._wakes.cancel(group.number)

    def _lineup(self, group: _Group, now: float) -> Lineup:
        if group.lineup is None or group.lineup.changes_at <= now:
            group.lineup = self._lined_up(group.tickets, now)
        return group.lineup

    def _lined_up(self, tickets: list[Ticket], now: float) -> Lineup:
        lineup = Lineup(self.kit, self.guard)
        for ticket in tickets:
            lineup.add(ticket, now)
        return lineup

    def _households(self, tickets: list[Ticket]) -> set[int | None]:
        return {
            household_of(self.guard, player) for ticket in tickets for player in ticket.members
        } - {None}

    def _level(self, ticket: Ticket) -> int:
        return max(0, bisect_right(self._rules.skill_levels, ticket.rating) - 1)

    def _old(self, group: _Group, now: float) -> bool:
        return group.since + self._rules.max_wait_seconds <= now

    def _enough(self, lineup: Lineup) -> bool:
        return lineup.size >= self._fewest and lineup.has_opponents
