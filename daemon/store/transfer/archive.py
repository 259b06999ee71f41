"""A whole network as JSON Lines: a heading, an object for each row, and an end line.

The boards' counts and other columns that only speed up reads are left out, and rebuilt.
"""

import math
from collections.abc import AsyncIterator, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TextIO

import msgspec
from msgspec import NODEFAULT

from daemon.config.problems import printable
from daemon.config.text_files import declared_encoding, not_utf8
from daemon.core.model.records import COUNTS, MatchRecord, Rotation, SeasonRules
from daemon.core.rating.skill import Skill
from daemon.errors import KitqueueError
from daemon.store import migrations
from daemon.store.ops import boards
from daemon.store.ops.paging import CHUNK, scan
from daemon.store.progress import Progress
from daemon.store.tables import (
    APPEARANCES,
    PLACES,
    TABLES,
    TIERS,
    VOUCHED,
    PlayerRow,
    RatingRow,
    Table,
)
from daemon.store.transaction import Transaction, document
from daemon.store.transfer.problems import reading

VERSION = migrations.latest()
MAX_LINE = 2**20
ARCHIVED = {table.name: table for table in TABLES if table not in (TIERS, PLACES)}

_DERIVED = ("folded_name", "place")
_DOCUMENTS: dict[str, Any] = {
    "rotation": Rotation | None,
    "rules": SeasonRules | None,
    "skill": Skill,
    "snapshot": tuple[str, ...],
    "record": MatchRecord,
    "detail": dict[str, str],
}
_ADDED = {**dict.fromkeys(COUNTS, 0), "rules": None, "actor_id": None, "owed": VOUCHED}
"""Columns that an older archive may lack, and what they then hold."""
_LINES = {
    name: msgspec.defstruct(
        name,
        [
            (field.name, _DOCUMENTS.get(field.name, field.type), _ADDED.get(field.name, NODEFAULT))
            for field in msgspec.structs.fields(table.row)
            if field.name not in _DERIVED
        ],
        tag_field="table",
        kw_only=True,
    )
    for name, table in ARCHIVED.items()
}

Archived = tuple[Table[Any], Any]
"""A row and its table."""


def is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with reading(path), _open(path) as file:
        start = file.read(200).lstrip()
    if start[:1] == "{" and '"kitqueue_archive"' in start:
        return True
    return path.suffix.lower() == ".jsonl" and '"_id"' not in start  # MongoDB's exports have one.


def _open(path: Path, errors: str = "replace") -> TextIO:
    with path.open("rb") as file:
        return path.open(encoding=declared_encoding(file.read(4)), errors=errors)


async def stored_rows(db: Transaction) -> AsyncIterator[Archived]:
    for table in ARCHIVED.values():
        # A float is no safe place to resume from.
        order = ("player", "match_id") if table is APPEARANCES else table.key
        async for rows in scan(db, table, order=order):
            for row in rows:
                yield table, row


async def write_archive(db: Transaction, file: TextIO, progress: Progress) -> int:
    """Returns how many rows it wrote."""
    file.write(document({"kitqueue_archive": VERSION}) + "\n")
    count = 0
    async for table, row in stored_rows(db):
        line: dict[str, object] = {"table": table.name}
        for field in _LINES[table.name].__struct_fields__:
            value = getattr(row, field)
            line[field] = msgspec.Raw(value) if value and field in _DOCUMENTS else value
        file.write(document(line) + "\n")
        count += 1
        if count % CHUNK == 0:
            progress("Exporting", count, None)
    file.write(document({"end": count}) + "\n")
    return count


def read_archive(path: Path) -> Iterator[Archived]:
    """Raises at the first bad line, and at the end if any row is missing."""
    count, end, number = -1, None, 0
    banned: set[str] = set()
    # A bad byte then fails as its line is parsed, and not as the block around it is read.
    with reading(path), _open(path, "surrogateescape") as file:
        try:
            for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):  # noqa: B007
                if not (text := text.strip("\ufeff\x1a \t\n")):
                    continue
                line = msgspec.json.decode(text, type=dict[str, Any])
                if count < 0:
                    _check_heading(line)
                elif "table" in line:
                    yield _row(line, banned)
                else:
                    end = line.get("end")
                    continue
                count += 1
        except UnicodeError:
            raise not_utf8(str(path), number) from None
        except (ValueError, RecursionError) as error:
            raise KitqueueError(printable(f"{path}, line {number}: {error}.")) from None
    if end != count:
        stated = "no end line" if end is None else f"an end line that counts {end!r}"
        raise KitqueueError(f"{path} is not whole: it has {max(count, 0):,} rows and {stated}.")


def _check_heading(line: dict[str, Any]) -> None:
    version = line.get("kitqueue_archive")
    if not isinstance(version, int | float):
        raise ValueError("this is not the start of a file from `kitqueue export`")
    if version > VERSION:
        raise ValueError("this archive is from a newer kitqueue; upgrade to import it")


def _row(line: dict[str, Any], banned: set[str]) -> Archived:
    """Players come before ratings, so `banned` is whole by the time that it is needed."""
    table = ARCHIVED.get(str(line["table"]))
    if table is None:
        raise ValueError(f"there is no table {line['table']!r}")
    cells = msgspec.structs.asdict(msgspec.convert(line, _LINES[table.name], strict=False))
    for field, value in cells.items():
        if field in _DOCUMENTS and value is not None:
            cells[field] = document(value)
        elif isinstance(value, int | float) and not abs(value) < 2**53:
            raise ValueError(f"{field} is too large")
    row = table.row(**cells)
    if isinstance(row, PlayerRow):
        row.folded_name = row.name.casefold()
        banned.update([row.player] if row.banned else [])
    if isinstance(row, RatingRow) and row.is_placed and row.player not in banned:
        row.place = boards.place_of(row.player, row.rating or 0.0)
    return table, row


def in_chunks(rows: Iterator[Archived]) -> Iterator[tuple[Table[Any], list[Any]]]:
    for table, group in groupby(rows, key=lambda archived: archived[0]):
        while chunk := [row for _, row in islice(group, CHUNK)]:
            yield table, chunk


async def holds_exactly(db: Transaction, path: Path, progress: Progress) -> bool:
    """Whether the database and the archive agree, row for row."""
    archived, count = read_archive(path), 0
    async for _, stored in stored_rows(db):
        _, row = next(archived, (None, None))
        if stored != row and not _alike(stored, row):
            return False
        count += 1
        if count % CHUNK == 0:
            progress("Comparing", count, None)
    return next(archived, None) is None


def _alike(one: Any, other: Any) -> bool:
    """Some builds of SQLite read a float's last digit differently."""

    def same(field: str) -> bool:
        a, b = getattr(one, field), getattr(other, field)
        if field in _DOCUMENTS and a and b:
            a, b = (msgspec.json.decode(text, type=_DOCUMENTS[field]) for text in (a, b))
        both_floats = isinstance(a, float) and isinstance(b, float)
        return math.isclose(a, b, rel_tol=1e-14) if both_floats else bool(a == b)

    return type(one) is type(other) and all(map(same, one.__struct_fields__))
