"""Shows the results of the commands that open the store themselves."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console, Group, RenderableType
from rich.progress import Progress as ProgressBar

from daemon.cli.screens.parts import NONE, Cell, count, date, duration, paged, table, text
from daemon.core.model.records import shown
from daemon.lab.backtest.scoring import Backtest, Score, SkillScore
from daemon.store.progress import Progress
from daemon.store.reads import AuditEntry, Suspects
from daemon.store.transfer.copying import Restored
from daemon.store.transfer.importing import Imported
from daemon.store.transfer.kit_map import KitMove
from daemon.web.views import Page

T = TypeVar("T")

_SECONDS_A_FRAME = 0.1


@contextmanager
def progress_bar(hidden: bool = False) -> Iterator[Progress]:
    """Draws the bar only as it advances, since a thread to draw it would slow SQLite down."""
    terminal, drawn_at = Console(stderr=True), 0.0
    hidden = hidden or not terminal.is_terminal
    with ProgressBar(console=terminal, transient=True, disable=hidden, auto_refresh=False) as bar:
        tasks = {"": bar.add_task("Working", total=None)}

        def advance(step: str, done: int, total: int | None) -> None:
            nonlocal drawn_at
            if step not in tasks:
                bar.remove_task(tasks.popitem()[1])
                tasks[step] = bar.add_task(step, total=total)
            bar.update(tasks[step], completed=done)
            if time.monotonic() - drawn_at > _SECONDS_A_FRAME:
                drawn_at = time.monotonic()
                bar.refresh()

        yield advance


def page(one_extra: Sequence[T], offset: int, limit: int) -> Page[T]:
    next_offset = offset + limit if len(one_extra) > limit else None
    return Page(one_extra[:limit], offset, limit, next_offset, None)


def imported(report: Imported) -> RenderableType:
    def row(move: KitMove) -> list[Cell]:
        if move.kit is None:
            return [move.source, text("left out", "yellow"), move.rows, None, None]
        ends = [str(shown(end)) for end in (move.lowest, move.highest) if end is not None]
        spread = " to ".join(ends) or NONE
        return [move.source, move.kit, move.rows, f"{move.offset:+g}", spread]

    added, replaced = ("Would add", "replace") if report.dry_run else ("Added", "replaced")
    summary = [f"{added} {report.added:,} and {replaced} {count(report.replaced, 'rating')}."]
    if report.kept:
        summary.append(f"Kept {count(report.kept, 'rating')} that you already had.")
    if report.dry_run:
        summary.append("Nothing was stored.")
    return Group(
        text(f"{report.source}: {count(report.players, 'player')}", "bold"),
        table(["Its kit", "Your kit", ">Players", ">Offset", ">Ratings"], map(row, report.kits)),
        *(text(note, "yellow") for note in report.notes),
        text(" ".join(summary)),
    )


def _contents(report: Restored) -> str:
    players = count(report.rows.get("players", 0), "player")
    matches = count(report.rows.get("matches", 0), "match", "matches")
    return f"{count(sum(report.rows.values()), 'row')} ({players}, {matches})"


def restored(report: Restored) -> str:
    if report.already_there:
        return f"{report.target} already holds exactly these {_contents(report)}."
    if report.dry_run:
        return f"Would restore {_contents(report)}. Nothing was stored."
    return f"Restored {_contents(report)} to {report.target}."


def copied(report: Restored) -> str:
    if report.already_there:
        return restored(report)
    return (
        f"Copied {_contents(report)} to {report.target}.\n"
        "Every row is the same in both, and ratings and coins add up. Set store.url to use it."
    )


def boosting(pairs: Page[Suspects], days: int) -> RenderableType:
    titles = ["Winner", "Loser", ">Won", ">Short", ">Median", ">Of all wins", "Signs"]
    rows: list[list[Cell]] = [
        [
            *(pair.winner.name, pair.loser.name, f"{pair.wins} of {pair.matches}", pair.short),
            *(duration(pair.median_seconds), f"{pair.share_of_wins:.0%}"),
            text(", ".join(pair.signs), "red" if len(pair.signs) > 1 else "yellow"),
        ]
        for pair in pairs.items
    ]
    advice = text("These are leads, not proof. --json has the matches' ids, to void them.", "dim")
    none = f"No pair looks traded in the last {days} days."
    return paged(pairs, Group(table(titles, rows), advice), none)


def audit_log(entries: Page[AuditEntry]) -> RenderableType:
    rows = [
        [
            date(e.at),
            e.actor,
            e.action,
            e.name or e.player,
            ", ".join(map("=".join, e.detail.items())),
        ]
        for e in entries.items
    ]
    return paged(entries, table(["When", "Who", "Did", "Player", "Detail"], rows), "Nothing yet.")


def backtest(result: Backtest) -> RenderableType:
    def row(score: Score, note: str) -> list[Cell]:
        k_factor = None if score.k_factor is None else f"{score.k_factor:g}"
        return [
            score.model,
            k_factor,
            *quality(score),
            f"{score.top_rating:.1f}",
            text(note, "green"),
        ]

    def quality(score: Score | SkillScore) -> list[Cell]:
        accuracy = None if score.accuracy is None else f"{score.accuracy:.1%}"
        return [f"{score.brier:.6f}", f"{score.log_loss:.4f}", accuracy]

    rows = [row(result.configured, "as configured")]
    rows += [row(score, "best K" if score is result.best else "") for score in result.candidates]
    rows.append(["skill", None, *quality(result.skill), None, text("hidden", "green")])
    on_skill = "Skill does not clearly predict these better, so `pair-by: skill` may not help."
    if result.skill.clearly_better:
        advice = (
            "and you pair by it" if result.paired_by_skill else "so `pair-by: skill` would help"
        )
        on_skill = f"Skill predicts these clearly better than ratings, {advice}."
    verdict = "No K tried is clearly better than your settings."
    if result.clearly_better:
        verdict = f"To use the best: elo: {{model: elo, k-factor: {result.best.k_factor:g}}}"
    return Group(
        text(f"{result.matches:,} matches of {result.players:,} players", "bold"),
        table(["Model", ">K", ">Brier", ">Log loss", ">Favourite won", ">Top rating", ""], rows),
        text(f"A lower Brier score is better; a coin toss has {result.coin_toss:.3g}.", "dim"),
        text(verdict),
        text(on_skill),
    )
