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

Row = dict[str, str]
Reader = Callable[[Row, list[str]], float]
"""Gives the first player's score in a row, from 0 to 1. It raises ValueError for a bad row."""


class Columns(NamedTuple):
    results: str
    """These title the two players, and then the winner, the first one's result, or both scores."""
    kit: str | None = None
    date: str | None = None


def csv_history(path: Path, columns: Columns, terms_in: Callable[[str], Terms]) -> MatchLog:
    """Rows are rated by date, if there is one, and else in the file's order."""
    titles = [title_of(title) for title in columns.results.split(",")]
    # The third of three may repeat a player's title, for a file that lists the winner first.
    distinct = titles[:2] if len(titles) == 3 else titles
    if len(titles) not in (3, 4) or not all(titles) or len(set(distinct)) != len(distinct):
        raise KitqueueError(
            "--columns takes three titles, such as team1,team2,result1 or winner,loser,winner, "
            "or four with two scores."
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
    outcome_of = _outcome_reader(sheet, rows, titles)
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
            scores = [(0, 1, outcome_of(row, titles))]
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
    return _fold(name)


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _outcome_reader(sheet: Sheet, rows: list[tuple[int, Row]], titles: list[str]) -> Reader:
    """Decides once for the whole file, since a player may be called `1`, `W` or `Draw`."""
    if len(titles) == 4:
        return _by_scores
    if titles[2] in titles[:2]:
        return _by_winner
    winners, results = (
        [_attempt(reader, row, titles) for _, row in rows] for reader in (_by_winner, _by_result)
    )
    if None not in winners and None not in results:
        for (line, row), winner, result in zip(rows, winners, results, strict=True):
            if winner != result:
                raise KitqueueError(
                    f"{sheet.place(line)}: {titles[2]} is {quoted(row[titles[2]])}, which could "
                    f"be the winner's name or the result of {titles[0]}. Write win, loss or draw."
                )
    return _by_winner if winners.count(None) < results.count(None) else _by_result


def _attempt(reader: Reader, row: Row, titles: list[str]) -> float | None:
    try:
        return reader(row, titles)
    except ValueError:
        return None


def _by_winner(row: Row, titles: list[str]) -> float:
    first, second, winner = (row[title] for title in titles)
    if winner and _fold(winner) in (_fold(first), _fold(second)):
        return float(_fold(winner) == _fold(first))
    if _attempt(_by_result, row, titles) == 0.5:
        return 0.5
    choices = f"{quoted(first)}, {quoted(second)} or draw"
    raise ValueError(f"{titles[2]} is {quoted(winner)}. Write the winner: {choices}")


def _by_scores(row: Row, titles: list[str]) -> float:
    own, theirs = (_points(row[title], title) for title in titles[2:])
    return 0.5 if own == theirs else float(own > theirs)


def _points(text: str, title: str) -> float:
    try:
        return parse_number(text)
    except ValueError:
        raise ValueError(f"{title} is {quoted(text)}, which is not a score") from None


def _by_result(row: Row, titles: list[str]) -> float:
    title, text = titles[2], row[titles[2]]
    if text.casefold() in _WORDS:
        return _WORDS[text.casefold()]
    with suppress(ValueError):
        # No result is a thousand, so either mark is the decimal one.
        score = parse_number(text.replace(",", ".").rstrip("% ")) / (100 if "%" in text else 1)
        if 0 <= score <= 1:
            return score
    fix = "Write 1 for a win, 0 for a loss and 0.5 for a draw, or the winner's name in every row"
    raise ValueError(f"{title} is {quoted(text)}. {fix}")
