"""`kitqueue simulate`: the same config and population at several loads."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct

from daemon.lab.simulation.crowd import PATIENCE_SECONDS, Join
from daemon.lab.simulation.measures import Summary, by_cohort, summarise
from daemon.lab.simulation.runner import Run
from daemon.lab.simulation.trial import Outcome, Plan, run_trial

LOADS = (10, 30, 100, 300)
_MARKS = (0, 1, 2, 3, 5, 7, *range(10, PATIENCE_SECONDS + 1, 5))


class Load(Struct, frozen=True):
    online: int
    joins_per_minute: float
    everyone: Summary
    cohorts: dict[str, Summary]
    kits: dict[str, Summary]
    """A join counts for the kit that it played or, if it gave up, for each that it waited in."""
    matched_within: dict[int, float]
    """The share of joins that had a match after so many seconds."""


class Simulation(Struct, frozen=True):
    population: str
    seed: int
    kits_each: int
    regions: int
    fight_seconds: float
    patience_seconds: int
    loads: tuple[Load, ...]


def simulate(plan: Plan, loads: Sequence[int], run: Run) -> Simulation:
    """Runs `plan` with each of these numbers of players online."""
    plans = [replace(plan, online=online) for online in loads]
    return Simulation(
        population=plan.population.description,
        seed=plan.seed,
        kits_each=plan.kits_at_once,
        regions=plan.regions,
        fight_seconds=round(plan.population.fight_seconds, 1),
        patience_seconds=PATIENCE_SECONDS,
        loads=tuple(map(_load, plans, run(run_trial, plans))),
    )


def _load(plan: Plan, outcome: Outcome) -> Load:
    joins, kits = outcome.joins, [plan.settings.config.kits[kit] for kit in plan.kits]
    waits = sorted(join.wait for join in joins if join.game)
    return Load(
        online=plan.online,
        joins_per_minute=round(60 * len(joins) / outcome.seconds, 1),
        everyone=summarise(joins),
        cohorts=by_cohort(joins),
        kits={kit.id: summarise([j for j in joins if _counts_for(j, kit.address)]) for kit in kits},
        matched_within={mark: round(bisect_right(waits, mark) / len(joins), 4) for mark in _MARKS},
    )


def _counts_for(join: Join, kit: str) -> bool:
    return join.game.kit == kit if join.game else kit in join.kits
