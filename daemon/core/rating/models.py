"""The rating formulas."""

import math

from daemon.config import Kit
from daemon.core.model.records import Belief, Terms

_DEFAULT_NEWCOMER_BOOST = {"elo": 1.0, "match-length": 5.0}
_MOST_LUCK = 100
"""How far luck may have carried a rating past the player's skill."""
_MAX_EXPONENT = 300
"""A larger power of ten overflows a float, and gives a chance of 0 anyway."""


def terms_of(kit: Kit, placement_matches: int = 1) -> Terms:
    elo = kit.elo
    return Terms(
        rated=kit.rated,
        model=elo.model,
        k_factor=elo.k_factor,
        newcomer_boost=elo.newcomer_boost or _DEFAULT_NEWCOMER_BOOST[elo.model],
        newcomer_experience=elo.newcomer_experience,
        starting_rating=elo.starting_rating,
        rounds_to_win=kit.rounds_to_win,
        stake=kit.stake,
        on_quit=kit.on_quit,
        by_skill=elo.pair_by == "skill",
        placement_matches=placement_matches,
        queue_type=kit.queue_type,
    )


def points_per_skill(model: str, rounds_to_win: int) -> float:
    """How many of a model's rating points make one of the skill's, which has Elo's scale."""
    return 1.0 if model == "elo" else 5 / math.sqrt(rounds_to_win)


def strength(start: float, points: float, belief: Belief, rating: float | None) -> float:
    """A skill as a rating in one kit. `rating` is the player's own, if the kit is rated.

    It is never far under that rating, so throwing unrated matches buys no easy rated ones.
    """
    skill = start + points * belief.mean
    return skill if rating is None or rating <= start else max(skill, rating - points * _MOST_LUCK)


def win_chance(terms: Terms, lead: float) -> float:
    """The chance to win the match for a side whose rating is `lead` above the other's."""
    scale = 400 if terms.model == "elo" else 2000 / math.sqrt(terms.rounds_to_win)
    return 1 / (1 + math.pow(10, min(-lead / scale, _MAX_EXPONENT)))


def change_by_chance(win: float, loss: float, chance: float) -> float:
    """What a result is worth, given the sizes of a win and a loss. A draw is a chance of ½."""
    return chance * win - (1 - chance) * loss


def rating_change(terms: Terms, lead: float, score: float) -> float:
    """The change for a `score` from 0 (a loss) to 1 (a win), before the newcomer factor."""
    step = terms.k_factor if terms.model == "elo" else 4 * math.sqrt(terms.rounds_to_win)
    expected = win_chance(terms, lead)
    return change_by_chance(step * (1 - expected), step * expected, score)


def newcomer_factor(terms: Terms, experience: int) -> float:
    if experience >= terms.newcomer_experience:
        return 1.0
    return 1 + (terms.newcomer_boost - 1) * (1 - experience / terms.newcomer_experience)
