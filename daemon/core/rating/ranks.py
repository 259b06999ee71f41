"""The ladder of ranks and divisions."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from daemon.config import Config, Rank
from daemon.core.model.records import Profile, shown

_NUMERALS = ((10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))


class Division(NamedTuple):
    lowest: float
    label: str
    """The label and the icon both hold the owner's colour codes."""
    icon: str


def _roman(number: int) -> str:
    text = ""
    for value, letters in _NUMERALS:
        count, number = divmod(number, value)
        text += letters * count
    return text


class Ladder:
    def __init__(self, ranks: Sequence[Rank]) -> None:
        self.divisions: list[Division] = []
        width = 0.0
        for rank, higher in zip_longest(ranks, ranks[1:]):
            # The top rank has no upper edge, so its divisions are as wide as those below it.
            width = (higher.lowest - rank.lowest) / rank.divisions if higher else width
            for index in range(rank.divisions):
                numeral = f" {_roman(index + 1)}" if rank.divisions > 1 else ""
                label, icon = f"{rank.colour}{rank.name}{numeral}", f"{rank.colour}{rank.icon}"
                self.divisions.append(Division(rank.lowest + index * width, label, icon))
        self._edges = [division.lowest for division in self.divisions[1:]]

    def division(self, rating: float) -> Division:
        """Goes by the rounded rating, so that a player's rating and rank never disagree."""
        return self.divisions[
            bisect_right(self._edges, shown(rating) if isfinite(rating) else rating)
        ]


def global_rating(
    profile: Profile | None, config: Config, starts: Mapping[str, float] | None = None
) -> float:
    """A player's rating over all rated queues, as the store works it out for the leaderboard.

    `starts` has the starting rating of every realm's rated queues. Without it, this realm's count.
    """
    starts = starts or {
        kit.id: kit.elo.starting_rating for kit in config.kits.values() if kit.rated
    }
    distance = sum(
        standing.rating - starts[key]
        for key, standing in (profile.standings.items() if profile else ())
        if standing.rating is not None and key in starts
    )
    if starts and config.elo.global_formula == "mean":
        return fmean(starts.values()) + distance / len(starts)
    return config.elo.starting_rating + distance
