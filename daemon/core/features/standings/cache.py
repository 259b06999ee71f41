"""Caches the top tens and each player's season stats for placeholders.

Scoreboards ask every second, so each is read again only once it is old or known to have changed.
"""

from typing import NamedTuple

from daemon.core.model.records import Placing
from daemon.core.state.clock import Clock

FRESH_SECONDS = 10


class Card(NamedTuple):
    """A player's rows on this season's boards, and their streak."""

    rows: dict[str | None, Placing]
    streak: int


class BoardCache:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.tops: dict[str | None, tuple[Placing, ...]] = {}
        self.cards: dict[str, Card] = {}
        self._stale_at: dict[str | None, float] = {}
        """When each player's card goes stale. The top tens are under None."""

    def begin_reading(self, player: str | None) -> bool:
        """Returns whether a read is due. If so, the next is not due for a while."""
        if is_due := self._stale_at.get(player, 0.0) <= self._clock.now:
            self._stale_at[player] = self._clock.now + FRESH_SECONDS
        return is_due

    def put_top(self, kit: str | None, rows: tuple[Placing, ...]) -> None:
        self.tops[kit] = rows

    def put_card(self, player: str, card: Card) -> None:
        self.cards[player] = card

    def expire(self, player: str) -> None:
        self._stale_at.pop(player, None)

    def forget(self, player: str) -> None:
        self.expire(player)
        self.cards.pop(player, None)

    def clear(self) -> None:
        self.tops, self.cards, self._stale_at = {}, {}, {}
