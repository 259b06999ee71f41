"""`mode: priority-score`: from the lowest score up, each ticket takes the nearest in its range.

A search that failed is repeated only when its range widens, a refusal runs out, or somebody
comes or goes within that range.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice
from math import inf
from operator import attrgetter, itemgetter

from daemon.config import Kit
from daemon.core.model.player import Ticket
from daemon.core.model.steps import finish
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.kdtree import Point, TreeEntry
from daemon.core.pairing.lineup import Lineup, household_of, most_skips
from daemon.core.pairing.platform_index import PlatformIndex
from daemon.core.pairing.pool import (
    LONG_WAIT_SECONDS,
    ChooseServer,
    Pool,
    Proposal,
    Reach,
    Wait,
    refusal_wait,
)
from daemon.core.pairing.score import Widening, position
from daemon.core.pairing.wakes import Wakes

_SEARCHES_PER_STEP = 100


def _turn(now: float, entry: TreeEntry[Ticket]) -> tuple[float, float, int]:
    """The order of searches: the longest overdue, then the lowest score. The first sorts last."""
    waited = now - entry.item.since
    return waited if waited >= LONG_WAIT_SECONDS else 0.0, -entry.point[0], -entry.order


def _is_solo_without_rematches(ticket: Ticket) -> bool:
    profile = ticket.members[0].profile
    return len(ticket.members) == 1 and not (profile and profile.opponents)


class PriorityPool(Pool):
    def __init__(self, kit: Kit, choose_server: ChooseServer) -> None:
        super().__init__(kit, choose_server)
        rules = kit.priority_score
        self._widening = Widening(rules)
        self._fewest = min(rules.min_players or kit.players, kit.players)
        self._smaller_match_after = (
            NEVER if self._fewest == kit.players else rules.max_wait_seconds or 0
        )
        self._most_tried = kit.players + most_skips(kit)
        self._platforms: dict[str, PlatformIndex] = defaultdict(lambda: PlatformIndex(kit))
        self._places: dict[int, PlatformIndex] = {}
        self._proposed: dict[int, Ticket] = {}
        self._wakes = Wakes()

    def add(self, ticket: Ticket) -> None:
        leader = ticket.members[0]
        platform = self._places[ticket.sequence] = self._platforms[leader.platform]
        platform.arrivals[ticket.sequence] = TreeEntry(
            ticket, position(self.kit, ticket), ticket.sequence, household_of(self.guard, leader)
        )

    def remove(self, ticket: Ticket) -> None:
        number = ticket.sequence
        platform = self._places.pop(number)
        self._wakes.cancel(number)
        if not self._proposed.pop(number, None) and not platform.arrivals.pop(number, None):
            platform.take_out(ticket)

    def propose(self, now: float) -> Iterator[Proposal | None]:
        for number in self._wakes.due(now):
            platform = self._places[number]
            if entry := platform.entries.get(number):
                platform.due[number] = entry
        for platform in self._platforms.values():
            if platform.arrivals:
                yield from platform.admit_arrivals()
            if platform.due and self._worth_searching(platform, now):
                yield from self._take_turns(platform, now)

    def decline(self, proposal: Proposal) -> None:
        for ticket in proposal.tickets:
            if self._proposed.pop(ticket.sequence, None):
                self.add(ticket)

    def reach(self, ticket: Ticket, now: float) -> Reach:
        return Reach()

    def explain(self, ticket: Ticket, now: float) -> Wait:
        platform = self._platforms[ticket.members[0].platform]
        finish(platform.admit_arrivals())
        lineup, _ = self._search(platform, ticket, position(self.kit, ticket), inf, now)
        # The one who has waited longest reaches furthest, and may take this ticket first.
        searchers = dict.fromkeys([ticket, min(lineup.tickets, key=attrgetter("since"))])
        prospects = [self._prospect(platform, searcher, ticket, now) for searcher in searchers]
        if known := [prospect for prospect in prospects if prospect]:
            return min(known, key=itemgetter(0))[1]
        return self._why_too_few(platform, ticket, lineup, now)

    def tickets(self) -> Iterator[Ticket]:
        yield from self._proposed.values()
        for platform in self._platforms.values():
            finish(platform.admit_arrivals())
            yield from (entry.item for entry in platform.tree)

    def _worth_searching(self, platform: PlatformIndex, now: float) -> bool:
        overdue = platform.joined and platform.joined[0] + self._smaller_match_after <= now
        return platform.could_seat(self._fewest if overdue else self.kit.players)

    def _take_turns(self, platform: PlatformIndex, now: float) -> Iterator[Proposal | None]:
        turn = partial(_turn, now)
        turns = sorted(platform.due.values(), key=turn)
        searches = 0
        failures: dict[Hashable, Lineup] = {}
        while turns:
            entry = turns.pop()
            if not platform.due.pop(entry.order, None):
                continue
            if lineup := self._try(platform, entry, failures, now):
                failures.clear()
                for ticket in lineup.tickets:
                    self._proposed[ticket.sequence] = ticket
                    for woken in platform.take_out(ticket):
                        insort(turns, woken, key=turn)
                yield Proposal(tuple(lineup.tickets), lineup.sides())
                if not self._worth_searching(platform, now):
                    return
            searches += 1
            if searches % _SEARCHES_PER_STEP == 0:
                yield None

    def _try(
        self,
        platform: PlatformIndex,
        entry: TreeEntry[Ticket],
        failures: dict[Hashable, Lineup],
        now: float,
    ) -> Lineup | None:
        """Returns the ticket's match. If there is none, it rests until that may change."""
        ticket = entry.item
        within = self._widening.range(ticket.since, now)
        overdue_at = self._overdue_at(ticket)
        # New players in a crowd are all alike: where one of them failed, so would the next.
        alike = platform.in_crowd(entry) and _is_solo_without_rematches(ticket)
        alike = alike and not self.guard.has_other_refusals(ticket.members[0])
        likeness = (entry.point, entry.label, within, overdue_at <= now) if alike else None
        lineup = failures.get(likeness)
        if lineup is None:
            lineup, _ = self._search(platform, ticket, entry.point, within, now)
            if lineup.full or (overdue_at <= now and self._enough(lineup)):
                return lineup
            if alike:
                failures[likeness] = lineup
        widens_at = self._widening.covers_at(within + 1, ticket.since)
        wake_at = min(widens_at, lineup.changes_at, overdue_at if overdue_at > now else NEVER)
        self._wakes.set(ticket.sequence, wake_at)
        platform.tree.watch(entry, within)
        return None

    def _search(
        self, platform: PlatformIndex, ticket: Ticket, point: Point, within: float, now: float
    ) -> tuple[Lineup, list[float]]:
        """Lines the ticket up with the nearest others that fit, and gives their distances."""
        lineup = Lineup(self.kit, self.guard)
        lineup.add(ticket, now)
        distances = [0.0]
        nearest = platform.tree.nearest(point, within, lineup.closed)
        for distance, _, other in islice(nearest, self._most_tried):
            if other is not ticket and lineup.add(other, now):
                distances.append(distance)
            if lineup.full:
                break
        return lineup, distances

    def _overdue_at(self, ticket: Ticket) -> float:
        return ticket.since + self._smaller_match_after

    def _enough(self, lineup: Lineup) -> bool:
        return lineup.size >= self._fewest and lineup.has_opponents

    def _prospect(
        self, platform: PlatformIndex, searcher: Ticket, ticket: Ticket, now: float
    ) -> tuple[float, Wait] | None:
        """When `searcher` will first find a match with `ticket` in it, if nobody else comes."""
        lineup, distances = self._search(platform, searcher, position(self.kit, searcher), inf, now)
        overdue_at = self._overdue_at(searcher)
        part = Lineup(self.kit, self.guard)
        prospect = None
        for taken, distance in zip(lineup.tickets, distances, strict=True):
            part.add(taken, now)
            if ticket not in part.tickets or not self._enough(part):
                continue
            covered_at = self._widening.covers_at(distance, searcher.since)
            at = covered_at if part.full else max(covered_at, overdue_at)
            if prospect and at > prospect[0]:
                continue
            other = searcher if taken is ticket else taken
            if at <= now:
                prospect = at, Wait("ready", other)
            elif at == NEVER:
                prospect = at, Wait("out-of-range", other)
            elif at == covered_at:
                prospect = at, Wait("gap", other, at - now)
            else:
                prospect = at, Wait("need-players", None, at - now, self.kit.players - part.size)
        return prospect

    def _why_too_few(
        self, platform: PlatformIndex, ticket: Ticket, lineup: Lineup, now: float
    ) -> Wait:
        point = position(self.kit, ticket)
        # The search passed over whole households unseen, so the nearest of them is asked now.
        for _, _, other in islice(platform.tree.nearest(point, inf), self._most_tried):
            if other not in lineup.tickets:
                lineup.add(other, now)
        if lineup.refusal and not lineup.has_opponents:
            return refusal_wait(*lineup.refusal, now)
        if len(lineup.tickets) == 1:
            return Wait("alone")
        return Wait("need-players", needed=max(1, self._fewest - lineup.size))
