"""How far apart two tickets may be in `mmr`, and from when.

A ticket's radius starts at some width and grows by a step at fixed intervals, up to a ceiling. The
owner sets those figures. In a queue that follows its traffic, the configured radius comes late, and
until it catches up a ticket has the one that `traffic` gave it at its first tick. Either way the
radius's whole future is known, so a pool can set an alarm for the moment when a pair becomes legal.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daemon.config import Kit
from daemon.core.model.player import POINT, Ticket, points
from daemon.core.pairing import traffic
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.pool import Reach
from daemon.core.rating.models import points_per_skill

_BUSY_WINDOW_SECONDS = 60
_TICKETS_PER_STEP = 500


class _Growth(NamedTuple):
    """A radius that grows by `rate` at each `interval`, from its start at the time `since`."""

    rate: int
    interval: float

    def spans_at(self, gap: int, start: int, since: float) -> float:
        if gap <= start:
            return since
        return since - (start - gap) // self.rate * self.interval if self.rate else NEVER

    def width(self, start: int, since: float, now: float) -> tuple[int, float]:
        """The radius at `now`, and the time of its next step."""
        if now < since:
            return 0, since
        steps = int((now - since) // self.interval)
        next_step = since + (steps + 1) * self.interval if self.rate else NEVER
        return start + self.rate * steps, next_step


class Radius:
    """One queue's widening radius, and its hold on distant pairs. Gaps are in `points`."""

    def __init__(self, kit: Kit) -> None:
        elo = kit.elo
        self._any_gap = elo.matchmaking_ignore_elo
        self._base = points(elo.matchmaking_base_radius)
        self._growth = _Growth(
            points(elo.matchmaking_expand_rate), elo.matchmaking_expand_interval_seconds
        )
        self._max = points(elo.matchmaking_max_radius)
        # With nothing at stake, even the last two players should meet in the end.
        has_no_ceiling = elo.pair_by == "skill" and not (kit.rated or kit.stake)
        self._ceiling = math.inf if has_no_ceiling else self._max
        self._deciding = min if elo.matchmaking_radius_rule == "wider" else max
        self._hold_seconds = elo.matchmaking_hold_seconds
        self._hold_gap = points(elo.matchmaking_hold_gap)
        self._joins: deque[float] = deque(maxlen=math.ceil(elo.matchmaking_hold_joins_per_minute))

        self._traffic = traffic.Traffic() if elo.matchmaking_follow_traffic else None
        self._lag = traffic.MOST_LAG_SECONDS if self._traffic else 0
        self._scale = points_per_skill(elo.model, kit.rounds_to_win)
        self._span = self._scale * (kit.players - 1)
        """Turns a width of `traffic` into this queue's. More players span as many more gaps."""
        self._traffic_growth = _Growth(points(traffic.GROWTH * self._span), traffic.GROWTH_SECONDS)
        self._starts: dict[Ticket, int] = {}
        """The starting radius that the traffic gave each ticket."""
        self._arrivals: dict[Ticket, None] = {}
        """The tickets whose start will be fixed at the next tick."""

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
        self._traffic.forget_absent(now)
        for ticket in arrivals[-traffic.MOST_REMEMBERED :]:
            self._traffic.note(ticket.members[0], ticket.rating / self._scale, now)
        for done, ticket in enumerate(arrivals, 1):
            self._starts[ticket] = self._start(ticket)
            if done % _TICKETS_PER_STEP == 0:
                yield

    def covers_at(self, gap: int, tickets: Sequence[Ticket]) -> float:
        """When these tickets may first play with that gap. It may be past, or `NEVER`."""
        if (gap <= self._base and not self._lag) or self._any_gap:
            return 0.0
        if gap > self._ceiling:
            return NEVER
        return self._deciding([self._spans_at(gap, ticket) for ticket in tickets])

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
        width, until = self._growth.width(self._base, ticket.since + self._lag, now)
        if self._traffic:
            by_traffic, step = self._traffic_growth.width(self._start(ticket), ticket.since, now)
            width = max(width, by_traffic)
            until = now if ticket in self._arrivals else min(until, step)
        radius = min(width, self._ceiling) / POINT
        until = NEVER if width >= self._ceiling and ticket not in self._arrivals else until
        return Reach(ticket.rating - radius, ticket.rating + radius, until)

    def _spans_at(self, gap: int, ticket: Ticket) -> float:
        at = self._growth.spans_at(gap, self._base, ticket.since + self._lag)
        if self._traffic is None:
            return at
        return min(at, self._traffic_growth.spans_at(gap, self._start(ticket), ticket.since))

    def _start(self, ticket: Ticket) -> int:
        if self._traffic is None:
            return self._base
        if (fixed := self._starts.get(ticket)) is not None:
            return fixed
        width = self._traffic.starting_radius(ticket.members[0].id, ticket.rating / self._scale)
        return self._max if width == math.inf else points(width * self._span)

    def _busy(self, now: float) -> bool:
        joins = self._joins
        return len(joins) == joins.maxlen and (not joins or now - joins[0] <= _BUSY_WINDOW_SECONDS)
