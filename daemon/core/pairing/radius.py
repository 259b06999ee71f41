"""How far apart two tickets may be in `mmr`, and from when.

A ticket's radius starts at some width and grows by a step at fixed intervals, up to a ceiling. The
start is the owner's base radius or, in a queue that follows its traffic, what `traffic` gives at
the ticket's first tick. Either way its whole future is known, so a pool can set an alarm for the
moment when a pair becomes legal.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence

from daemon.config import Kit
from daemon.core.model.player import POINT, Ticket, points
from daemon.core.pairing import traffic
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.pool import Reach
from daemon.core.rating.models import points_per_skill

_BUSY_WINDOW_SECONDS = 60
_TICKETS_PER_STEP = 500


class Radius:
    """One queue's widening radius, and its hold on distant pairs. Gaps are in `points`."""

    def __init__(self, kit: Kit) -> None:
        elo = kit.elo
        self._any_gap = elo.matchmaking_ignore_elo
        self._base = points(elo.matchmaking_base_radius)
        self._rate = points(elo.matchmaking_expand_rate)
        self._interval = elo.matchmaking_expand_interval_seconds
        self._max = points(elo.matchmaking_max_radius) if self._rate else self._base
        self._deciding = min if elo.matchmaking_radius_rule == "wider" else max
        self._hold_seconds = elo.matchmaking_hold_seconds
        self._hold_gap = points(elo.matchmaking_hold_gap)
        self._joins: deque[float] = deque(maxlen=math.ceil(elo.matchmaking_hold_joins_per_minute))

        self._traffic = traffic.Traffic() if elo.matchmaking_follow_traffic else None
        self._scale = points_per_skill(elo.model, kit.rounds_to_win)
        self._others_needed = kit.players - 1
        self._starts: dict[Ticket, int] = {}
        self._arrivals: dict[Ticket, None] = {}
        """Tickets whose start will be fixed at the next tick."""
        if self._traffic:
            self._base, self._max = 0, points(elo.matchmaking_max_radius)
            self._rate = points(traffic.GROWTH * self._scale * self._others_needed)
            self._interval = traffic.GROWTH_SECONDS
        # With nothing at stake, even the last two players should meet in the end.
        has_no_ceiling = elo.pair_by == "skill" and not (kit.rated or kit.stake) and self._rate
        self._ceiling = math.inf if has_no_ceiling else self._max

    def add(self, ticket: Ticket) -> None:
        if self._hold_seconds and (not self._joins or ticket.since >= self._joins[-1]):
            self._joins.append(ticket.since)
        if self._traffic:
            self._arrivals[ticket] = None

    def remove(self, ticket: Ticket) -> None:
        if self._traffic and self._starts.pop(ticket, None) is None:
            del self._arrivals[ticket]

    def fix_starts(self, now: float) -> Iterator[None]:
        """Runs before a tick pairs, so that those who joined together count for each other."""
        if not (self._traffic and self._arrivals):
            return
        arrivals, self._arrivals = list(self._arrivals), {}
        for ticket in arrivals[-traffic.MOST_REMEMBERED :]:
            self._traffic.note(ticket.members[0].id, ticket.rating / self._scale, now)
        for done, ticket in enumerate(arrivals, 1):
            self._starts[ticket] = self._start(ticket)
            if done % _TICKETS_PER_STEP == 0:
                yield

    def covers_at(self, gap: int, tickets: Sequence[Ticket]) -> float:
        """When these tickets may first play with that gap: 0 if from the start, or `NEVER`."""
        if gap <= self._base or self._any_gap:
            return 0.0
        if gap > self._ceiling:
            return NEVER
        return self._deciding([self._reaches_at(gap, ticket) for ticket in tickets])

    def deciders(self, ticket: Ticket, others: Sequence[Ticket]) -> list[Ticket]:
        """The few whose radii set the earliest time for any match of `ticket` with the others."""
        if self._deciding is max:
            return [ticket]
        found, widest = [], -1
        for each in sorted(others, key=lambda other: other.since):
            if (start := self._start(each)) > widest:
                found.append(each)
                widest = start
        return found

    def held_until(self, gap: int, oldest_since: float, now: float) -> float:
        """The hold runs from the oldest ticket, so that nobody is held for longer than one hold."""
        if self._hold_seconds and gap > self._hold_gap and self._busy(now):
            return oldest_since + self._hold_seconds
        return 0.0

    def reach(self, ticket: Ticket, now: float) -> Reach:
        if self._any_gap:
            return Reach()
        steps = int((now - ticket.since) // self._interval)
        radius = min(self._ceiling, self._start(ticket) + self._rate * steps)
        until = NEVER if radius == self._ceiling else ticket.since + (steps + 1) * self._interval
        if ticket in self._arrivals:
            until = now
        return Reach(ticket.rating - radius / POINT, ticket.rating + radius / POINT, until)

    def _reaches_at(self, gap: int, ticket: Ticket) -> float:
        steps = -((self._start(ticket) - gap) // self._rate)
        return ticket.since + steps * self._interval if steps > 0 else 0.0

    def _start(self, ticket: Ticket) -> int:
        if self._traffic is None:
            return self._base
        if (fixed := self._starts.get(ticket)) is not None:
            return fixed
        width = self._traffic.starting_radius(ticket.members[0].id, ticket.rating / self._scale)
        # A match of more players spans as many more gaps.
        width *= self._scale * self._others_needed
        return self._max if width == math.inf else min(points(width), self._max)

    def _busy(self, now: float) -> bool:
        joins = self._joins
        return len(joins) == joins.maxlen and (not joins or now - joins[0] <= _BUSY_WINDOW_SECONDS)
