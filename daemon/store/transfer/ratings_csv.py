"""Ratings as CSV, in and out."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from daemon.errors import KitqueueError
from daemon.store.ops.boards import names_of
from daemon.store.ops.paging import scan
from daemon.store.ops.seasons import load_shared
from daemon.store.tables import RATINGS
from daemon.store.transaction import Transaction
from daemon.store.transfer import found
from daemon.store.transfer.found import COUNTS, Found
from daemon.store.transfer.numbers import decimal_mark
from daemon.store.transfer.plugins import STRIKEPRACTICE_START
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.spreadsheet import Sheet, as_text

_UUID = ("uuid", "player_uuid", "player_id", "player")
_NAME = ("name", "username", "player_name", "player")
_KIT = ("kit", "ladder")
_RATING = ("rating", "elo")


def _is_header(titles: list[str]) -> bool:
    has_uuid, has_kit, has_rating = (any(t in titles for t in ts) for ts in (_UUID, _KIT, _RATING))
    return has_uuid and ((has_kit and has_rating) or any(t.startswith("elo_") for t in titles))


def read_csv(path: Path, problems: Problems) -> Iterator[Found]:
    """A row for each player and kit; or StrikePractice's table, with a column for each kit."""
    sheet = Sheet(path, _is_header, "uuid, kit and rating")
    uuid, name, kit = (sheet.column(*titles) for titles in (_UUID, _NAME, _KIT))
    single = sheet.column(*_RATING) if kit is not None else None
    ratings = [i for i, t in enumerate(sheet.titles) if t.startswith("elo_")]
    ratings = ratings if single is None else [single]
    counts = {t: i for t in (*COUNTS, "experience") if (i := sheet.column(t)) is not None}
    texts = (cells[column] for _, cells in sheet.rows(Problems()) for column in ratings)
    mark = decimal_mark(texts, sheet.delimiter)
    for line, cells in sheet.rows(problems):
        place = sheet.place(line)
        with problems.at(place):
            player = found.player_id(cells[uuid or 0])
            known_as = "" if name is None or name == uuid else found.player_name(cells[name])
            for column in ratings:
                title = sheet.titles[column]
                rating = found.rating(cells[column], title, mark)
                if kit is None or single is None:
                    wide = title.removeprefix("elo_")
                    yield Found(place, player, known_as, wide, rating, STRIKEPRACTICE_START)
                else:
                    row = Found(place, player, known_as, cells[kit], rating)
                    yield _with_counts(row, {title: cells[i] for title, i in counts.items()})


def _with_counts(row: Found, cells: dict[str, str]) -> Found:
    if not row.kit:
        raise ValueError("the kit is missing")
    for title, text in cells.items():
        if not found.is_blank(text):
            setattr(row, title, found.count(text, title))
    if row.rating is None and all(map(found.is_blank, cells.values())):
        raise ValueError("the rating is missing")
    return row


async def write_csv(db: Transaction, file: TextIO, season: int | None) -> int:
    """One season's standings; None is the current one. Returns how many rows it wrote."""
    current = (await load_shared(db)).season.number
    if (season or current) > current:
        raise KitqueueError(f"There is no season {season}: the current one is {current}.")
    writer = csv.writer(file)
    writer.writerow(["uuid", "name", "kit", "rating", *COUNTS, "experience"])
    written = 0
    async for rows in scan(db, RATINGS, f"season + 0 = {season or current:d} AND kit <> ''"):
        names = await names_of(db, {row.player for row in rows})
        for row in rows:
            texts = map(as_text, (row.player, names.get(row.player, ""), row.kit))
            counts = (getattr(row, count) for count in COUNTS)
            writer.writerow([*texts, _unambiguous(row.rating), *counts, row.experience])
        written += len(rows)
    return written


def _unambiguous(rating: float | None) -> str:
    """With exactly three decimals, a small rating could be read back as thousands."""
    text = "" if rating is None else repr(rating).removesuffix(".0")
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
