"""`kitqueue bench`."""

from typing import Annotated

import typer

from daemon.cli.options import JsonOption
from daemon.errors import KitqueueError

app = typer.Typer()

_SYSTEM = "The whole system"
_MAX_JOINS = 100_000


@app.command(rich_help_panel="Lab")
def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="CASE", help="Default: all of them.")
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, max=100, help="Runs of each case.")] = 3,
    scale: Annotated[
        float,
        typer.Option(min=0.001, max=10, help="Multiplies the numbers of players and servers."),
    ] = 1,
    system: Annotated[
        bool,
        typer.Option(
            "--system",
            help="Instead, load a real daemon with 200 game servers and 100,000 players.",
            rich_help_panel=_SYSTEM,
        ),
    ] = False,
    joins: Annotated[
        list[int] | None,
        typer.Option(
            min=1,
            max=_MAX_JOINS,
            help="Joins a second; default 1000. Repeat it to raise the load in steps.",
            rich_help_panel=_SYSTEM,
        ),
    ] = None,
    seconds: Annotated[
        float,
        typer.Option(
            min=1, max=3600, help="How long to measure each rate.", rich_help_panel=_SYSTEM
        ),
    ] = 30,
    store: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="An empty PostgreSQL database to fill. Default: SQLite, in a temporary folder.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the real code beside plain baselines. All the cases take a quarter of an hour.

    A ratio is our cost over the baseline's, so less is better. Your config and data are not used.

    Examples: `kitqueue bench steady burst`, `kitqueue bench --system --joins 1000 --joins 2000`
    """
    from rich.console import Console

    from daemon.cli.admin import show
    from daemon.lab.bench import system as whole_system
    from daemon.lab.bench import tables
    from daemon.lab.bench.cases import CASES, ON_POSTGRES, run_case

    if unknown := [name for name in names or () if name not in CASES]:
        raise KitqueueError(f"There is no case {unknown[0]}. The cases are {', '.join(CASES)}.")
    if names if system else joins:
        raise KitqueueError("Either name cases, or use --system with its --joins.")
    if store and not system and names not in [[name] for name in ON_POSTGRES]:
        raise KitqueueError(f"--store goes with --system, or with one of {', '.join(ON_POSTGRES)}.")
    progress = Console(stderr=True).status("starting")
    if system:
        players, servers = int(100_000 * scale), max(2, int(200 * scale))
        load = whole_system.BenchTraffic(players, servers, joins or [1000], seconds, store)
        with progress:
            outcomes = whole_system.measure(load, progress.update)
        show(outcomes, as_json, tables.system_table)
        return
    figures = {}
    with progress:
        for name in names or CASES:
            progress.update(name)
            figures[name] = run_case(name, repeats, scale, store)
    show(figures, as_json, tables.cases_table)
