"""Measures how even matches have been, and whether the chances that skill gave came true."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from statistics import fmean

from msgspec import Struct

from daemon.core.model.records import MatchRecord
from daemon.core.rating.outcomes import score_against, sides_of
from daemon.core.rating.skill import LOPSIDED, win_chance

_EDGES = (0.5, 0.55, 0.65, LOPSIDED, 1.0)


class ChanceBand(Struct, frozen=True):
    """The matches whose favourite had a chance from `low` up to `high`.

    `predicted` is their mean chance, and `won` the share that they won, with a draw as half.
    """

    low: float
    high: float
    matches: int
    predicted: float | None
    won: float | None


class Fairness(Struct, frozen=True):
    """This covers queued matches with two sides that were played out. The last band is lopsided."""

    matches: int
    bands: list[ChanceBand]


def fairness(matches: Iterable[MatchRecord]) -> Fairness:
    calls: list[list[tuple[float, float]]] = [[] for _ in _EDGES[1:]]
    for chance, score in _favourites(matches):
        calls[bisect_right(_EDGES[1:-1], chance)].append((chance, score))
    bands = []
    for low, high, band in zip(_EDGES, _EDGES[1:], calls, strict=False):
        predicted, won = map(fmean, zip(*band, strict=True)) if band else (None, None)
        bands.append(ChanceBand(low, high, len(band), predicted, won))
    return Fairness(sum(map(len, calls)), bands)


def first_sides_chance(match: MatchRecord) -> float | None:
    """Gives the chance by skill when the match was found. It is None unless it has two sides."""
    beliefs = [[each.skill for each in side if each.skill] for side in sides_of(match)]
    return win_chance(*beliefs) if len(beliefs) == 2 and all(beliefs) else None


def _favourites(matches: Iterable[MatchRecord]) -> Iterator[tuple[float, float]]:
    """Yields each favourite's chance, and what they scored."""
    for match in matches:
        chance = first_sides_chance(match)
        if match.state == "finished" and match.is_queued and chance is not None:
            score = score_against(match, 0, 1)
            yield (chance, score) if chance >= 0.5 else (1 - chance, 1 - score)
