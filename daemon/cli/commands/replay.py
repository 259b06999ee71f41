"""`kitqueue replay`."""

import json
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(rich_help_panel="Lab")
def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The scenario.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON event a line.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every action bar and teaser, as --json does.")
    ] = False,
    # Not ConfigOption: a bug report must replay alike in any folder and any environment.
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Lay the scenario over this config, not the defaults."),
    ] = None,
) -> None:
    """Run a scenario through the real rules under a virtual clock, and show what happens.

    Example: `kitqueue replay --config config.yml rematch.yml`
    """
    from daemon.config import load_settings
    from daemon.lab.replay.runner import replay as run
    from daemon.lab.replay.scenario import load_scenario

    scenario = load_scenario(file, load_settings(config) if config else None)
    if as_json:
        for happening in run(scenario):
            print(json.dumps(happening, ensure_ascii=False))
        return

    from rich.console import Console

    from daemon.lab.replay.view import describe, without_repeats

    console = Console(soft_wrap=True)
    happenings = run(scenario, render=str)
    for happening in happenings if everything else without_repeats(happenings):
        console.print(describe(happening))
