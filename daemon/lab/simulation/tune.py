"""`kitqueue tune`: searches settings for the best trade of waiting against balance.

All candidates meet the same people. The best few then run again, and the winner is held against
the current settings on seeds that had no part in choosing it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from statistics import fmean, stdev

from msgspec import Struct

from daemon.config import Settings
from daemon.core.rating.skill import LOPSIDED
from daemon.errors import KitqueueError
from daemon.lab.simulation.knobs import Target, Values
from daemon.lab.simulation.measures import Summary, summarise
from daemon.lab.simulation.runner import Run
from daemon.lab.simulation.trial import Outcome, Plan, run_trial

_FINALISTS = 3
_FINAL_SEEDS = 2
_CHECK_SEEDS = 5
_STUDENT_T = 2.776
"""Student's t for a 95% interval from `_CHECK_SEEDS` seeds."""


class Candidate(Struct, frozen=True):
    values: Values | None
    """None for current settings that differ between the kits, or that follow the traffic."""
    result: Summary
    cost: float
    """The mean wait, plus `seconds_per_point` for each percent of matches that are lopsided."""


class Check(Struct, frozen=True):
    seeds: tuple[int, ...]
    current: Candidate
    pick: Candidate
    saving: float
    """How much less the pick costs than the current settings."""
    margin: float
    """Half the width of the saving's 95% interval."""
    confirmed: bool


class Tuning(Struct, frozen=True):
    target: str
    population: str
    kits: tuple[str, ...]
    online: int
    seconds_per_point: float
    seeds: tuple[int, ...]
    """The search's seeds. `current` and `candidates` have the figures of the first."""
    current: Candidate
    candidates: tuple[Candidate, ...]
    """The cheapest first."""
    check: Check
    config: str
    """The pick, as lines for config.yml."""


@dataclass(eq=False)
class _Entrant:
    values: Values | None
    settings: Settings
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    """By seed."""


def trial_count(candidates: int) -> int:
    return 1 + candidates + min(candidates, _FINALISTS) * _FINAL_SEEDS + 2 * _CHECK_SEEDS


class Tuner:
    def __init__(self, plan: Plan, target: Target, seconds_per_point: float, run: Run) -> None:
        self._plan = plan
        self._target = target
        self._seconds_per_point = seconds_per_point
        self._run = run

    def tune(self, candidates: int) -> Tuning:
        plan, target = self._plan, self._target
        own = [target.values_in(plan.settings.config.kits[kit]) for kit in plan.kits]
        current = _Entrant(own[0] if own.count(own[0]) == len(own) else None, plan.settings)
        entrants = [
            _Entrant(values, target.applied(plan.settings, plan.kits, values))
            for values in target.samples(candidates, Random(plan.seed))
        ]
        seeds = range(plan.seed, plan.seed + 1 + _FINAL_SEEDS + _CHECK_SEEDS)
        first, search, unseen = seeds[:1], seeds[:-_CHECK_SEEDS], seeds[-_CHECK_SEEDS:]

        self._try([current, *entrants], first)
        entrants.sort(key=lambda entrant: self._judge(entrant, first).cost)
        if self._judge(entrants[0], first).result.favourite is None:
            raise KitqueueError(
                f"No match formed with {plan.online} players online. Raise --online."
            )
        self._try(entrants[:_FINALISTS], search[1:])
        pick = min(entrants[:_FINALISTS], key=lambda entrant: self._judge(entrant, search).cost)
        return Tuning(
            target=target.name,
            population=plan.population.description,
            kits=plan.kits,
            online=plan.online,
            seconds_per_point=self._seconds_per_point,
            seeds=tuple(search),
            current=self._judge(current, first),
            candidates=tuple(self._judge(entrant, first) for entrant in entrants),
            check=self._check(current, pick, unseen),
            config=target.config_lines(plan.settings, plan.kits, pick.values or {}),
        )

    def _check(self, current: _Entrant, pick: _Entrant, seeds: Sequence[int]) -> Check:
        self._try([current, pick], seeds)
        savings = [self._judge(current, [s]).cost - self._judge(pick, [s]).cost for s in seeds]
        saving, margin = fmean(savings), _STUDENT_T * stdev(savings) / math.sqrt(len(seeds))
        return Check(
            seeds=tuple(seeds),
            current=self._judge(current, seeds),
            pick=self._judge(pick, seeds),
            saving=round(saving, 2),
            margin=round(margin, 2),
            confirmed=saving > margin,
        )

    def _try(self, entrants: Sequence[_Entrant], seeds: Sequence[int]) -> None:
        runs = [(entrant, seed) for entrant in entrants for seed in seeds]
        plans = [replace(self._plan, settings=each.settings, seed=seed) for each, seed in runs]
        for (entrant, seed), outcome in zip(runs, self._run(run_trial, plans), strict=True):
            entrant.outcomes[seed] = outcome

    def _judge(self, entrant: _Entrant, seeds: Sequence[int]) -> Candidate:
        joins = [join for seed in seeds for join in entrant.outcomes[seed].joins]
        # Giving up counts as a lopsided match, or matching nobody would look balanced.
        points = 100 * fmean([not it.game or it.game.favourite >= LOPSIDED for it in joins])
        cost = fmean([join.wait for join in joins]) + self._seconds_per_point * points
        return Candidate(entrant.values, summarise(joins), round(cost, 2))
