"""Sums up what happened to a set of joins. These structs are the commands' JSON."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import get_args

from msgspec import Struct

from daemon.core.rating.skill import LOPSIDED
from daemon.lab.simulation.crowd import Join
from daemon.lab.simulation.population import Cohort


class Spread(Struct, frozen=True):
    mean: float
    p50: float
    p90: float
    p99: float


class Summary(Struct, frozen=True):
    """Each join counts once, so a match weighs as much as it has players. Chances are true ones.

    A figure is None if there is nothing to take it from.
    """

    joins: int
    gave_up: float | None
    """The share who gave up. Each counts in `wait` with the time after which they did."""
    wait: Spread | None
    """The seconds from joining to a match."""
    gap: Spread | None
    """The best side's mean rating, or skill, minus the worst side's."""
    lopsided: float | None
    """The share of matches in which `favourite` is 75% or more."""
    favourite: float | None
    """The better side's chance to finish ahead of the other, over each pair of sides."""
    favourite_outright: float | None
    """The best side's chance to come first. With two sides it equals `favourite`."""
    own_chance: float | None
    """Their own chance to finish ahead of an opponent."""
    match_size: float | None
    crossed: float | None
    """The share of matches between players of different regions."""


def summarise(joins: Sequence[Join]) -> Summary:
    games = [join.game for join in joins if join.game]
    return Summary(
        joins=len(joins),
        gave_up=_mean([join.game is None for join in joins]),
        wait=spread([join.wait for join in joins]),
        gap=spread([game.gap for game in games]),
        lopsided=_mean([game.favourite >= LOPSIDED for game in games]),
        favourite=_mean([game.favourite for game in games]),
        favourite_outright=_mean([game.outright for game in games]),
        own_chance=_mean([game.own_chance for game in games]),
        match_size=_mean([game.players for game in games]),
        crossed=_mean([game.crosses_regions for game in games]),
    )


def by_cohort(joins: Sequence[Join]) -> dict[str, Summary]:
    return {
        cohort: summarise([join for join in joins if join.cohort == cohort])
        for cohort in get_args(Cohort)
    }


def spread(values: Sequence[float]) -> Spread | None:
    """Percentiles are by nearest rank, so each is a value that occurred."""
    if not values:
        return None
    ordered = sorted(values)
    ranked = (ordered[math.ceil(len(ordered) * percent / 100) - 1] for percent in (50, 90, 99))
    return Spread(*(round(value, 2) for value in (fmean(ordered), *ranked)))


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 4) if values else None
