"""Which charts each result gets."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from daemon.lab.simulation.charts import Axis, Chart, Point, Series
from daemon.lab.simulation.knobs import TARGETS
from daemon.lab.simulation.measures import Summary
from daemon.lab.simulation.simulate import Simulation
from daemon.lab.simulation.tables import COHORTS, is_pick
from daemon.lab.simulation.tune import Candidate, Tuning

_PERCENTILES = {"Median": "p50", "90th percentile": "p90", "99th percentile": "p99"}
_EVEN = 50
Lines = dict[str, list[float | None]]
"""For each line, its value at each load."""


def load_charts(simulation: Simulation) -> list[Chart]:
    everyone = [load.everyone for load in simulation.loads]

    def percentiles(of: Callable[[Summary], object]) -> Lines:
        return {
            name: [getattr(of(summary), key, None) for summary in everyone]
            for name, key in _PERCENTILES.items()
        }

    lopsided: Lines = {"Lopsided": [_in_percent(summary.lopsided) for summary in everyone]}
    return [
        _by_load(simulation, "Wait", "Seconds", percentiles(attrgetter("wait")))._replace(
            note="From joining to a match, or to giving up."
        ),
        _matched_within(simulation),
        _by_load(simulation, "Rating gap", "Points", percentiles(attrgetter("gap")))._replace(
            note="Between the best and the worst side of a match."
        ),
        _by_load(simulation, "Lopsided matches", "Share", lopsided, "%")._replace(
            note="By true skill, the favourite's chance was 75% or more."
        ),
    ]


def cohort_charts(simulation: Simulation) -> list[Chart]:
    def lines(of: Callable[[Summary], float | None]) -> Lines:
        return {
            name: [of(load.cohorts[cohort]) for load in simulation.loads]
            for cohort, name in COHORTS.items()
        }

    waits = lines(lambda summary: summary.wait.mean if summary.wait else None)
    chances = lines(lambda summary: _in_percent(summary.own_chance))
    return [
        _by_load(simulation, "Mean wait", "Seconds", waits)._replace(
            note="The weakest and the strongest are so by true skill."
        ),
        _by_load(simulation, "Own true chance", "Chance", chances, "%", _EVEN)._replace(
            note="To finish ahead of an opponent. 50% is fair."
        ),
    ]


def trade_off(tuning: Tuning) -> Chart:
    knobs = TARGETS[tuning.target].knobs

    def points(candidates: Iterable[Candidate]) -> list[Point]:
        found = []
        for candidate in candidates:
            of, values = candidate.result, candidate.values
            hint = ", ".join(f"{knob.label} {values[knob.key]:g}" for knob in knobs if values)
            if of.wait and of.lopsided is not None:
                found.append(Point(of.wait.mean, 100 * of.lopsided, hint))
        return found

    tried = points(tuning.candidates)
    picked = points(candidate for candidate in tuning.candidates if is_pick(tuning, candidate))
    current = points([tuning.current])
    return Chart(
        "Search time against balance",
        "Each dot is one setting. Down is fairer, and left is quicker.",
        Axis.spanning("Mean wait, seconds", [point.x for point in tried + current]),
        Axis.spanning("Lopsided matches", [point.y for point in tried + current], "%"),
        [
            Series("Tried", tried, joined=False),
            Series("Current", current, joined=False, radius=6),
            Series("Pick", picked, joined=False, radius=6),
        ],
    )


def _by_load(
    simulation: Simulation, title: str, axis: str, lines: Lines, unit: str = "", baseline: float = 0
) -> Chart:
    labels = [f"{load.online:,}" for load in simulation.loads]
    series = [
        Series(
            name,
            [
                Point(index, value, f"{name}, {labels[index]} online: {value:.1f}{unit}")
                for index, value in enumerate(values)
                if value is not None
            ],
        )
        for name, values in lines.items()
    ]
    values = [baseline, *(point.y for line in series for point in line.points)]
    x, y = Axis.of_steps("Players online", labels), Axis.spanning(axis, values, unit)
    return Chart(title, "", x, y, series)


def _matched_within(simulation: Simulation) -> Chart:
    series = [
        Series(
            f"{load.online:,} online",
            [Point(seconds, 100 * share) for seconds, share in load.matched_within.items()],
        )
        for load in simulation.loads
    ]
    return Chart(
        "Matched so far",
        "The share of joins that have a match after each wait.",
        Axis.spanning("Seconds waited", [0, simulation.patience_seconds]),
        Axis.spanning("Matched", [0, 100], "%"),
        series,
    )


def _in_percent(share: float | None) -> float | None:
    return None if share is None else 100 * share
