"""Watching and steering a running daemon."""

from typing import Annotated

import typer

from daemon.cli.admin import PlayerArgument, YesOption, act, confirm, connect, show
from daemon.cli.options import ConfigOption, JsonOption

app = typer.Typer()

KitArgument = Annotated[
    str | None, typer.Argument(metavar="KIT", help="Or a type, or kit:type. Default: all.")
]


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
def reload(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Read config.yml and lang/ again, keeping every queue and match.

    If they have a problem it is listed, and nothing changes.

    Example: `kitqueue reload`
    """
    from daemon.cli.screens.parts import lines
    from daemon.web.views import Reloaded

    show(connect(config).post(Reloaded, "reload"), as_json, lambda done: lines(done.message))


@app.command(rich_help_panel="Operate")
def lock(
    kit: KitArgument = None,
    yes: YesOption = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Empty the queues and refuse joins. Running matches finish.

    Example: `kitqueue lock sumo`
    """
    confirm(f"Empty and lock {f'the queue for {kit}' if kit else 'every queue'}?", yes)
    act(config, as_json, "lock", kit=kit)


@app.command(rich_help_panel="Operate")
def unlock(
    kit: KitArgument = None, config: ConfigOption = None, as_json: JsonOption = False
) -> None:
    """Open the queues again.

    Example: `kitqueue unlock`
    """
    act(config, as_json, "unlock", kit=kit)


@app.command(rich_help_panel="Operate")
def drain(
    server: Annotated[str, typer.Argument(metavar="SERVER", help="As `status` names it.")],
    undo: Annotated[bool, typer.Option("--undo", help="Send it matches again.")] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Send a game server no new matches, so that it can restart.

    Its running matches finish. The drain ends when it comes back with none, or with `--undo`.

    Example: `kitqueue drain arena-2`
    """
    act(config, as_json, "servers", server, "undrain" if undo else "drain")


@app.command("start-match", rich_help_panel="Operate")
def start_match(
    kit: Annotated[str, typer.Argument(metavar="KIT", help="The kit's key.")],
    sides: Annotated[list[str], typer.Argument(metavar="SIDE...", help="Names, with commas.")],
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start an unrated match among players who are online and free, as for a tournament.

    Example: `kitqueue start-match sumo Ann,Bob Cat,Dan`
    """
    names = [[name.strip() for name in side.split(",")] for side in sides]
    act(config, as_json, "matches", kit=kit, sides=names)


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
