"""The commands that watch a running daemon."""

from typing import Annotated

import typer

from daemon.cli.admin import PlayerArgument, connect, show
from daemon.cli.options import ConfigOption, JsonOption

app = typer.Typer()


@app.command(rich_help_panel="Operate")
def status(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the queues, the servers, and anything that needs fixing.

    Example: `kitqueue status --json`
    """
    from daemon.cli.screens import live
    from daemon.core.reports import Status

    show(connect(config).get(Status, "status"), as_json, live.status)


@app.command(rich_help_panel="Operate")
def top(
    interval: Annotated[float, typer.Option(min=0.2, max=60, help="Seconds between updates.")] = 1,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Watch the queues live. Ctrl-C leaves.

    With `--json` it prints the status as one line each time.

    Example: `kitqueue top`
    """
    from daemon.cli.screens import top

    (top.stream if as_json else top.watch)(config, interval)


@app.command(rich_help_panel="Operate")
def explain(
    player: PlayerArgument, config: ConfigOption = None, as_json: JsonOption = False
) -> None:
    """Say what a player is doing, and why they are still waiting.

    Example: `kitqueue explain Steve`
    """
    from daemon.cli.screens import live
    from daemon.core.reports import Explanation

    show(connect(config).get(Explanation, "players", player, "explain"), as_json, live.explanation)


@app.command(rich_help_panel="Operate")
def doctor(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Check the files, secrets, ports, store and daemon, and name each fix.

    It changes nothing, and exits with 1 if a check fails.

    Example: `kitqueue doctor`
    """
    from daemon.cli.checkup import examine
    from daemon.cli.screens import live

    report = examine(config)
    show(report, as_json, live.checkup)
    raise typer.Exit(0 if report.ok else 1)
