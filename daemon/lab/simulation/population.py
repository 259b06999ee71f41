"""Who plays in a simulation. The rules see a person's standing, and never their true skill."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import NormalDist
from typing import Literal, NamedTuple, Protocol

from daemon.config import Kit
from daemon.core.model.records import Standing
from daemon.core.rating.models import points_per_skill

Cohort = Literal["newcomers", "weakest", "strongest", "others"]
"""A newcomer counts among the newcomers only, whatever their skill."""

EXTREME_SHARE = 0.05
RATING_ERROR = 60
"""The standard deviation of a settled rating around the true skill."""
SKILL_SPREAD = 200
KIT_SPREAD = 60
GAMES_PER_LEVEL = 10
MAX_LEVEL = 100
MEAN_PAUSE_SECONDS = 15
"""The mean time in the lobby before a player queues, or queues again."""

_NEWCOMER_SHARE = 0.1
_MEDIAN_GAMES = 150
_PRACTICE = 0.5
"""The correlation of skill with the logarithm of the games played."""
EXTREME_TALENT = NormalDist().inv_cdf(1 - EXTREME_SHARE)


class Ability(NamedTuple):
    skill: float
    """Their true skill, on the kit's rating scale."""
    standing: Standing


class Person(NamedTuple):
    kits: dict[str, Ability]
    """The queues that they join, all at once, by `Kit.address`."""
    level: int
    cohort: Cohort


class Population(Protocol):
    @property
    def description(self) -> str: ...

    @property
    def fight_seconds(self) -> float:
        """The mean length of a fight."""

    def draw(self, rng: Random, kits: Sequence[Kit], kits_each: int) -> Person: ...


@dataclass(frozen=True)
class MadeUp:
    description: str = "a made-up population"
    fight_seconds: float = 90

    def draw(self, rng: Random, kits: Sequence[Kit], kits_each: int) -> Person:
        talent = rng.gauss()
        is_new = rng.random() < _NEWCOMER_SHARE
        practice = _PRACTICE * talent + math.sqrt(1 - _PRACTICE**2) * rng.gauss()
        games = 0 if is_new else math.ceil(_MEDIAN_GAMES * math.exp(practice))
        abilities, leads = {}, dict[str, float]()
        for kit in rng.sample(kits, min(kits_each, len(kits))):
            lead = leads.setdefault(kit.loadout, draw_lead(rng, talent))
            past = _past(rng, kit, lead, math.ceil(games / 3))
            abilities[kit.address] = Ability(true_skill(kit, lead), past)
        cohort = cohort_of(is_new, talent, -EXTREME_TALENT, EXTREME_TALENT)
        return Person(abilities, level_after(games), cohort)


def draw_lead(rng: Random, talent: float) -> float:
    """Someone's true skill in one kit, in Elo points above the mean."""
    return SKILL_SPREAD * talent + rng.gauss(0, KIT_SPREAD)


def true_skill(kit: Kit, lead: float) -> float:
    return kit.elo.starting_rating + lead * points_per_skill(kit.elo.model, kit.rounds_to_win)


def cohort_of(is_new: bool, skill: float, weak_below: float, strong_above: float) -> Cohort:
    if is_new:
        return "newcomers"
    return "weakest" if skill < weak_below else "strongest" if skill > strong_above else "others"


def level_after(games: int) -> int:
    return min(MAX_LEVEL, games // GAMES_PER_LEVEL)


def _past(rng: Random, kit: Kit, lead: float, games: int) -> Standing:
    """A record that hints at the skill, and more reliably the more games it has."""
    if not games:
        return Standing()
    form, luck = lead / SKILL_SPREAD, 1 / math.sqrt(games)
    rating = true_skill(kit, lead + rng.gauss(0, RATING_ERROR))
    win_rate = min(1, max(0, rng.gauss(0.5 + 0.1 * form, 0.03 + 0.5 * luck)))
    wins = round(games * win_rate)
    deaths = games - wins
    kills_per_death = math.exp(rng.gauss(0.5 * form, 0.2 + luck))
    return Standing(
        rating=rating if kit.rated else None,
        experience=games * kit.rounds_to_win if kit.rated else 0,
        wins=wins,
        losses=deaths,
        kills=round(kills_per_death * max(1, deaths)),
        deaths=deaths,
    )
