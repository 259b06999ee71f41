"""Holds what the commands that talk to a running daemon share. It must stay quick to import."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from daemon.errors import KitqueueError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from daemon.cli.remote import Remote

T = TypeVar("T")

PlayerArgument = Annotated[str, typer.Argument(metavar="PLAYER", help="A name or a UUID.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]
LimitOption = Annotated[int, typer.Option(metavar="N", min=1, max=200, help="Rows to show.")]
OffsetOption = Annotated[int, typer.Option(metavar="N", min=0, help="Rows to skip.")]
SeasonOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Default: the current season.")
]


def connect(config: Path | None) -> "Remote":
    from daemon.cli.remote import Remote

    return Remote.find(config)


def is_asked(yes: bool) -> bool:
    """Only a person is asked to confirm: a script has already said what it means."""
    return not yes and (sys.stdin.isatty() or _is_server_console())


def confirm(question: str, yes: bool) -> None:
    if is_asked(yes) and _is_server_console():
        raise KitqueueError(f"{question}\nNothing was changed. To go ahead, add --yes.")
    if is_asked(yes) and not typer.confirm(question, err=True):
        raise KitqueueError("Nothing was changed.")


def _is_server_console() -> bool:
    """The plugin's `kqdaemon` sets this, since the person who types there cannot answer."""
    return "KITQUEUE_NEEDS_YES" in os.environ


def lines(message: str) -> str:
    """Makes a daemon's message safe for a terminal, line by line."""
    from daemon.config.problems import printable

    return "\n".join(printable(line) for line in message.splitlines())


def show(value: T, as_json: bool, as_text: "Callable[[T], RenderableType]") -> None:
    import msgspec

    if as_json:
        print(msgspec.json.format(msgspec.json.encode(value)).decode())
    else:
        from daemon.cli.screens.parts import console

        rendered = as_text(value)
        console().print(rendered, soft_wrap=isinstance(rendered, str))
