"""`kitqueue top` keeps the status on screen, with each queue along the rating axis."""

import contextlib
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from daemon.cli.remote import Remote
from daemon.cli.screens import live
from daemon.cli.screens.parts import console, duration, table, text
from daemon.core.reports import KitStatus, QueueSample, Status
from daemon.errors import KitqueueError
from daemon.web.trends import Trend
from daemon.web.views import Page

_BARS = "▁▂▃▄▅▆▇█"
_NAME_WIDTH = 14
_FIGURES_WIDTH = 39
_MOST_ALERTS = 2
_TREND_MINUTES = 30
_OTHER_LINES = 12
"""The headline, the trends, the tables' titles and the gaps take this many lines."""


class Sight(NamedTuple):
    status: Status
    queues: Sequence[QueueSample]
    trend: Trend


def watch(config: Path | None, interval: float) -> None:
    """Redraws until Ctrl-C, even across a restart of the daemon. Into a pipe, it draws once."""
    screen, remote = console(), Remote.find(config)
    sight = _look(remote)
    if not screen.is_terminal:
        screen.print(frame(sight, width=100, height=10_000))
        return
    note = Text("Ctrl-C leaves.", "dim")
    with (
        contextlib.suppress(KeyboardInterrupt),
        Live(console=screen, screen=True, auto_refresh=False) as display,
    ):
        trouble: Text | None = None
        while True:
            display.update(Group(frame(sight, *screen.size), trouble or note), refresh=True)
            time.sleep(interval)
            try:
                remote = Remote.find(config) if trouble else remote
                sight, trouble = _look(remote), None
            except KitqueueError as error:
                trouble = text(error, "bold red")


def stream(config: Path | None, interval: float) -> None:
    remote = Remote.find(config)
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            print(msgspec.json.encode(remote.get(Status, "status")).decode(), flush=True)
            time.sleep(interval)


def frame(sight: Sight, width: int, height: int) -> RenderableType:
    """Draws one screen. If it is too small, the shortest queues and idlest servers are left out."""
    status = sight.status
    headline = live.headline(status)
    headline.no_wrap = True
    alerts = [
        Text(line, alert.style)
        for alert in live.alerts(status)[:_MOST_ALERTS]
        for line in textwrap.wrap(alert.plain, width, max_lines=2, placeholder=" …")
    ]
    room = max(height - _OTHER_LINES - len(alerts), 2)
    servers = sorted(status.servers, key=lambda server: -server.load)
    servers = servers[: max(room - len(status.kits), room // 4, 1)]
    busiest = sorted(status.kits, key=lambda kit: -kit.waiting)[: room - len(servers)]
    hidden = {
        "kits": len(status.kits) - len(busiest),
        "servers": len(status.servers) - len(servers),
    }
    left_out = ", ".join(f"{what}: {count}" for what, count in hidden.items() if count)
    return Group(
        headline,
        *alerts,
        Text(),
        _one_line_a_row(_queues([kit for kit in status.kits if kit in busiest], sight, width)),
        _trend_line("Wait", [point.mean_wait for point in sight.trend.points], duration),
        _trend_line("Gap ", [point.mean_gap for point in sight.trend.points], "{:.0f}".format),
        Text(),
        _one_line_a_row(live.servers(servers)) if servers else Text(),
        Text(left_out and f"No room for more {left_out}.", "dim"),
    )


def _queues(kits: list[KitStatus], sight: Sight, width: int) -> Table:
    ratings = {queue.kit: [each.rating for each in queue.waiting] for queue in sight.queues}
    everyone = [rating for sample in ratings.values() for rating in sample]
    low, high = min(everyone, default=0), max(everyone, default=0)
    cells = max(width - _NAME_WIDTH - _FIGURES_WIDTH, 10)
    axis = f"{low:<5.0f}{high:>{cells - 5}.0f}" if everyone else "By rating"
    rows = (
        [*live.kit_row(kit), _histogram(ratings.get(kit.id, []), low, high, cells)] for kit in kits
    )
    return table((*live.KIT_TITLES, axis), rows)


def _one_line_a_row(grid: Table) -> Table:
    grid.columns[0].max_width = _NAME_WIDTH
    for column in grid.columns:
        column.no_wrap, column.overflow = True, "ellipsis"
    return grid


def _look(remote: Remote) -> Sight:
    queues = remote.get(Page[QueueSample], "queues", sample=100).items
    return Sight(remote.get(Status, "status"), queues, remote.get(Trend, "trends"))


def _histogram(ratings: list[float], low: float, high: float, cells: int) -> Text:
    counts = Counter(round((rating - low) / (high - low or 1) * (cells - 1)) for rating in ratings)
    return _bars([counts.get(cell) for cell in range(cells)], least_peak=4)


def _trend_line(title: str, values: list[float | None], say: Callable[[float], str]) -> Text:
    known = [value for value in values[-_TREND_MINUTES:] if value is not None]
    latest = f" mean {say(known[-1])}, by minute" if known else " no matches lately"
    return Text.assemble((f"{title} ", "bold"), _bars(values[-_TREND_MINUTES:], 1), latest)


def _bars(values: Sequence[float | None], least_peak: float) -> Text:
    peak = max([least_peak, *(value or 0 for value in values)])
    bars = Text(no_wrap=True)
    for value in values:
        if value is None:
            bars.append("·", "dim")
        else:
            bars.append(_BARS[round(value / peak * (len(_BARS) - 1))], "cyan")
    return bars
