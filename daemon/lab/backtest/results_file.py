"""Reads results from a CSV file, for a backtest."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from daemon.config.problems import quoted
from daemon.core.model.records import Terms
from daemon.errors import KitqueueError
from daemon.lab.backtest.history import LoggedMatch, MatchLog, Seat
from daemon.store.transfer.dates import date_reader
from daemon.store.transfer.numbers import parse_number
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.spreadsheet import Sheet, title_of

_WORDS = {
    **dict.fromkeys(("w", "win", "won", "true"), 1.0),
    **dict.fromkeys(("l", "loss", "lost", "false"), 0.0),
    **dict.fromkeys(("d", "draw", "tie", "½", "1/2"), 0.5),
}


class Columns(NamedTuple):
    results: str
    """Two players, and then the first one's result or each one's score."""
    kit: str | None = None
    date: str | None = None


def csv_history(path: Path, columns: Columns, terms_in: Callable[[str], Terms]) -> MatchLog:
    """Rows are rated by date, if there is one, and else in the file's order."""
    titles = [title_of(title) for title in columns.results.split(",")]
    if len(titles) not in (3, 4) or len(set(titles) - {""}) != len(titles):
        raise KitqueueError(
            "--columns takes three titles, such as team1,team2,result1, or four with two scores."
        )
    kit_title, date_title = title_of(columns.kit or ""), title_of(columns.date or "")
    needed = [title for title in (*titles, kit_title, date_title) if title]
    sheet = Sheet(
        path, set(needed).issubset, f"{', '.join(needed)} (or name others with --columns)"
    )
    indexes = {title: sheet.column(title) or 0 for title in needed}
    history, problems = MatchLog(), Problems()
    rows = [
        (line, {it: cells[at] for it, at in indexes.items()})
        for line, cells in sheet.rows(problems)
    ]
    time_of = date_reader(row[date_title] for _, row in rows if date_title)
    for line, row in rows:
        with problems.at(sheet.place(line)):
            kit = _folded(row[kit_title], kit_title) if kit_title else ""
            terms = terms_in(kit)
            one, other = (
                history.seat(kit, Seat(_folded(row[it], it), row[it], terms.starting_rating))
                for it in titles[:2]
            )
            if one == other:
                raise ValueError(f"{quoted(row[titles[0]])} is on both sides")
            at = time_of(row[date_title]) if date_title else 0.0
            scores = [(0, 1, _outcome(row, titles[2:]))]
            history.games.append(LoggedMatch(terms, kit, at, ((one,), (other,)), scores, scores))
    problems.raise_any("Nothing was rated.")
    if not history.games:
        raise KitqueueError(f"{path} has no results under its titles.")
    if history.games[0].at > history.games[-1].at:
        history.games.reverse()  # So that a day's games, too, come oldest first.
    history.games.sort(key=lambda game: game.at)
    return history


def _folded(name: str, title: str) -> str:
    if not name:
        raise ValueError(f"{title} is empty")
    if not name.isprintable() and any(unicodedata.category(char) == "Cc" for char in name):
        raise ValueError(f"{title} is {quoted(name)}, which has a control character")
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _outcome(row: dict[str, str], titles: list[str]) -> float:
    if len(titles) == 1:
        return _result(row[titles[0]], titles[0])
    own, theirs = (_points(row[title], title) for title in titles)
    return 0.5 if own == theirs else float(own > theirs)


def _points(text: str, title: str) -> float:
    try:
        return parse_number(text)
    except ValueError:
        raise ValueError(f"{title} is {quoted(text)}, which is not a score") from None


def _result(text: str, title: str) -> float:
    if text.casefold() in _WORDS:
        return _WORDS[text.casefold()]
    with suppress(ValueError):
        # No result is a thousand, so either mark is the decimal one.
        score = parse_number(text.replace(",", ".").rstrip("% ")) / (100 if "%" in text else 1)
        if 0 <= score <= 1:
            return score
    raise ValueError(f"{title} is {quoted(text)}. Write 1 for a win, 0 for a loss, 0.5 for a draw")
