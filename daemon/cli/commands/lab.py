"""`kitqueue simulate` and `kitqueue tune`."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.options import ConfigOption, JsonOption
from daemon.errors import KitqueueError

if TYPE_CHECKING:
    from daemon.config import Kit, Settings
    from daemon.lab.simulation.learning import Course
    from daemon.lab.simulation.population import Population
    from daemon.lab.simulation.runner import Run

app = typer.Typer()

MAX_ONLINE = 20_000
MAX_LOADS = 6
LEARNING_ONLINE = 100
LEARNING_PLAYERS = 600


class Tunable(StrEnum):
    RADIUS = "radius"
    WEIGHTS = "weights"


Kits = Annotated[
    list[str] | None, typer.Option("--kit", metavar="KIT", help="Only this kit. Repeat for more.")
]
KitsEach = Annotated[int, typer.Option(min=1, help="Kits that each player queues for at once.")]
Joins = Annotated[
    int,
    typer.Option(
        min=50, max=1_000_000, help="Waits to measure in each run. More means less noise."
    ),
]
Regions = Annotated[
    int, typer.Option(min=1, max=8, help="Regions of equal size, each with a server of its own.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**32, help="The same seed gives the same result.")]
UseHistory = Annotated[
    bool, typer.Option("--history", help="Draw the players from your store's latest matches.")
]
FightSeconds = Annotated[
    int | None,
    typer.Option(min=1, max=3600, help="A fight's mean length. Default: 90, or your history's."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Try a setting without editing the file."),
]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a page of charts.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=60, help="Runs at once. Default: one a core, up to 8.")
]


@app.command(rich_help_panel="Lab")
def simulate(
    config: ConfigOption = None,
    online: Annotated[
        list[int] | None,
        typer.Option(
            min=2,
            max=MAX_ONLINE,
            help="Players online. Repeat for more. Default: 10, 30, 100, 300; with --learn, 100.",
        ),
    ] = None,
    kits: Kits = None,
    kits_each: KitsEach = 3,
    assignments: Assignments = None,
    history: UseHistory = False,
    fight_seconds: FightSeconds = None,
    regions: Regions = 1,
    joins: Joins = 3000,
    learn: Annotated[
        bool,
        typer.Option(
            "--learn",
            help="Instead, play seasons from a cold start, paired by rating and by skill.",
        ),
    ] = False,
    players: Annotated[
        int | None,
        typer.Option(
            min=20,
            max=100_000,
            help="With --learn: all players, online or not. Default: 600, or twice --online.",
        ),
    ] = None,
    matches: Annotated[
        int, typer.Option(min=60, max=10_000_000, help="With --learn: matches in each run.")
    ] = 60_000,
    cheats: Annotated[
        bool, typer.Option("--cheats", help="With --learn: some players try to farm rating.")
    ] = False,
    seed: Seed = 1,
    jobs: Jobs = None,
    html: Html = None,
    as_json: JsonOption = False,
) -> None:
    """Show how long players would wait under your config, and how even their matches would be.

    Example: `kitqueue simulate --online 20 --set elo.matchmaking-look-past=4 --html lab.html`
    """
    from rich.console import Console

    from daemon.lab.simulation import pages, setup, terminal
    from daemon.lab.simulation import simulate as lab
    from daemon.lab.simulation.history import History
    from daemon.lab.simulation.learning import Course
    from daemon.lab.simulation.trial import Plan

    if online and len(set(online)) > MAX_LOADS:
        raise KitqueueError(f"--online: give at most {MAX_LOADS} numbers.")
    _check_folder(html)
    settings = _settings(config, assignments or (), history)
    chosen = setup.open_kits(settings, kits or ())
    if learn:
        if history or html or len(set(online or ())) > 1:
            raise KitqueueError("--learn takes one --online, and no --history or --html.")
        chosen = [kit for kit in chosen if kit.mode == "mmr"]
        if not chosen:
            raise KitqueueError("--learn needs a kit with `mode: mmr`.")
        load = online[0] if online else min(LEARNING_ONLINE, (players or MAX_ONLINE) // 2)
        players = players or max(LEARNING_PLAYERS, 2 * load)
        if players < load:
            raise KitqueueError(f"--players {players}: give at least the {load} who are online.")
        population = _population(settings, chosen, history, fight_seconds)
        plan = Plan(settings, population, _ids(chosen), kits_each, load, joins, seed, regions)
        _learn(Course(plan, players, matches, cheats), jobs, as_json)
        return
    population = _population(settings, chosen, history, fight_seconds)
    own_load = [population.busiest_hour] if isinstance(population, History) else []
    loads = sorted(set(online or [*lab.LOADS, *own_load]))
    plan = Plan(settings, population, _ids(chosen), kits_each, loads[0], joins, seed, regions)
    with _running("Simulating", len(loads), jobs) as run:
        result = lab.simulate(plan, loads, run)
    if as_json:
        _print_json(result)
    else:
        terminal.show_simulation(Console(), result)
    if html:
        _write(html, pages.simulation_page(result))


@app.command(rich_help_panel="Lab")
def tune(
    what: Annotated[
        Tunable,
        typer.Argument(
            metavar="WHAT", help="The radius of mmr kits, or the weights of priority-score kits."
        ),
    ],
    config: ConfigOption = None,
    online: Annotated[
        int | None,
        typer.Option(
            min=2, max=MAX_ONLINE, help="Players online. Default: 30 for radius, 150 for weights."
        ),
    ] = None,
    seconds_per_point: Annotated[
        float,
        typer.Option(
            min=0, max=1000, help="The wait that one percent fewer lopsided matches is worth."
        ),
    ] = 1,
    candidates: Annotated[int, typer.Option(min=1, max=1000, help="Settings to try.")] = 16,
    kits: Kits = None,
    kits_each: KitsEach = 3,
    assignments: Assignments = None,
    history: UseHistory = False,
    fight_seconds: FightSeconds = None,
    regions: Regions = 1,
    joins: Joins = 800,
    seed: Seed = 1,
    jobs: Jobs = None,
    html: Html = None,
    as_json: JsonOption = False,
) -> None:
    """Search for the settings that best trade waiting against balance, and print them.

    Example: `kitqueue tune radius --online 25 --html radius.html`
    """
    from rich.console import Console

    from daemon.lab.simulation import pages, setup, terminal
    from daemon.lab.simulation.history import History
    from daemon.lab.simulation.knobs import TARGETS
    from daemon.lab.simulation.trial import Plan
    from daemon.lab.simulation.tune import Tuner, trial_count

    if math.isnan(seconds_per_point):
        raise KitqueueError("--seconds-per-point: give a number from 0 to 1000.")
    _check_folder(html)
    target = TARGETS[what]
    settings = _settings(config, assignments or (), history)
    chosen = target.choose_kits(setup.open_kits(settings, kits or ()), all_named=bool(kits))
    population = _population(settings, chosen, history, fight_seconds)
    usual = population.busiest_hour if isinstance(population, History) else target.usual_online
    plan = Plan(
        settings, population, _ids(chosen), kits_each, online or usual, joins, seed, regions
    )
    with _running("Tuning", trial_count(candidates), jobs) as run:
        result = Tuner(plan, target, seconds_per_point, run).tune(candidates)
    if as_json:
        _print_json(result)
    else:
        terminal.show_tuning(Console(), result)
    if html:
        _write(html, pages.tuning_page(result))


def _learn(course: "Course", jobs: int | None, as_json: bool) -> None:
    from rich.console import Console

    from daemon.lab.simulation import terminal
    from daemon.lab.simulation.learning import learn

    courses = [replace(course, pair_by="rating"), replace(course, pair_by="skill")]
    with _running("Playing seasons", len(courses), jobs) as run:
        runs = run(learn, courses)
    if as_json:
        _print_json({run.pair_by: run for run in runs})
    else:
        terminal.show_learning(Console(), course, runs)


def _settings(config: Path | None, assignments: Sequence[str], history: bool) -> "Settings":
    from daemon.config import load_settings
    from daemon.lab.simulation.history import as_stored
    from daemon.lab.simulation.setup import with_assignments

    settings = with_assignments(load_settings(config), assignments)
    return as_stored(settings) if history else settings


def _population(
    settings: "Settings", kits: "Sequence[Kit]", history: bool, fight_seconds: int | None
) -> "Population":
    from daemon.lab.simulation.history import load_history
    from daemon.lab.simulation.population import MadeUp

    population = load_history(settings, kits) if history else MadeUp()
    return replace(population, fight_seconds=fight_seconds) if fight_seconds else population


def _ids(kits: "Sequence[Kit]") -> tuple[str, ...]:
    return tuple(kit.id for kit in kits)


@contextmanager
def _running(doing: str, trials: int, jobs: int | None) -> "Iterator[Run]":
    from rich.console import Console
    from rich.progress import Progress

    from daemon.lab.simulation.runner import runner

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(doing, total=trials)
        with runner(trials, jobs, lambda: progress.advance(task)) as run:
            yield run


def _print_json(result: object) -> None:
    from msgspec import json

    print(json.format(json.encode(result).decode()))


def _check_folder(html: Path | None) -> None:
    """Is called before the run, so that nobody waits for a page that cannot be written."""
    if html and not html.parent.is_dir():
        raise KitqueueError(f"--html {html}: the folder {html.parent} does not exist.")


def _write(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise KitqueueError(f"--html {path}: {error.strerror}.") from None
    typer.echo(f"Wrote {path}.", err=True)
