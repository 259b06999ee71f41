"""Reads and writes ratings as CSV."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from types import GenericAlias
from typing import Any, TextIO

from daemon.errors import KitqueueError
from daemon.store.ops.paging import CHUNK
from daemon.store.ops.seasons import load_shared
from daemon.store.transaction import Transaction
from daemon.store.transfer import found
from daemon.store.transfer.found import COUNTS, Found
from daemon.store.transfer.numbers import decimal_mark
from daemon.store.transfer.plugins import as_zonepractice_means
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.spreadsheet import Sheet, as_text
from daemon.store.transfer.starts import STRIKEPRACTICE, ZONEPRACTICE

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
        self._kit, rating = sheet.column(*_KIT), sheet.column(*_RATING)
        self._counts: dict[str, int] = {}
        self._other_wins: int | None = None
        self._rating = lru_cache(_REMEMBERED)(self._read_rating)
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
        name = ""
        if self._name is not None and self._name != self._uuid:
            name = _player_name(cells[self._name])
        if self._kit is None:
            kits = [(self._sheet.titles[i].removeprefix("elo_"), i) for i in self._ratings]
            wins = self._count_in(cells, self._other_wins)
            return [
                *(
                    Found(place, player, name, kit, self._rating(cells[i], i), start)
                    for kit, i in kits
                ),
                Found.only_wins(place, player, name, wins),
            ]
        [column] = self._ratings
        row = Found(
            place, player, name, cells[self._kit], self._rating(cells[column], column), start
        )
        if not row.kit:
            raise ValueError("the kit is missing")
        is_empty = row.rating is None
        for count, index in self._counts.items():
            if (number := _count(cells[index], count)) is not None:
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

    def _read_rating(self, text: str, column: int) -> float | None:
        title = self._sheet.titles[column]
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


@lru_cache(_REMEMBERED)
def _count(text: str, title: str) -> int | None:
    return None if found.is_blank(text) else found.count(text, title)


async def write_csv(db: Transaction, file: TextIO, season: int | None) -> int:
    """Writes a season's standings, by default the current one's. Returns how many rows it wrote."""
    current = (await load_shared(db)).season.number
    if (season or current) > current:
        raise KitqueueError(f"There is no season {season}: the current one is {current}.")
    db.is_bulk = True
    writer = csv.writer(file)
    writer.writerow(["uuid", "name", "kit", "rating", *_EXPORTED])
    written, after = 0, ("", "")
    page = f"""SELECT player, coalesce(name, ''), kit, rating, {", ".join(_EXPORTED)}
        FROM ratings LEFT JOIN players USING (player)
        WHERE (player, kit) > ($1, $2) AND season + 0 = $3 AND kit <> ''
        ORDER BY player, kit LIMIT {CHUNK}"""
    text = lru_cache(_REMEMBERED)(as_text)
    while rows := await db.rows(_ExportedRow, page, *after, season or current):
        writer.writerows(
            [
                (text(row[0]), text(row[1]), text(row[2]), _unambiguous(row[3]), *row[4:])
                for row in rows
            ]
        )
        written, after = written + len(rows), (rows[-1][0], rows[-1][2])
    return written


def _unambiguous(rating: float | None) -> str:
    """Formats a rating. With exactly three decimals, a small one could be read as thousands."""
    text = "" if rating is None else repr(rating).removesuffix(".0")
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
