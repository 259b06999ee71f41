"""A result in the terminal. Everything is printed as `Text`, so no name is read as markup."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from daemon.lab.simulation import plots, tables
from daemon.lab.simulation.charts import Chart
from daemon.lab.simulation.learning import Course, Learnt
from daemon.lab.simulation.simulate import Simulation
from daemon.lab.simulation.tables import ReportTable
from daemon.lab.simulation.tune import Tuning

_CANDIDATES_SHOWN = 6
_PLOT_COLUMNS, _PLOT_ROWS = 60, 12
_LABEL_WIDTH = 6
_MARKS = (("o", "cyan"), ("C", "bold yellow"), ("P", "bold green"))


def show_simulation(console: Console, simulation: Simulation) -> None:
    console.print(Text(tables.about_simulation(simulation)))
    _show_table(console, tables.overview(simulation))
    if simulation.regions > 1:
        _show_table(console, tables.regions(simulation))
    _show_table(console, tables.cohorts(simulation))
    if len(simulation.loads[-1].kits) > 1:
        _show_table(console, tables.kits(simulation.loads[-1]))


def show_learning(console: Console, course: Course, runs: Sequence[Learnt]) -> None:
    _show_table(console, tables.learning(course, runs))


def show_tuning(console: Console, tuning: Tuning) -> None:
    console.print(Text(tables.about_tuning(tuning)))
    _show_scatter(console, plots.trade_off(tuning))
    _show_table(console, tables.candidates(tuning, _CANDIDATES_SHOWN))
    _show_table(console, tables.check(tuning))
    console.print(Text(f"\n{tables.verdict(tuning)}\n", "bold"))
    console.print(Text(tuning.config), soft_wrap=True, end="")


def _show_table(console: Console, table: ReportTable) -> None:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(table.headers):
        is_label = index < table.labels
        drawn.add_column(Text(header), justify="left" if is_label else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    console.print(Text(f"\n{table.title}", "bold"), drawn, Text(table.note, "dim"))


def _show_scatter(console: Console, chart: Chart) -> None:
    def column(value: float) -> int:
        return round(chart.x.place(value, 0, _PLOT_COLUMNS))

    def row(value: float) -> int:
        return round(chart.y.place(value, _PLOT_ROWS, 0))

    marks = {
        (row(point.y), column(point.x)): mark
        for series, mark in zip(chart.series, _MARKS, strict=True)
        for point in series.points
    }
    labels = {row(value): label for value, label in chart.y.ticks}
    lines = [Text(f"\n{chart.title}", "bold"), Text(chart.y.title, "dim")]
    for y in range(_PLOT_ROWS + 1):
        cells = (marks.get((y, x), " ") for x in range(_PLOT_COLUMNS + 1))
        lines.append(Text.assemble(f"{labels.get(y, ''):>{_LABEL_WIDTH}} │", *cells))
    scale = ""
    for value, label in chart.x.ticks:
        scale = scale.ljust(_LABEL_WIDTH + 2 + column(value) - len(label) // 2) + label
    lines += [Text(f"{'':{_LABEL_WIDTH}} └{'─' * (_PLOT_COLUMNS + 1)}"), Text(scale)]
    keys = "  ".join(f"{m} {each.name}" for each, (m, _) in zip(chart.series, _MARKS, strict=True))
    lines.append(Text(f"{'':{_LABEL_WIDTH + 2}}{chart.x.title}      {keys}", "dim"))
    console.print(*lines, sep="\n", soft_wrap=True)
