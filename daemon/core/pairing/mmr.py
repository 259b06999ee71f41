"""`mode: mmr`, one against one: neighbours in rating order, closest first.

A pair is looked at when it becomes adjacent, and again only at the moment when it can first be
legal. So a tick costs what changed, however many wait. The SortedList finds a newcomer's place;
from then on each ticket links to its neighbours, which saves a search for each of them.

Pairs are looked at closest first, and only up to the best that is legal. In a burst, most of the
others lose a player to another match before their turn comes.
"""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import chain, pairwise
from operator import attrgetter

from sortedcontainers import SortedKeyList

from daemon.config import Kit
from daemon.core.model.player import POINT, SEQUENCE_BITS, SEQUENCE_MASK, Ticket
from daemon.core.model.steps import finish
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.pool import (
    ChooseServer,
    Pool,
    Proposal,
    Reach,
    Wait,
    WaitReason,
    most_hopeful,
    refusal_wait,
)
from daemon.core.pairing.radius import Radius
from daemon.core.pairing.wakes import Wakes

_PAIRS_PER_STEP = 250
_SORTED_PER_STEP = 5000
_HEAP_ENTRIES_PER_PAIR = 2
"""The heap keeps the entries of departed tickets until it has this many for each live pair."""
_BULK_SHARE = 4
"""Once a quarter of the list has changed, a new sort is cheaper than single insertions."""

_Step = Callable[[Ticket], Ticket | None]
_KEY: Callable[[Ticket], int] = attrgetter("key")
_BELOW: _Step = attrgetter("below")
_ABOVE: _Step = attrgetter("above")


def _gap(one: Ticket, other: Ticket) -> int:
    return abs((one.key >> SEQUENCE_BITS) - (other.key >> SEQUENCE_BITS))


def _entry(lower: Ticket, upper: Ticket) -> int:
    """Packs a pair's gap and its lower ticket's sequence into one number that sorts by gap."""
    return (upper.key | SEQUENCE_MASK) - (lower.key | SEQUENCE_MASK) | lower.key & SEQUENCE_MASK


class DuelPool(Pool):
    favours_long_waits = False

    def __init__(self, kit: Kit, choose_server: ChooseServer) -> None:
        super().__init__(kit, choose_server)
        self._radius = Radius(kit)
        self._look_past = kit.elo.matchmaking_look_past
        self._order: SortedKeyList[Ticket, int] = SortedKeyList(key=_KEY)
        self._arrivals: dict[Ticket, None] = {}
        """Tickets that have been added, and are not in `_order` yet."""
        self._departed: dict[Ticket, int] = {}
        """Tickets that have been removed, each with the key under which `_order` still has it."""
        self._due: dict[int, Ticket] = {}
        """The lower ticket of each pair that must be looked at, by its sequence."""
        self._closest: list[int] = []
        """A heap with an `_entry` for each of those pairs. If a departure has widened a gap, the
        entry is corrected when it reaches the top."""
        self._best: Proposal | None = None
        """The closest proposal that is still undecided. Wider pairs are kept back until it is."""
        self._wakes = Wakes()

    def add(self, ticket: Ticket) -> None:
        ticket.below = ticket.above = self._arrivals[ticket] = None
        self._radius.add(ticket)

    def remove(self, ticket: Ticket) -> None:
        self._radius.remove(ticket)
        if ticket in self._arrivals:
            del self._arrivals[ticket]
            return
        self._departed[ticket] = key = ticket.key
        self._due.pop(key & SEQUENCE_MASK, None)
        self._wakes.cancel(key)
        if self._best and ticket in self._best.tickets:
            self._best = None
        below, above = ticket.below, ticket.above
        ticket.below = ticket.above = None
        if below:
            below.above = above
        if above:
            above.below = below
        if not (below and above):
            if len(self._departed) == len(self._order):
                self._update_order()
        elif self._look_past or below.key & SEQUENCE_MASK not in self._due:
            self._make_due_around(below)

    def propose(self, now: float) -> Iterator[Proposal | None]:
        yield from self._radius.fix_starts(now)
        if self._arrivals:
            yield from self._update_order_in_steps()
        for key in self._wakes.due(now):
            self._make_due(next(self._order.irange_key(key)))
        closest, due, done = self._closest, self._due, 0
        while closest:
            if self._best and (closest[0] >> SEQUENCE_BITS) / POINT > self._best.gap:
                return
            entry = heappop(closest)
            if (lower := due.pop(entry & SEQUENCE_MASK, None)) and lower.above:
                if _entry(lower, lower.above) > entry:
                    self._make_due(lower)
                else:
                    yield from self._review_at(lower, lower.above, now)
            if (done := done + 1) % _PAIRS_PER_STEP == 0:
                yield None
        due.clear()  # It is empty, but would keep the room of a burst.

    def _review_at(self, lower: Ticket, upper: Ticket, now: float) -> Iterator[Proposal]:
        wake_at = NEVER
        for low, high in self._pairs(lower, upper, now):
            legal_at = self._legal_at(low, high, now)
            if legal_at <= now:
                found = Proposal((low, high), (low.members, high.members), _gap(low, high) / POINT)
                if self._best is None or found.gap < self._best.gap:
                    self._best = found
                yield found
            elif legal_at < wake_at:
                wake_at = legal_at
        self._wakes.set(lower.key, wake_at)

    def decline(self, proposal: Proposal) -> None:
        if proposal is self._best:
            self._best = None
        lower, upper = proposal.tickets
        # Had either been claimed, `remove` would have marked the new neighbours already.
        if lower.above and upper.below:
            self._make_due_around(lower)

    def reach(self, ticket: Ticket, now: float) -> Reach:
        return self._radius.reach(ticket, now)

    def explain(self, ticket: Ticket, now: float) -> Wait:
        self._update_order()
        self._find_neighbours(ticket)
        return most_hopeful(
            self._wait_for(ticket, other, now)
            for step in (_BELOW, _ABOVE)
            for other in self._reachable(ticket, step, now)
        )

    def tickets(self) -> Iterator[Ticket]:
        self._update_order()
        return iter(self._order)

    def _pairs(self, lower: Ticket, upper: Ticket, now: float) -> list[tuple[Ticket, Ticket]]:
        """The pairs to try: two neighbours and, if they are refused, those that look-past adds."""
        if not self._look_past or self.guard.refused_until(lower, upper) <= now:
            return [(lower, upper)]
        upward = [(lower, far) for far in self._reachable(lower, _ABOVE, now)]
        downward = [(far, upper) for far in self._reachable(upper, _BELOW, now)]
        return upward + downward[1:]

    def _legal_at(self, low: Ticket, high: Ticket, now: float) -> float:
        refused_until = self.guard.refused_until(low, high)
        if refused_until == NEVER:
            return NEVER
        gap = _gap(low, high)
        return max(
            refused_until,
            self._radius.covers_at(gap, (low, high)),
            self._radius.held_until(gap, min(low.since, high.since), now),
        )

    def _reachable(self, ticket: Ticket, step: _Step, now: float) -> Iterator[Ticket]:
        """Yields the ticket's neighbour on one side, then those past each refused neighbour."""
        other = step(ticket)
        for _ in range(self._look_past + 1):
            if other is None:
                return
            yield other
            if self.guard.refused_until(ticket, other) <= now:
                return
            other = step(other)

    def _wait_for(self, ticket: Ticket, other: Ticket, now: float) -> Wait:
        gap = _gap(ticket, other)
        refused_until = self.guard.refused_until(ticket, other)
        covered_at = self._radius.covers_at(gap, (ticket, other))
        if refused_until == NEVER:
            return refusal_wait(refused_until, other, now)
        if covered_at == NEVER:
            return Wait("out-of-range", other)
        obstacles: list[tuple[float, WaitReason]] = [
            (refused_until, refusal_wait(refused_until, other, now).reason),
            (covered_at, "gap"),
            (self._radius.held_until(gap, min(ticket.since, other.since), now), "hold"),
        ]
        until, reason = max(obstacles)
        return Wait(reason, other, until - now) if until > now else Wait("ready", other)

    def _make_due(self, lower: Ticket) -> None:
        closest, due = self._closest, self._due
        if len(closest) > _HEAP_ENTRIES_PER_PAIR * len(due):
            closest[:] = sorted([_entry(each, each.above) for each in due.values() if each.above])
        if lower.above:
            due[lower.key & SEQUENCE_MASK] = lower
            heappush(closest, _entry(lower, lower.above))

    def _make_due_around(self, ticket: Ticket) -> None:
        """Makes the pair above this ticket due, with the pairs that could look past it."""
        self._make_due(ticket)
        if not self._look_past:
            return
        for step in (_BELOW, _ABOVE):
            near = step(ticket)
            for _ in range(self._look_past):
                if near is None:
                    break
                self._make_due(near)
                near = step(near)

    def _update_order(self) -> None:
        finish(self._update_order_in_steps())

    def _update_order_in_steps(self) -> Iterator[None]:
        """Brings the SortedList up to date with all who came and went since it was last needed."""
        arrived, departed, order = self._arrivals, self._departed, self._order
        self._arrivals, self._departed = {}, {}
        if (len(arrived) + len(departed)) * _BULK_SHARE > len(order):
            staying = (ticket for ticket in order if ticket not in departed)
            self._order = SortedKeyList(chain(staying, arrived), key=_KEY)
            self._due, self._closest = {}, []
            for done, (below, above) in enumerate(pairwise(self._order)):
                if done % _SORTED_PER_STEP == 0:
                    yield
                below.above, above.below = above, below
                self._make_due(below)
            return
        for key in departed.values():
            del order[order.bisect_key_left(key)]
        for done, ticket in enumerate(arrived, 1):
            self._insert(ticket)
            if done % _PAIRS_PER_STEP == 0:
                yield

    def _insert(self, ticket: Ticket) -> None:
        self._find_neighbours(ticket)
        self._order.add(ticket)
        if ticket.above:
            ticket.above.below = ticket
        if ticket.below:
            ticket.below.above = ticket
            self._make_due_around(ticket.below)
        self._make_due_around(ticket)

    def _find_neighbours(self, ticket: Ticket) -> None:
        """Links a ticket that is not in the list to those that would be its neighbours."""
        above = next(self._order.irange_key(ticket.key), None)
        if above is None:
            ticket.below = self._order[-1] if self._order else None
        elif above is not ticket:
            ticket.above, ticket.below = above, above.below
