"""Reads and writes ratings as CSV."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from sys import intern
from types import GenericAlias
from typing import Any, BinaryIO, TypeVar

from daemon.errors import KitqueueError
from daemon.store.ops.paging import CHUNK
from daemon.store.ops.seasons import load_shared
from daemon.store.transaction import Transaction
from daemon.store.transfer import found
from daemon.store.transfer.found import COUNTS, Found
from daemon.store.transfer.numbers import decimal_mark
from daemon.store.transfer.plugins import as_zonepractice_means
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.spreadsheet import Sheet, as_cell
from daemon.store.transfer.starts import STRIKEPRACTICE, ZONEPRACTICE

T = TypeVar("T")

_REMEMBERED = 2**15
_UUID = ("uuid", "player_uuid", "player_id", "player")
_NAME = ("name", "username", "player_name", "player")
_KIT = ("kit", "ladder")
_RATING = ("rating", "elo")
_COUNTS = {count: (count, f"ranked_{count}", f"ranked{count}") for count in (*COUNTS, "experience")}
_EXPORTED = dict.fromkeys(("wins", "losses", "draws", "kills", "deaths", "experience", *COUNTS))
"""Newer counts come last, so that no column moves."""
_ExportedRow: Any = GenericAlias(tuple, (str, str, str, float | None, *[int] * len(_EXPORTED)))


def _is_header(titles: list[str]) -> bool:
    has_uuid, has_kit, has_rating = (any(t in titles for t in ts) for ts in (_UUID, _KIT, _RATING))
    return has_uuid and ((has_kit and has_rating) or any(t.startswith("elo_") for t in titles))


class RatingsSheet:
    """A sheet has a row for each player and kit or, as StrikePractice's, a column for each kit."""

    def __init__(self, path: Path) -> None:
        self._sheet = sheet = Sheet(path, _is_header, "uuid, kit and rating")
        self._uuid, self._name = sheet.column(*_UUID) or 0, sheet.column(*_NAME)
        if self._name == self._uuid:
            self._name = None
        self._kit, rating = sheet.column(*_KIT), sheet.column(*_RATING)
        self._counts: dict[str, int] = {}
        self._other_wins: int | None = None
        self.plugin = None
        """This is the plugin that the table came from, if its titles tell."""
        if self._kit is None or rating is None:
            self.plugin, self._kit = STRIKEPRACTICE, None
            self._ratings = [i for i, title in enumerate(sheet.titles) if title.startswith("elo_")]
            self._other_wins = sheet.column("kills")
        else:
            self._ratings = [rating]
            columns = {count: sheet.column(*titles) for count, titles in _COUNTS.items()}
            self._counts = {count: i for count, i in columns.items() if i is not None}
            if {"ladder", "elo", "rankedwins"} <= {t.replace("_", "") for t in sheet.titles}:
                self.plugin = ZONEPRACTICE
                self._other_wins = sheet.column("unrankedwins", "unranked_wins")
        read = {self._uuid, self._name, self._kit, self._other_wins}
        read.update(self._ratings, self._counts.values())
        self._read_ratings = {i: _remembering(self._rating, sheet.titles[i]) for i in self._ratings}
        self._read_counts = [(it, i, _remembering(_count, it)) for it, i in self._counts.items()]
        self.ignored = [
            title or f"column {i + 1}" for i, title in enumerate(sheet.written) if i not in read
        ]

    def read(self, start: float | None, problems: Problems) -> Iterator[Found]:
        for line, cells in self._sheet.rows(problems):
            place = self._sheet.place(line)
            try:
                yield from self._found(place, cells, start)
            except ValueError as error:
                problems.add_error(place, error)

    def _found(self, place: str, cells: list[str], start: float | None) -> list[Found]:
        player = _player_id(cells[self._uuid])
        name = "" if self._name is None else _player_name(cells[self._name])
        if self._kit is None:
            titles, wins = self._sheet.titles, self._count_in(cells, self._other_wins)
            return [
                *(
                    Found(
                        place, player, name, titles[i].removeprefix("elo_"), read(cells[i]), start
                    )
                    for i, read in self._read_ratings.items()
                ),
                Found.only_wins(place, player, name, wins),
            ]
        [column] = self._ratings
        rating = self._read_ratings[column](cells[column])
        row = Found(place, player, name, intern(cells[self._kit]), rating, start)
        if not row.kit:
            raise ValueError("the kit is missing")
        is_empty = row.rating is None
        for count, index, read in self._read_counts:
            if (number := read(cells[index])) is not None:
                setattr(row, count, number)
                is_empty = False
        if is_empty:
            raise ValueError("the rating is missing")
        if self.plugin is ZONEPRACTICE:
            row.other_wins = self._count_in(cells, self._other_wins)
            return [as_zonepractice_means(row)]
        return [row]

    def _count_in(self, cells: list[str], column: int | None) -> int:
        return 0 if column is None else found.count(cells[column], self._sheet.titles[column])

    def _rating(self, title: str, text: str) -> float | None:
        with suppress(ValueError):
            return found.rating(text, title, None)
        return found.rating(text, title, self._decimal_mark)

    @cached_property
    def _decimal_mark(self) -> str | None:
        """It takes a second pass over the file, so it waits for a number that needs it."""
        rows = self._sheet.rows(Problems())
        texts = (cells[column] for _, cells in rows for column in self._ratings)
        return decimal_mark(texts, self._sheet.delimiter)


# A player's rows are usually together, and most numbers come many times.
_player_id = lru_cache(1)(found.player_id)
_player_name = lru_cache(1)(found.player_name)


def _remembering(read: Callable[[str, str], T], title: str) -> Callable[[str], T]:
    return lru_cache(_REMEMBERED)(partial(read, title))


def _count(title: str, text: str) -> int | None:
    return None if found.is_blank(text) else found.count(text, title)


async def write_csv(db: Transaction, file: BinaryIO, season: int | None) -> int:
    """Writes a season's standings, by default the current one's. Returns how many rows it wrote."""
    current = (await load_shared(db)).season.number
    if (season or current) > current:
        raise KitqueueError(f"There is no season {season}: the current one is {current}.")
    db.is_bulk = True
    # Only the texts can need quotes, and csv.writer would search every digit for a reason too.
    line = ",".join(["%s"] * (4 + len(_EXPORTED))) + "\r\n"
    file.write((line % ("uuid", "name", "kit", "rating", *_EXPORTED)).encode())
    written, after = 0, ("", "")
    # With `season + 0 = $3` PostgreSQL expects few rows, and sorts all the rest for each page.
    page = f"""SELECT player, coalesce(name, ''), kit, rating, {", ".join(_EXPORTED)}
        FROM ratings LEFT JOIN players USING (player)
        WHERE (player, kit) > ($1, $2) AND CASE WHEN season = $3 THEN kit END <> ''
        ORDER BY player, kit LIMIT {CHUNK}"""
    cell = lru_cache(CHUNK)(as_cell)
    while rows := await db.rows(_ExportedRow, page, *after, season or current):
        lines = [
            line % (cell(player), cell(name), cell(kit), _unambiguous(rating), *counts)
            for player, name, kit, rating, *counts in rows
        ]
        file.write("".join(lines).encode())
        written, after = written + len(rows), (rows[-1][0], rows[-1][2])
    return written


def _unambiguous(rating: float | None) -> str:
    """Formats a rating. With exactly three decimals, a small one could be read as thousands."""
    text = "" if rating is None else repr(rating).removesuffix(".0")
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
