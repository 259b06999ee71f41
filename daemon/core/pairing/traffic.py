"""Who has joined a queue lately, and so how choosy a new ticket can afford to be.

Those who joined in the last few minutes are mostly fighting now, and will soon join again. Where
many of them are near a ticket's strength, a close opponent is about to come, and the ticket starts
with a tight radius. Where few are, waiting would not help, and it starts with a wide one.
"""

import math
from bisect import bisect_left, bisect_right, insort
from typing import NamedTuple

WINDOW_SECONDS = 300
MOST_REMEMBERED = 500
"""With this many joiners, nearly every radius is at its tightest already."""

# These are points on Elo's scale, chosen by simulation: see docs/lab.md.
TIGHTEST = 40
"""Closer pairs than this are hardly more even, as nobody's strength is known so well."""
SHARED_WIDTH = 450
"""A starting radius is `TIGHTEST`, plus this divided among the ticket and those near it."""
NEAR = 300
GROWTH, GROWTH_SECONDS = 8, 5


class _Join(NamedTuple):
    at: float
    strength: float


class Traffic:
    """Each player counts once, so two who keep meeting each other do not make a busy queue."""

    def __init__(self) -> None:
        self._joins: dict[str, _Join] = {}
        """By the player's UUID, the oldest first."""
        self._strengths: list[float] = []
        """The strengths of the same joins, sorted."""

    def note(self, player: str, strength: float, now: float) -> None:
        if player in self._joins:
            self._forget(player)
        self._joins[player] = _Join(now, strength)
        insort(self._strengths, strength)
        while True:
            oldest, join = next(iter(self._joins.items()))
            if len(self._joins) <= MOST_REMEMBERED and now - join.at <= WINDOW_SECONDS:
                break
            self._forget(oldest)

    def starting_radius(self, player: str, strength: float) -> float:
        """It always reaches the nearest other joiner, since nobody closer can be expected."""
        low = bisect_left(self._strengths, strength - NEAR)
        high = bisect_right(self._strengths, strength + NEAR)
        own = self._joins.get(player)
        near = high - low - (own is not None and abs(own.strength - strength) <= NEAR)
        place = bisect_left(self._strengths, strength)
        around = self._strengths[max(0, place - 2) : place + 2]
        if own and own.strength in around:
            around.remove(own.strength)
        nearest = min([abs(other - strength) for other in around], default=math.inf)
        return max(TIGHTEST + SHARED_WIDTH / (1 + near), nearest + 1)

    def _forget(self, player: str) -> None:
        del self._strengths[bisect_left(self._strengths, self._joins.pop(player).strength)]
