"""The entry point: gathers the commands and turns an owner's error into a sentence."""

import importlib
import io
import pkgutil
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from daemon.cli import commands
from daemon.errors import KitqueueError

_LISTED_FIRST = ("run", "demo", "files", "operate", "players", "data")
"""Help lists its panels and commands in the order in which their modules are added."""


def _print_version(wanted: bool) -> None:
    if wanted:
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


def build_app() -> typer.Typer:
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
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # On Windows a redirected stream has a legacy code page, which lacks signs such as ⌚.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app()()
    except KitqueueError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
