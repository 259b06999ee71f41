"""Draws tables and figures. A player's text is never markup, and cannot steer the terminal."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from daemon.config.problems import printable

if TYPE_CHECKING:
    from daemon.web.views import Page

NONE = "–"
PIPED_WIDTH = 200

Cell = Text | str | int | None


def console() -> Console:
    terminal = Console(markup=False, emoji=False, highlight=False)
    if not terminal.is_terminal:
        terminal.width = PIPED_WIDTH
    return terminal


def text(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style=style)


def table(titles: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Table:
    """A title that begins with > is aligned right."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in titles:
        right = title.startswith(">")
        # An id is there to be copied, so it is never folded.
        whole = right or title == "Match"
        grid.add_column(
            title.lstrip(">"), justify="right" if right else "left", no_wrap=whole, overflow="fold"
        )
    for row in rows:
        grid.add_row(*map(_cell, row))
    return grid


def paged(page: "Page[Any]", body: RenderableType, none: str) -> RenderableType:
    if not page.items:
        return Text(none)
    if page.next_offset is None:
        return body
    return Group(body, Text(f"There are more: add --offset {page.next_offset}.", "dim"))


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    minutes, second = divmod(max(round(seconds), 0), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if hours:
        return f"{days}d {hour}h" if days else f"{hour}h {minute}m"
    return f"{minute}m {second}s" if minute else f"{second}s"


def date(time: float | None, zone: ZoneInfo | None = None) -> str:
    """Shows a time in the given zone, which it names, or else in this machine's."""
    if time is None:
        return NONE
    return f"{datetime.fromtimestamp(time, zone):%Y-%m-%d %H:%M %Z}".rstrip()


def _cell(cell: Cell) -> Text:
    if isinstance(cell, Text):
        return cell
    return text(NONE if cell is None else f"{cell:,}" if isinstance(cell, int) else cell)
