"""The entry point: gathers the commands and turns an owner's error into a sentence."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer
from typer.models import CommandInfo

from daemon.cli import commands
from daemon.errors import KitqueueError

_LISTED_FIRST = ("run", "demo", "files", "operate", "players", "data")
"""Help lists a panel's commands in the order in which their modules are added."""
_PANELS = ("Run", "Operate", "Staff", "Ratings", "Data", "Lab")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kitqueue {version('kitqueue')}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Matchmaking, ratings and seasons for Minecraft PvP networks.

    Start with `kitqueue demo` to look around, or `kitqueue run` to serve a network.
    """


def build_app(only: str | None = None) -> typer.Typer:
    """Typer prepares every command before it runs one, so `only` leaves the others out.

    Once that command is found, the remaining modules are not even imported.
    """
    app = typer.Typer(
        name="kitqueue",
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    found = (module.name for module in pkgutil.iter_modules(commands.__path__))
    for name in dict.fromkeys([*_LISTED_FIRST, *found]):
        module: typer.Typer = importlib.import_module(f"{commands.__name__}.{name}").app
        app.registered_commands += module.registered_commands
        app.registered_groups += module.registered_groups
        if any(_name_of(it) == only for it in module.registered_commands):
            break
    else:
        from daemon.cli.declared import add_actions

        add_actions(app)
    app.registered_commands.sort(key=lambda it: _PANELS.index(str(it.rich_help_panel)))
    named = [it for it in app.registered_commands if _name_of(it) == only]
    groups = [it for it in app.registered_groups if it.name == only]
    if named or groups:
        app.registered_commands, app.registered_groups = named, groups
    return app


def _name_of(command: CommandInfo) -> str:
    return command.name or getattr(command.callback, "__name__", "").replace("_", "-")


def main() -> None:
    # Most of what a command creates is imported code, which the collector would walk in vain.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # On Windows a redirected stream has a legacy code page, which lacks signs such as ⌚.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app(only=next(iter(sys.argv[1:]), None))()
    except KitqueueError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
