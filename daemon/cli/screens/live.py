"""Draws the daemon's status, a player's wait, and the doctor's findings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from daemon.cli.screens.parts import Cell, date, duration, table, text
from daemon.core.reports import Explanation, KitStatus, KitWait, ServerReport, Status

if TYPE_CHECKING:
    from daemon.cli.checkup import Report

KIT_TITLES = ("Kit", "State", ">Waiting", ">Fighting", ">Wait")
_LOAD_CELLS = 10
_VERDICT_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red"}


def status(report: Status) -> RenderableType:
    kits = table(KIT_TITLES, map(kit_row, report.kits))
    connected = (Text(), servers(report.servers)) if report.servers else ()
    return Group(headline(report), *alerts(report), Text(), kits, *connected)


def headline(report: Status) -> Text:
    if report.rotating:
        state = ("rotating: every queue is locked", "yellow")
    else:
        state = ("every queue is locked", "red") if report.locked else ("open", "green")
    zone = ZoneInfo(report.time_zone)
    return Text.assemble(
        (f"Season {report.season}", "bold"),
        " · ",
        state,
        f" · rotates on {date(report.next_rotation, zone)}" if report.next_rotation else "",
        f"\n{report.online:,} online · {report.waiting:,} waiting · {report.fighting:,} fighting",
        f" · {report.running:,} running, {report.unfinished:,} unfinished",
    )


def alerts(report: Status) -> list[Text]:
    return [text(f"! {alert.message}", "yellow") for alert in report.alerts]


def kit_row(kit: KitStatus) -> list[Cell]:
    if not kit.open:
        state = Text("closed", "dim")
    elif not kit.hosted:
        state = Text("no arena", "yellow")
    else:
        state = Text("locked", "red") if kit.locked else Text("open", "green")
    return [kit.name, state, kit.waiting, kit.fighting, duration(kit.estimate)]


def servers(reports: Sequence[ServerReport]) -> Table:
    """Has a column of regions only if a server reports one."""
    titles = ["Server", ">Players", ">Matches", "Load", "Notes"]
    rows = [_server_row(server) for server in reports]
    if any(server.region for server in reports):
        titles.insert(1, "Region")
        for row, server in zip(rows, reports, strict=True):
            row.insert(1, server.region)
    return table(titles, rows)


def explanation(found: Explanation) -> RenderableType:
    place = f"on {found.server}" if found.server else "between servers"
    facts = [f"{found.name} is {found.activity} {place} ({found.state})", found.address]
    facts.append(found.region and f"region {found.region}")
    facts.append(found.match and f"match {found.match}")
    facts.append(f"party: {', '.join(found.party)}" if found.party else None)
    parts: list[RenderableType] = [text(" · ".join(filter(None, facts)), "bold")]
    if found.queues:
        titles = ("Kit", ">Rating", ">Accepts", ">Waited", "Reason", "Nearest")
        parts += [Text(), table(titles, map(_wait_row, found.queues))]
    skills = (f"{it.kit} {it.skill:.0f} ± {it.deviation:.0f}" for it in found.skills)
    parts += [Text(), Text("Hidden skill:", "dim"), text(" · ".join(skills))]
    return Group(*parts, Text(), Text("They are told:", "dim"), *map(text, found.lines))


def checkup(report: "Report") -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for each in report.findings:
        verdict = Text(each.verdict, _VERDICT_STYLES[each.verdict])
        grid.add_row(verdict, text(each.check, "bold"), text(each.message))
    return grid


def _server_row(server: ServerReport) -> list[Cell]:
    filled = round(min(server.load, 1) * _LOAD_CELLS)
    load = Text.assemble(
        ("━" * filled, "red" if server.load >= 0.9 else "green"),
        ("─" * (_LOAD_CELLS - filled), "dim"),
        f" {server.load:4.0%}",
    )
    notes = {
        "draining": server.draining,
        "backed off": server.backed_off,
        "no lobby": not server.lobby_spawn,
    }
    matches = server.matches if server.capacity is None else f"{server.matches}/{server.capacity}"
    noted = Text(", ".join(note for note, holds in notes.items() if holds), "yellow")
    return [server.name, server.players, matches, load, noted]


def _wait_row(wait: KitWait) -> list[Cell]:
    ticket = wait.ticket
    low, high = ("any" if edge is None else f"{edge:.0f}" for edge in (ticket.low, ticket.high))
    accepts = "any" if low == high == "any" else f"{low} to {high}"
    return [
        wait.kit,
        f"{ticket.rating:.0f}",
        accepts,
        duration(ticket.wait),
        wait.reason,
        wait.other,
    ]
