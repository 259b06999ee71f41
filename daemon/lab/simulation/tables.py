"""The lab's results as plain text in tables, which the terminal and the page both show."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from daemon.lab.simulation.knobs import TARGETS
from daemon.lab.simulation.learning import SEASONS, Course, Learnt
from daemon.lab.simulation.measures import Spread, Summary
from daemon.lab.simulation.simulate import Load, Simulation
from daemon.lab.simulation.tune import Candidate, Tuning

COHORTS = {
    "newcomers": "Newcomers",
    "weakest": "Weakest 5%",
    "strongest": "Strongest 5%",
    "others": "All others",
}
_LOPSIDED = "Lopsided: the truly better side's chance to beat another was 75% or more."
_NOTHING = "–"
_PERCENTILES = "50 / 90 / 99%"


class ReportTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""
    labels: int = 1
    """How many columns, from the left, are words."""


def about_simulation(simulation: Simulation) -> str:
    kits, each = len(simulation.loads[0].kits), simulation.kits_each
    where = "one kit" if kits == 1 else f"up to {each} of {kits} kits"
    return (
        f"Simulated with {simulation.population}, seed {simulation.seed}. Players queue in "
        f"{where}, give up after {simulation.patience_seconds} s, and fight for about "
        f"{simulation.fight_seconds:.0f} s."
    )


def overview(simulation: Simulation) -> ReportTable:
    headers = ["Online", "Joins\n/ min", "Mean\nwait", f"Wait, s\n{_PERCENTILES}", "Gave\nup"]
    headers += ["Mean\ngap", f"Rating gap\n{_PERCENTILES}", "Lopsided"]
    rows = []
    for load in simulation.loads:
        of = load.everyone
        row = [f"{load.online:,}", f"{load.joins_per_minute:,.0f}", *_waits(of)]
        rows.append([*row, _mean(of.gap, "{:.0f}"), _percentiles(of.gap), _percent(of.lopsided)])
    return ReportTable("From quiet to busy", headers, rows, _LOPSIDED, labels=0)


def regions(simulation: Simulation) -> ReportTable:
    rows = [[f"{load.online:,}", _percent(load.everyone.crossed)] for load in simulation.loads]
    note = "Across regions: matches between players of different regions."
    title = f"In {simulation.regions} regions of equal size"
    return ReportTable(title, ["Online", "Across regions"], rows, note, labels=0)


def learning(course: Course, runs: Sequence[Learnt]) -> ReportTable:
    """A column for each way of pairing."""
    figures: dict[str, Callable[[Learnt], str]] = {
        "Lopsided": lambda run: _percent(run.lopsided),
        "Mean wait": lambda run: _mean(run.everyone.wait, "{:.1f} s"),
        "  the weakest 5%": lambda run: _mean(run.cohorts["weakest"].wait, "{:.1f} s"),
        "  the strongest 5%": lambda run: _mean(run.cohorts["strongest"].wait, "{:.1f} s"),
        "Gave up": lambda run: _percent(run.everyone.gave_up),
        "Ladder": lambda run: _number(run.ladder, "{:.2f}"),
    }
    if course.plan.regions > 1:
        figures["Across regions"] = lambda run: _percent(run.everyone.crossed)
    rows = [[name, *map(figure, runs)] for name, figure in figures.items()]
    for cheat in dict.fromkeys(name for run in runs for name in run.gains):
        rows.append([f"Gain: {cheat}", *(_number(it.gains.get(cheat), "{:+.0f}") for it in runs)])
    title = (
        f"{course.plan.online:,} of {course.players:,} players online, "
        f"{course.matches:,} matches in {SEASONS} seasons"
    )
    note = f"{_LOPSIDED} Ladder: the rank correlation of rating and true skill at a season's end."
    note += " Gain: the rating that cheating added to honest play." * course.cheats
    return ReportTable(title, ["", *(f"Paired by {run.pair_by}" for run in runs)], rows, note)


def cohorts(simulation: Simulation) -> ReportTable:
    headers = ["Online", "Players", "Joins", "Mean\nwait", f"Wait, s\n{_PERCENTILES}", "Gave\nup"]
    rows = []
    for load in simulation.loads:
        for index, (cohort, of) in enumerate(load.cohorts.items()):
            row = ["" if index else f"{load.online:,}", COHORTS[cohort], f"{of.joins:,}"]
            rows.append([*row, *_waits(of), _percent(of.own_chance)])
    note = "Own chance: their true chance to finish ahead of an opponent."
    return ReportTable("Newcomers and extremes", [*headers, "Own\nchance"], rows, note, labels=2)


def kits(load: Load) -> ReportTable:
    headers = ["Kit", "Joins", "Mean\nwait", f"Wait, s\n{_PERCENTILES}", "Gave\nup", "Mean\ngap"]
    headers += ["Lopsided", "Comes\nfirst", "Match\nsize"]
    rows = []
    for kit, of in load.kits.items():
        row = [kit, f"{of.joins:,}", *_waits(of), _mean(of.gap, "{:.0f}"), _percent(of.lopsided)]
        rows.append([*row, _percent(of.favourite_outright), _number(of.match_size, "{:.1f}")])
    note = "Comes first: the best side's true chance to win outright."
    return ReportTable(f"Each kit with {load.online:,} online", headers, rows, note)


def about_tuning(tuning: Tuning) -> str:
    return (
        f"Tried {len(tuning.candidates)} settings for {', '.join(tuning.kits)} with "
        f"{tuning.online:,} players online, on {tuning.population}."
    )


def candidates(tuning: Tuning, most: int | None = None) -> ReportTable:
    shown = [("Current", tuning.current)]
    for place, candidate in enumerate(tuning.candidates[:most], 1):
        shown.append(("Pick" if is_pick(tuning, candidate) else str(place), candidate))
    note = (
        f"Cost: the mean wait, plus {tuning.seconds_per_point:g} s for each percent of "
        "matches that are lopsided. The pick is the best of the first three over more seeds."
    )
    return _candidate_table(f"The search, on seed {tuning.seeds[0]}", tuning, shown, note)


def check(tuning: Tuning) -> ReportTable:
    done = tuning.check
    title = f"The check, on unseen seeds {done.seeds[0]} to {done.seeds[-1]}"
    shown = [("Current", done.current), ("Pick", done.pick)]
    return _candidate_table(title, tuning, shown, _LOPSIDED)


def verdict(tuning: Tuning) -> str:
    done = tuning.check
    change = f"{abs(done.saving):.1f} ± {done.margin:.1f} s"
    if done.confirmed:
        return f"The pick holds: it lowers the cost by {change}. Merge these lines into config.yml:"
    if done.saving < -done.margin:
        return f"Keep your settings: the pick raises the cost by {change}. It was:"
    return (
        f"Keep your settings: the pick {'lowers' if done.saving > 0 else 'raises'} the cost by "
        f"{change}, which may be luck. More --joins would tell. It was:"
    )


def is_pick(tuning: Tuning, candidate: Candidate) -> bool:
    return candidate.values == tuning.check.pick.values


def _candidate_table(
    title: str, tuning: Tuning, shown: list[tuple[str, Candidate]], note: str
) -> ReportTable:
    knobs = TARGETS[tuning.target].knobs
    headers = ["", *(knob.label for knob in knobs), "Mean\nwait", "Gave\nup", "Lopsided", "Cost"]
    rows = []
    for name, candidate in shown:
        of, values = candidate.result, candidate.values
        row = [name, *(f"{values[knob.key]:g}" if values else "varies" for knob in knobs)]
        row += [_mean(of.wait, "{:.1f} s"), _percent(of.gave_up), _percent(of.lopsided)]
        rows.append([*row, f"{candidate.cost:.1f}"])
    return ReportTable(title, headers, rows, note)


def _waits(of: Summary) -> list[str]:
    return [_mean(of.wait, "{:.1f} s"), _percentiles(of.wait), _percent(of.gave_up)]


def _percentiles(spread: Spread | None) -> str:
    if spread is None:
        return _NOTHING
    # Waits end in half a second, which rounding to even would show as 0.
    return " / ".join(str(int(value + 0.5)) for value in (spread.p50, spread.p90, spread.p99))


def _mean(spread: Spread | None, form: str) -> str:
    return _number(spread.mean if spread else None, form)


def _percent(share: float | None) -> str:
    return _number(share, "{:.1%}")


def _number(value: float | None, form: str) -> str:
    return _NOTHING if value is None else form.format(value)
