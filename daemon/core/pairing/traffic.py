"""Who has joined a queue lately, and so how choosy a new ticket can afford to be.

Those who joined in the last few minutes and are still online are mostly fighting, and will soon
join again. Where many of them are near a ticket's strength, a close opponent is about to come, and
the ticket starts with a tight radius. Where few are, waiting would not help, so it starts wide.
"""

import math
from bisect import bisect_left, bisect_right, insort
from typing import NamedTuple

from daemon.core.model.player import Player

WINDOW_SECONDS = 300
LONGEST_PAUSE_SECONDS = 45
"""A player who has neither fought nor queued for longer is not expected back."""
MOST_REMEMBERED = 500
"""With this many joiners, nearly every radius is at its tightest already."""

# These are points on Elo's scale, chosen by simulation: see docs/lab.md.
TIGHTEST = 40
"""Closer pairs than this are hardly more even, as nobody's strength is known so well."""
SHARED_WIDTH = 420
"""A starting radius is `TIGHTEST`, plus this divided among the ticket and those near it."""
NEAR = 300
GROWTH, GROWTH_SECONDS = 5, 5
MOST_LAG_SECONDS = 60
"""The configured radius still applies, this much later, in case the traffic stops."""


class _Join(NamedTuple):
    player: Player
    at: float
    strength: float


class Traffic:
    """Each player counts once, so two who keep meeting each other do not make a busy queue."""

    def __init__(self) -> None:
        self._joins: dict[str, _Join] = {}
        """By the player's UUID, the oldest first."""
        self._strengths: list[float] = []
        """The strengths of the same joins, sorted."""

    def note(self, player: Player, strength: float, now: float) -> None:
        if player.id in self._joins:
            self._forget(player.id)
        elif len(self._joins) == MOST_REMEMBERED:
            self._forget(next(iter(self._joins)))
        self._joins[player.id] = _Join(player, now, strength)
        insort(self._strengths, strength)

    def forget_absent(self, now: float) -> None:
        """Drops those who have logged out, stand idle, or have not joined for a while."""
        for player, at, _ in list(self._joins.values()):
            is_gone = player.server is None and player.travel_until < now
            is_resting = now - player.idle_since > LONGEST_PAUSE_SECONDS
            if is_gone or is_resting or now - at > WINDOW_SECONDS:
                self._forget(player.id)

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
