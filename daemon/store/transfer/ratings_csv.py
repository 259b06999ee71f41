"""Ratings as CSV, in and out."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from daemon.errors import KitqueueError
from daemon.store.ops.boards import RATINGS, names_of
from daemon.store.ops.paging import scan
from daemon.store.ops.seasons import load_shared
from daemon.store.transaction import Transaction
from daemon.store.transfer import found
from daemon.store.transfer.found import COUNTS, Found
from daemon.store.transfer.numbers import decimal_mark
from daemon.store.transfer.plugins import as_zonepractice_means
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.spreadsheet import Sheet, as_text
from daemon.store.transfer.starts import STRIKEPRACTICE, ZONEPRACTICE

_UUID = ("uuid", "player_uuid", "player_id", "player")
_NAME = ("name", "username", "player_name", "player")
_KIT = ("kit", "ladder")
_RATING = ("rating", "elo")
_COUNTS = {count: (count, f"ranked_{count}", f"ranked{count}") for count in (*COUNTS, "experience")}
_EXPORTED = dict.fromkeys(("wins", "losses", "draws", "kills", "deaths", "experience", *COUNTS))
"""Newer counts come last, so that no column moves."""


def _is_header(titles: list[str]) -> bool:
    has_uuid, has_kit, has_rating = (any(t in titles for t in ts) for ts in (_UUID, _KIT, _RATING))
    return has_uuid and ((has_kit and has_rating) or any(t.startswith("elo_") for t in titles))


class RatingsSheet:
    """A row for each player and kit; or StrikePractice's table, with a column for each kit."""

    def __init__(self, path: Path) -> None:
        self._sheet = sheet = Sheet(path, _is_header, "uuid, kit and rating")
        self._uuid, self._name = sheet.column(*_UUID) or 0, sheet.column(*_NAME)
        self._kit, rating = sheet.column(*_KIT), sheet.column(*_RATING)
        self._counts: dict[str, int] = {}
        self.plugin = None
        """Whose table it is, if its titles tell."""
        if self._kit is None or rating is None:
            self.plugin, self._kit = STRIKEPRACTICE, None
            self._ratings = [i for i, title in enumerate(sheet.titles) if title.startswith("elo_")]
        else:
            self._ratings = [rating]
            columns = {count: sheet.column(*titles) for count, titles in _COUNTS.items()}
            self._counts = {count: i for count, i in columns.items() if i is not None}
            if {"ladder", "elo", "rankedwins"} <= {t.replace("_", "") for t in sheet.titles}:
                self.plugin = ZONEPRACTICE
        read = {self._uuid, self._name, self._kit, *self._ratings, *self._counts.values()}
        self.ignored = [
            title or f"column {i + 1}" for i, title in enumerate(sheet.written) if i not in read
        ]

    def read(self, start: float | None, problems: Problems) -> Iterator[Found]:
        sheet = self._sheet
        texts = (cells[column] for _, cells in sheet.rows(Problems()) for column in self._ratings)
        mark = decimal_mark(texts, sheet.delimiter)
        for line, cells in sheet.rows(problems):
            place = sheet.place(line)
            with problems.at(place):
                player, name = found.player_id(cells[self._uuid]), ""
                if self._name is not None and self._name != self._uuid:
                    name = found.player_name(cells[self._name])
                for column in self._ratings:
                    title = sheet.titles[column]
                    rating = found.rating(cells[column], title, mark)
                    row = Found(place, player, name, title.removeprefix("elo_"), rating, start)
                    if self._kit is not None:
                        row.kit = cells[self._kit]
                        _add_counts(row, {count: cells[i] for count, i in self._counts.items()})
                    yield as_zonepractice_means(row) if self.plugin is ZONEPRACTICE else row


def _add_counts(row: Found, cells: dict[str, str]) -> None:
    if not row.kit:
        raise ValueError("the kit is missing")
    for title, text in cells.items():
        if not found.is_blank(text):
            setattr(row, title, found.count(text, title))
    if row.rating is None and all(map(found.is_blank, cells.values())):
        raise ValueError("the rating is missing")


async def write_csv(db: Transaction, file: TextIO, season: int | None) -> int:
    """One season's standings; None is the current one. Returns how many rows it wrote."""
    current = (await load_shared(db)).season.number
    if (season or current) > current:
        raise KitqueueError(f"There is no season {season}: the current one is {current}.")
    writer = csv.writer(file)
    writer.writerow(["uuid", "name", "kit", "rating", *_EXPORTED])
    written = 0
    async for rows in scan(db, RATINGS, f"season + 0 = {season or current:d} AND kit <> ''"):
        names = await names_of(db, {row.player for row in rows})
        for row in rows:
            texts = map(as_text, (row.player, names.get(row.player, ""), row.kit))
            counts = (getattr(row, count) for count in _EXPORTED)
            writer.writerow([*texts, _unambiguous(row.rating), *counts])
        written += len(rows)
    return written


def _unambiguous(rating: float | None) -> str:
    """With exactly three decimals, a small rating could be read back as thousands."""
    text = "" if rating is None else repr(rating).removesuffix(".0")
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
