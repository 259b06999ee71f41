"""The results that a backtest rates: the daemon's own, or those in a CSV file."""

import unicodedata
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from daemon.config import Kit
from daemon.config.problems import quoted
from daemon.core.model.records import Terms
from daemon.core.rating.models import terms_of
from daemon.core.rating.outcomes import are_partners, score_against, sides_of
from daemon.errors import KitqueueError
from daemon.store.ops.matches import played_matches
from daemon.store.transaction import Transaction
from daemon.store.transfer.numbers import parse_number
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.spreadsheet import Sheet, title_of

_WORDS = {
    **dict.fromkeys(("w", "win", "won", "true"), 1.0),
    **dict.fromkeys(("l", "loss", "lost", "false"), 0.0),
    **dict.fromkeys(("d", "draw", "tie", "½", "1/2"), 0.5),
}


class Seat(NamedTuple):
    """A player on one ladder, as they were before their first match there."""

    name: str
    rating: float
    experience: int


class LoggedMatch(NamedTuple):
    terms: Terms
    sides: tuple[tuple[int, ...], ...]
    """Indexes into `MatchLog.seats`."""
    scores: tuple[tuple[int, int, float], ...]
    """Two sides, and what the first scored against the second."""


class MatchLog:
    def __init__(self) -> None:
        self.games: list[LoggedMatch] = []
        self.seats: list[Seat] = []
        self._indexes: dict[tuple[str, Hashable], int] = {}

    @property
    def players(self) -> int:
        return len({player for player, _ in self._indexes})

    def seat(self, player: str, ladder: Hashable, first_seen: Seat) -> int:
        index = self._indexes.setdefault((player, ladder), len(self.seats))
        if index == len(self.seats):
            self.seats.append(first_seen)
        return index


async def own_history(db: Transaction, kits: Mapping[str, Kit], only: str | None) -> MatchLog:
    """Rated matches that were played out, under today's settings for their kits."""

    @cache
    def terms_today(kit: str, played: Terms) -> Terms:
        today = terms_of(kits[kit]) if kit in kits else played
        return replace(today, rounds_to_win=played.rounds_to_win)

    history = MatchLog()
    async for match in played_matches(db):
        if not match.terms.rated or only not in (None, match.kit):
            continue
        sides, ladder = sides_of(match), (match.kit, match.season)
        scores = tuple(
            (one, other, score_against(match, one, other))
            for one, other in combinations(range(len(sides)), 2)
            if not are_partners(sides[one], sides[other])
        )
        if scores:
            seats = tuple(
                tuple(
                    history.seat(p.player, ladder, Seat(p.name, p.rating, p.experience))
                    for p in side
                )
                for side in sides
            )
            history.games.append(LoggedMatch(terms_today(match.kit, match.terms), seats, scores))
    if not history.games:
        raise KitqueueError(
            f"No rated match has been played{f' in {only}' if only else ''} yet. "
            "To rate other results, name a CSV file."
        )
    return history


def csv_history(path: Path, columns: str, terms: Terms) -> MatchLog:
    """`columns` names two players and the first one's result. Rows are rated in file order."""
    titles = [title_of(title) for title in columns.split(",")]
    if len(titles) != 3 or len(set(titles) - {""}) != 3:
        raise KitqueueError("--columns takes three titles, such as team1,team2,result1.")
    wanted = f"{', '.join(titles)} (or name others with --columns)"
    sheet = Sheet(path, set(titles).issubset, wanted)
    indexes = [sheet.column(title) or 0 for title in titles]
    history, problems = MatchLog(), Problems()
    for line, cells in sheet.rows(problems):
        *names, result = (cells[index] for index in indexes)
        with problems.at(sheet.place(line)):
            one, other = (
                history.seat(_player(name, title), None, Seat(name, terms.starting_rating, 0))
                for name, title in zip(names, titles, strict=False)
            )
            if one == other:
                raise ValueError(f"{quoted(names[0])} is on both sides")
            score = _score(result, titles[2])
            history.games.append(LoggedMatch(terms, ((one,), (other,)), ((0, 1, score),)))
    problems.raise_any("Nothing was rated.")
    if not history.games:
        raise KitqueueError(f"{path} has no results under its titles.")
    return history


def _player(name: str, title: str) -> str:
    if not name:
        raise ValueError(f"{title} is empty")
    if any(unicodedata.category(char) == "Cc" for char in name):
        raise ValueError(f"{title} is {quoted(name)}, which has a control character")
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _score(text: str, title: str) -> float:
    if text.casefold() in _WORDS:
        return _WORDS[text.casefold()]
    with suppress(ValueError):
        # No result is a thousand, so either mark is the decimal one.
        score = parse_number(text.replace(",", ".").rstrip("% ")) / (100 if "%" in text else 1)
        if 0 <= score <= 1:
            return score
    raise ValueError(f"{title} is {quoted(text)}. Write 1 for a win, 0 for a loss, 0.5 for a draw")
