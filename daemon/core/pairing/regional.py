"""Keeps regions apart in any mode, until players have waited long enough to cross.

Each region has a pool of its own, so its players meet however the ratings of others interleave.
A ticket that has waited `regions.cross-seconds` also enters the crossing pool, which all regions
share. A ticket with no region is in every pool. While no region is reported there is one pool, and
every call goes straight to it.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field

from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.model.player import Ticket
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.pool import ChooseServer, Pool, Proposal, Reach, Wait, most_hopeful
from daemon.core.pairing.wakes import Wakes

_TICKETS_PER_STEP = 500


@dataclass(slots=True, eq=False)
class _Branch:
    """One pool, which holds copies of tickets, since a mode may keep links in them."""

    pool: Pool
    copies: dict[Ticket, Ticket] = field(default_factory=dict)
    originals: dict[Ticket, Ticket] = field(default_factory=dict)

    def add(self, ticket: Ticket) -> None:
        twin = self.copies[ticket] = _copy_of(ticket)
        self.originals[twin] = ticket
        self.pool.add(twin)

    def discard(self, ticket: Ticket) -> None:
        if twin := self.copies.pop(ticket, None):
            del self.originals[twin]
            self.pool.remove(twin)

    def explain(self, ticket: Ticket, now: float) -> Wait:
        wait = self.pool.explain(self.copies.get(ticket) or _copy_of(ticket), now)
        return wait._replace(other=self.originals.get(wait.other)) if wait.other else wait


def _copy_of(ticket: Ticket) -> Ticket:
    twin = copy(ticket)
    twin.below = twin.above = None
    return twin


def _region_of(ticket: Ticket) -> str | None:
    """A party is in its leader's region."""
    return ticket.members[0].region.name


class RegionalPool(Pool):
    def __init__(self, kit: Kit, choose_server: ChooseServer, new_pool: Callable[[], Pool]) -> None:
        super().__init__(kit, choose_server)
        self._new_pool = new_pool
        self._cross_seconds = kit.regions.cross_seconds
        self._anywhere = new_pool()
        """Holds the tickets that have no region. It proposes only until a region appears."""
        self.favours_long_waits = self._anywhere.favours_long_waits
        self._regions: dict[str, _Branch] = {}
        self._crossing = _Branch(new_pool())
        self._placed: dict[int, Ticket] = {}
        """Each ticket that has a region, by sequence."""
        self._crossings = Wakes()
        self._offers: dict[Proposal, tuple[Pool, Proposal]] = {}
        """Each proposal of this tick that a branch made, with its pool and its form there."""
        self._offered_at = 0.0

    def add(self, ticket: Ticket) -> None:
        region = _region_of(ticket)
        if region is None:
            self._anywhere.add(ticket)
            for branch in self._regions.values():
                branch.add(ticket)
            if self._regions:
                self._crossing.add(ticket)
            return
        if region not in self._regions:
            self._open(region)
        self._regions[region].add(ticket)
        self._placed[ticket.sequence] = ticket
        self._crossings.set(ticket.sequence, ticket.since + self._cross_seconds)

    def remove(self, ticket: Ticket) -> None:
        if self._placed.pop(ticket.sequence, None) is None:
            self._anywhere.remove(ticket)
        if self._regions:
            self._crossings.cancel(ticket.sequence)
            for branch in self._branches():
                branch.discard(ticket)

    def propose(self, now: float) -> Iterator[Proposal | None]:
        return self._propose_by_region(now) if self._regions else self._anywhere.propose(now)

    def decline(self, proposal: Proposal) -> None:
        pool, own_form = self._offers.pop(proposal, (self._anywhere, proposal))
        pool.decline(own_form)

    def reach(self, ticket: Ticket, now: float) -> Reach:
        """The widest of its reaches, which differ only where the radius follows the traffic."""
        if not self._regions:
            return self._anywhere.reach(ticket, now)
        reaches = [
            branch.pool.reach(branch.copies[ticket], now)
            for branch in self._branches()
            if ticket in branch.copies
        ]
        if not reaches:
            return self._anywhere.reach(ticket, now)
        lows, highs, untils = zip(*reaches, strict=True)
        crosses_at = self._crosses_at(ticket)
        return Reach(min(lows), max(highs), min(*untils, crosses_at if crosses_at > now else NEVER))

    def explain(self, ticket: Ticket, now: float) -> Wait:
        region = _region_of(ticket)
        if not self._regions:
            return self._anywhere.explain(ticket, now)
        if region is None:
            return most_hopeful(branch.explain(ticket, now) for branch in self._branches())
        home = self._regions.get(region)
        waits = [home.explain(ticket, now) if home else self._anywhere.explain(ticket, now)]
        abroad = (branch for branch in self._regions.values() if branch is not home)
        if others := [other for branch in abroad if (other := self._first_local(branch))]:
            other = min(others, key=self._crosses_at)
            seconds = max(self._crosses_at(ticket), self._crosses_at(other)) - now
            if seconds > 0:
                waits.append(Wait("region", other, seconds))
            else:
                waits.append(self._crossing.explain(ticket, now))
        timed = [wait for wait in waits if wait.reason == "ready" or wait.seconds is not None]
        return min(timed, key=lambda wait: wait.seconds or 0) if timed else most_hopeful(waits)

    def tickets(self) -> Iterator[Ticket]:
        yield from self._anywhere.tickets()
        yield from self._placed.values()

    def _propose_by_region(self, now: float) -> Iterator[Proposal | None]:
        if now != self._offered_at:
            self._offers, self._offered_at = {}, now
        if len(self._regions) > 1:
            for done, sequence in enumerate(self._crossings.due(now), 1):
                self._crossing.add(self._placed[sequence])
                if done % _TICKETS_PER_STEP == 0:
                    yield None
        for branch in self._branches():
            for found in branch.pool.propose(now):
                yield self._offer(branch, found) if found else None

    def _offer(self, branch: _Branch, found: Proposal) -> Proposal:
        tickets = tuple([branch.originals[twin] for twin in found.tickets])
        regions = {_region_of(ticket) for ticket in tickets} - {None}
        offer = replace(found, tickets=tickets, crosses_regions=len(regions) > 1)
        self._offers[offer] = branch.pool, found
        return offer

    def _open(self, region: str) -> None:
        branch = _Branch(self._new_pool())
        for ticket in list(self._anywhere.tickets()):
            branch.add(ticket)
            if not self._regions:
                self._crossing.add(ticket)
        self._regions[region] = branch

    def _branches(self) -> list[_Branch]:
        return [*self._regions.values(), self._crossing]

    def _crosses_at(self, ticket: Ticket) -> float:
        return ticket.since + self._cross_seconds

    def _first_local(self, branch: _Branch) -> Ticket | None:
        """The earliest of a region's own tickets to come."""
        return next((ticket for ticket in branch.copies if ticket.sequence in self._placed), None)
