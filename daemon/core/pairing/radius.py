"""How far apart two tickets may be in `mmr`, and from when."""

import math
from collections import deque

from daemon.config import Elo
from daemon.core.model.player import POINT, Ticket, points
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.pool import Reach

_BUSY_WINDOW_SECONDS = 60


class Radius:
    """One kit's widening radius, and its hold on distant pairs."""

    def __init__(self, elo: Elo) -> None:
        self._any_gap = elo.matchmaking_ignore_elo
        self._base = points(elo.matchmaking_base_radius)
        self._rate = points(elo.matchmaking_expand_rate)
        self._max = points(elo.matchmaking_max_radius) if self._rate else self._base
        self._interval = elo.matchmaking_expand_interval_seconds
        self._deciding = min if elo.matchmaking_radius_rule == "wider" else max
        self._hold_seconds = elo.matchmaking_hold_seconds
        self._hold_gap = points(elo.matchmaking_hold_gap)
        self._joins: deque[float] = deque(maxlen=math.ceil(elo.matchmaking_hold_joins_per_minute))

    def note_join(self, ticket: Ticket) -> None:
        if self._hold_seconds and (not self._joins or ticket.since >= self._joins[-1]):
            self._joins.append(ticket.since)

    def covers_at(self, gap: int, one_since: float, other_since: float) -> float:
        """When the radius first spans `gap` points: 0 if from the start, or `NEVER`."""
        if gap <= self._base or self._any_gap:
            return 0.0
        if gap > self._max:
            return NEVER
        steps = -((self._base - gap) // self._rate)
        return self._deciding(one_since, other_since) + steps * self._interval

    def held_until(self, gap: int, oldest_since: float, now: float) -> float:
        """Counted from the oldest ticket, so that nobody is held for longer than one hold."""
        if self._hold_seconds and gap > self._hold_gap and self._busy(now):
            return oldest_since + self._hold_seconds
        return 0.0

    def reach(self, ticket: Ticket, now: float) -> Reach:
        if self._any_gap:
            return Reach()
        steps = int((now - ticket.since) // self._interval)
        radius = min(self._max, self._base + self._rate * steps)
        until = NEVER if radius == self._max else ticket.since + (steps + 1) * self._interval
        return Reach(ticket.rating - radius / POINT, ticket.rating + radius / POINT, until)

    def _busy(self, now: float) -> bool:
        joins = self._joins
        return len(joins) == joins.maxlen and (not joins or now - joins[0] <= _BUSY_WINDOW_SECONDS)
