"""Finds the closest match of more than two players among a row of tickets in rating order."""

from collections.abc import Iterator
from operator import attrgetter

from daemon.core.model.player import Ticket, points
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.lineup import Lineup, household_of
from daemon.core.pairing.pool import Pool
from daemon.core.pairing.radius import Radius

_TRIES_PER_SEAT = 100
"""Bounds one search: it offers a ticket to a lineup this often for each seat of the match."""
_AGE = attrgetter("since", "sequence")


class LineupSearch:
    """The closest full lineup around one ticket that is legal now or, failing that, soonest."""

    def __init__(
        self, pool: Pool, radius: Radius, ticket: Ticket, row: list[Ticket], now: float
    ) -> None:
        self.best: Lineup | None = None
        self.legal_at = NEVER
        self.held = False
        self.changes_at = NEVER
        """The time at which the first of the refusals met so far runs out."""
        self._pool = pool
        self._now = now
        self._tries = _TRIES_PER_SEAT * pool.kit.players
        self._players = pool.kit.players
        alone = Lineup(pool.kit, pool.guard)
        alone.add(ticket, now)
        deciders = radius.deciders(ticket, row)
        for gap, low, high in self._spans(row, row.index(ticket)):
            if radius.covers_at(gap, deciders) >= self.legal_at or self._tries <= 0:
                break
            ends = [end for end in (row[low], row[high]) if end is not ticket]
            # The oldest have waited longest, and also make the radius widest.
            between = sorted([t for t in row[low + 1 : high] if t is not ticket], key=_AGE)
            lineup = alone.copy()
            if all(self._add(lineup, end) for end in ends):
                self._consider(self._fill(lineup, between), gap, radius)
            if self.legal_at <= now:
                break

    def _spans(self, row: list[Ticket], own: int) -> Iterator[tuple[int, int, int]]:
        """Yields the gap and the ends of each stretch that could fill a match, narrowest first."""
        ratings = [points(ticket.rating) for ticket in row]
        households = [household_of(self._pool.guard, ticket.members[0]) for ticket in row]
        team_size, spans = self._pool.kit.team_size, []
        for low in range(own + 1):
            seated, seated_from = 0, dict.fromkeys(households, 0)
            for high in range(low, len(row)):
                if seated < self._players:
                    address, size = households[high], len(row[high].members)
                    # A household fills one side at most.
                    seats = size if address is None else min(size, team_size - seated_from[address])
                    seated_from[address] += seats
                    seated += seats
                if seated >= self._players and high >= own:
                    spans.append((ratings[high] - ratings[low], high - low, low))
        return ((gap, low, low + length) for gap, length, low in sorted(spans))

    def _fill(self, lineup: Lineup, tickets: list[Ticket]) -> Lineup | None:
        """Completes the lineup from these, preferring the earlier ones."""
        if lineup.full:
            return lineup
        available = lineup.size + sum([len(ticket.members) for ticket in tickets])
        for index, ticket in enumerate(tickets):
            if available < self._players or self._tries <= 0:
                break
            available -= len(ticket.members)
            # Going back is of no use if all the rest are needed anyway.
            trial = lineup.copy() if available >= self._players else lineup
            if self._add(trial, ticket) and (full := self._fill(trial, tickets[index + 1 :])):
                return full
        return None

    def _add(self, lineup: Lineup, ticket: Ticket) -> bool:
        self._tries -= 1
        added = lineup.add(ticket, self._now)
        self.changes_at = min(self.changes_at, lineup.changes_at)
        return added

    def _consider(self, lineup: Lineup | None, gap: int, radius: Radius) -> None:
        if lineup is None:
            return
        covered_at = radius.covers_at(gap, lineup.tickets)
        held_until = radius.held_until(gap, min([it.since for it in lineup.tickets]), self._now)
        if max(covered_at, held_until) < self.legal_at:
            self.best, self.legal_at = lineup, max(covered_at, held_until)
            self.held = held_until > covered_at
