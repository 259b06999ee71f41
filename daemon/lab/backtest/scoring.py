"""Rates a history again, under other K factors and by skill, and scores each one's predictions.

Every match is predicted from the ratings before it, so no candidate sees its own future.
"""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from msgspec.structs import replace

from daemon.core.model.records import Terms
from daemon.core.rating import meetings, skill
from daemon.core.rating.models import newcomer_factor, points_per_skill, rating_change, win_chance
from daemon.lab.backtest.history import MatchLog, Seat

K_FACTORS = (8.0, 16.0, 24.0, 32.0, 40.0, 48.0, 64.0, 96.0)
_LEAST_CHANCE = 1e-15


@dataclass(frozen=True)
class Score:
    model: str
    """This is `mixed` when the kits use different models."""
    k_factor: float | None
    brier: float
    """This is the mean squared error of the predicted chances. Lower is better."""
    log_loss: float
    accuracy: float | None
    """This is how often the favourite won, in matches that had a favourite and a winner."""
    top_player: str
    top_rating: float


@dataclass(frozen=True)
class SkillScore:
    brier: float
    log_loss: float
    accuracy: float | None
    clearly_better: bool
    """It is true if skill predicts clearly better than the configured ratings."""


@dataclass(frozen=True)
class Backtest:
    matches: int
    players: int
    brier: float
    """This is the Brier score of the configured ratings."""
    configured: Score
    candidates: list[Score]
    best: Score
    """This is the candidate with the lowest Brier score."""
    clearly_better: bool
    """It is true if `best` beats `configured` by more than two standard errors."""
    skill: SkillScore
    coin_toss: float
    """This is the Brier score of always predicting 50%. Draws lower it."""
    paired_by_skill: bool
    """It is true if every kit in the history already pairs by skill."""


def backtest(history: MatchLog, k_factors: Iterable[float] = K_FACTORS) -> Backtest:
    configured, its_errors = _run(history, lambda terms: terms)
    runs = [_run(history, _as_elo(k_factor)) for k_factor in sorted(set(k_factors))]
    best, errors = min(runs, key=lambda run: run[0].brier)
    games = history.rated
    return Backtest(
        matches=len(games),
        players=history.players,
        brier=configured.brier,
        configured=configured,
        candidates=[score for score, _ in runs],
        best=best,
        clearly_better=_is_clearly_less(errors, its_errors),
        skill=_run_skill(history, its_errors),
        coin_toss=fmean((0.5 - score) ** 2 for game in games for *_, score in game.scores),
        paired_by_skill=all(game.terms.by_skill for game in games),
    )


def _as_elo(k_factor: float) -> Callable[[Terms], Terms]:
    @cache
    def adjust(terms: Terms) -> Terms:
        boost = terms.newcomer_boost if terms.model == "elo" else 1.0
        return replace(terms, model="elo", k_factor=k_factor, newcomer_boost=boost)

    return adjust


def _run(history: MatchLog, adjust: Callable[[Terms], Terms]) -> tuple[Score, Sequence[float]]:
    games, ratings = history.rated, [seat.rating for seat in history.seats]
    experience = [seat.experience for seat in history.seats]
    chances, outcomes, models = array("d"), array("d"), set()
    for game in games:
        terms = adjust(game.terms)
        models.add((terms.model, terms.k_factor if terms.model == "elo" else None))
        means = [sum([ratings[seat] for seat in side]) / len(side) for side in game.sides]
        changes = [0.0] * len(means)
        for one, other, score in game.scores:
            lead = means[one] - means[other]
            chances.append(win_chance(terms, lead))
            outcomes.append(score)
            change = rating_change(terms, lead, score) / (len(means) - 1)
            changes[one] += change
            changes[other] -= change
        for side, change in zip(game.sides, changes, strict=True):
            for seat in side:
                ratings[seat] += change * newcomer_factor(terms, experience[seat])
                experience[seat] += terms.rounds_to_win
    errors = _errors(chances, outcomes)
    model, k_factor = models.pop() if len(models) == 1 else ("mixed", None)
    top = max((it for game in games for side in game.sides for it in side), key=ratings.__getitem__)
    quality = fmean(errors), _log_loss(chances, outcomes), _accuracy(chances, outcomes)
    return Score(model, k_factor, *quality, history.seats[top].name, ratings[top]), errors


def _run_skill(history: MatchLog, baseline: Sequence[float]) -> SkillScore:
    skills: dict[str, skill.Skill] = {}
    chances, outcomes = array("d"), array("d")
    for game in history.games:
        sides = [[history.seats[seat] for seat in side] for side in game.sides]
        for seat in (seat for side in sides for seat in side if seat.player not in skills):
            skills[seat.player] = _first_skill(seat, game.terms)
        at = 1 + game.at - history.games[0].at  # Skill knows no time before 1970.
        beliefs = [[skills[it.player].belief(game.kit, at) for it in side] for side in sides]
        for one, other, score in game.scores:
            chances.append(skill.win_chance(beliefs[one], beliefs[other]))
            outcomes.append(score)
        named = [
            {seat.player: belief for seat, belief in zip(side, its_beliefs, strict=True)}
            for side, its_beliefs in zip(sides, beliefs, strict=True)
        ]
        met = meetings.rematches(
            [{it: skills[it].meetings_at(at) for it in side} for side in named]
        )
        for player, lesson in skill.lessons_by_player(named, game.evidence, met):
            skills[player].learn(game.kit, lesson, at)
    errors = _errors(chances, outcomes)
    quality = fmean(errors), _log_loss(chances, outcomes), _accuracy(chances, outcomes)
    return SkillScore(*quality, _is_clearly_less(errors, baseline))


def _first_skill(seat: Seat, terms: Terms) -> skill.Skill:
    if seat.skill:
        return skill.Skill(seat.skill.general, seat.skill.general_variance)
    lead = (seat.rating - terms.starting_rating) / points_per_skill(
        terms.model, terms.rounds_to_win
    )
    return skill.from_ratings([(lead, seat.experience // terms.rounds_to_win)] if lead else [])


def _errors(chances: Sequence[float], outcomes: Sequence[float]) -> Sequence[float]:
    return array("d", ((c - o) ** 2 for c, o in zip(chances, outcomes, strict=True)))


def _is_clearly_less(errors: Sequence[float], baseline: Sequence[float]) -> bool:
    gains = [theirs - ours for theirs, ours in zip(baseline, errors, strict=True)]
    mean = fmean(gains)
    spread = math.sqrt(fmean((gain - mean) ** 2 for gain in gains) / max(len(gains) - 1, 1))
    return len(gains) >= 30 and mean > 2 * spread


def _log_loss(chances: Sequence[float], outcomes: Sequence[float]) -> float:
    return -fmean(
        outcome * math.log(max(chance, _LEAST_CHANCE))
        + (1 - outcome) * math.log(max(1 - chance, _LEAST_CHANCE))
        for chance, outcome in zip(chances, outcomes, strict=True)
    )


def _accuracy(chances: Sequence[float], outcomes: Sequence[float]) -> float | None:
    calls = [
        (chance > 0.5) == (outcome > 0.5)
        for chance, outcome in zip(chances, outcomes, strict=True)
        if 0.5 not in (chance, outcome)
    ]
    return fmean(calls) if calls else None
