"""A result as one HTML page that needs no other file, no script and no network."""

from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from daemon.lab.simulation import plots, tables
from daemon.lab.simulation.charts import Chart, element, figure
from daemon.lab.simulation.simulate import Simulation
from daemon.lab.simulation.tables import ReportTable
from daemon.lab.simulation.tune import Tuning


def simulation_page(simulation: Simulation) -> str:
    by_kit = map(tables.kits, simulation.loads)
    return _page(
        "kitqueue simulate",
        element("p", tables.about_simulation(simulation)),
        _section(tables.overview(simulation), *plots.load_charts(simulation)),
        *([_section(tables.regions(simulation))] if simulation.regions > 1 else []),
        _section(tables.cohorts(simulation), *plots.cohort_charts(simulation)),
        element("h2", "Kits"),
        *(element("details", element("summary", each.title), _table(each)) for each in by_kit),
    )


def tuning_page(tuning: Tuning) -> str:
    return _page(
        f"kitqueue tune {tuning.target}",
        element("p", tables.about_tuning(tuning)),
        element("div", figure(plots.trade_off(tuning)), class_="charts"),
        element("p", tables.verdict(tuning), class_="verdict"),
        element("pre", tuning.config),
        _section(tables.check(tuning)),
        _section(tables.candidates(tuning)),
    )


def _page(title: str, *parts: Element) -> str:
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", title),
        element("style", files(__package__).joinpath("page.css").read_text(encoding="utf-8")),
    )
    body = element("body", element("main", element("h1", title), *parts))
    page = element("html", head, body, lang="en")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _section(table: ReportTable, *charts: Chart) -> Element:
    section = element("section", element("h2", table.title), _table(table))
    if charts:
        section.append(element("div", *map(figure, charts), class_="charts"))
    return section


def _table(table: ReportTable) -> Element:
    def row(tag: str, cells: list[str]) -> Element:
        labels = (element(tag, cell, class_="label") for cell in cells[: table.labels])
        return element("tr", *labels, *(element(tag, cell) for cell in cells[table.labels :]))

    head = element("thead", row("th", table.headers))
    body = element("tbody", *(row("td", cells) for cells in table.rows))
    return element("div", element("table", head, body), element("p", table.note), class_="table")
