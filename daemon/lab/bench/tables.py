"""Lays out the benchmark's figures for a terminal."""

from collections.abc import Callable, Mapping, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from daemon.lab.bench.figures import Figure
from daemon.lab.bench.system import Measurement


def _time(seconds: float) -> str:
    unit, size = next(
        (pair for pair in (("s", 1), ("ms", 1e-3)) if seconds >= pair[1]), ("µs", 1e-6)
    )
    return f"{seconds / size:.3g} {unit}"


def _ratio(value: float) -> str:
    return f"1/{1 / value:.0f}" if 0 < value <= 0.1 else f"{value:.3g}×"


_FORMATS: dict[str, Callable[[float], str]] = {
    "ratio": _ratio,
    "seconds": _time,
    "count": "{:.1f}".format,
    "bytes": "{:,.0f} B".format,
}


def cases_table(figures: Mapping[str, Figure]) -> Table:
    table = Table("Case", "Median", "Range", "Ours", "Baseline", "Target", box=box.SIMPLE_HEAD)
    for name, figure in figures.items():
        text = _FORMATS[figure.unit]
        costs = (
            ["", ""] if figure.baseline is None else [_time(figure.ours), _time(figure.baseline)]
        )
        verdict = (" met", "green") if figure.met else (" missed", "red")
        target = "" if figure.target is None else Text.assemble(text(figure.target), verdict)
        spread = f"{text(figure.low)} – {text(figure.high)}" if figure.low < figure.high else ""
        table.add_row(name, text(figure.value), spread, *costs, target)
    return table


_ROWS = (
    ("Joins a second", "joins", "{:,.0f}", 1),
    ("Refused a second", "refused", "{:,.0f}", 1),
    ("Results a second", "results", "{:,.0f}", 1),
    ("Action bars a second", "bars", "{:,.0f}", 1),
    ("Late ticks", "late_ticks", "{:.0f}", 1),
    ("Skipped draws", "skipped_draws", "{:.0f}", 1),
    ("Lost connections", "disconnects", "{:.0f}", 1),
    ("Tick, mean", "tick_mean", "{:,.0f} ms", 1),
    ("Reply, median", "reply_p50", "{:,.1f} ms", 1),
    ("Reply, 99%", "reply_p99", "{:,.0f} ms", 1),
    ("Reply, worst", "reply_max", "{:,.0f} ms", 1),
    ("Reply in the fleet, 99%", "fleet_reply_p99", "{:,.0f} ms", 1),
    ("Result stored, median", "ack_p50", "{:,.0f} ms", 1),
    ("Result stored, 99%", "ack_p99", "{:,.0f} ms", 1),
    ("Sent a second", "bytes_sent", "{:.1f} MB", 1e6),
    ("Daemon's CPU", "cpu", "{:.0%}", 1),
    ("Daemon's memory", "memory", "{:,.0f} MB", 1e6),
    ("Game servers' CPU", "fleet_cpu", "{:.0%}", 1),
)


def system_table(measurements: Sequence[Measurement]) -> Table:
    table = Table(
        "Joins offered", *(f"{each.offered_joins:,}" for each in measurements), box=box.SIMPLE_HEAD
    )
    for label, field, form, divisor in _ROWS:
        values = (getattr(measurement, field) for measurement in measurements)
        table.add_row(
            label, *("-" if each is None else form.format(each / divisor) for each in values)
        )
    return table
