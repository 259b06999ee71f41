"""An archive is a whole network as JSON Lines: a heading, an object per row, and an end line.

The boards' counts and other columns that only speed up reads are left out, and rebuilt.
"""

import math
from collections.abc import AsyncIterator, Generator, Iterator
from contextlib import closing
from itertools import count as counting
from itertools import groupby, islice, product, starmap
from pathlib import Path
from types import NoneType
from typing import Any, BinaryIO, TextIO, get_args

import msgspec
from msgspec.structs import astuple

from daemon.config.problems import printable
from daemon.config.text_files import declared_encoding, not_utf8
from daemon.core.features.season.rules import for_next_season
from daemon.core.model.records import COUNTS, SeasonRules
from daemon.errors import KitqueueError
from daemon.store import migrations
from daemon.store.ops import TABLES, boards
from daemon.store.ops.boards import RatingRow
from daemon.store.ops.matches import APPEARANCES
from daemon.store.ops.paging import CHUNK, scan
from daemon.store.ops.players import PlayerRow
from daemon.store.ops.seasons import SeasonRow
from daemon.store.progress import Progress
from daemon.store.tables import Row, Table, kinds_of
from daemon.store.transaction import Transaction, document, without_nul
from daemon.store.transfer.problems import reading

VERSION = migrations.latest()
MAX_LINE = 2**20
BAD_LINE = (ValueError, RecursionError)
_NO_COUNTS = dict.fromkeys(COUNTS, 0)
"""A count that a line leaves out is 0."""
ARCHIVED = {table.name: table for table in TABLES if table.archived}


def _line_type(table: Table[Any]) -> type[msgspec.Struct]:
    """Returns the type of a table's lines, which omit derived columns and hold JSON as objects."""
    columns = []
    for field in msgspec.structs.fields(table.row):
        kind = table.documents.get(field.name, field.type)
        if field.name not in table.derived:
            kind = kind | None if NoneType in get_args(field.type) else kind
            columns.append((field.name, kind))
    return msgspec.defstruct(table.name, columns, tag_field="table", tag=table.name, gc=False)


_LINES = {name: _line_type(table) for name, table in ARCHIVED.items()}
_NUMBERS = {
    name: [
        field
        for field, kind in zip(line.__struct_fields__, kinds_of(line), strict=True)
        if kind in ("BIGINT", "FLOAT")
    ]
    for name, line in _LINES.items()
}
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode

Archived = tuple[Table[Any], Any]
"""This pairs a table with one of its rows."""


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


def _in_order(db: Transaction, table: Table[Any]) -> AsyncIterator[list[Any]]:
    # A float is no safe place to resume from.
    is_timed = table.name == APPEARANCES.name
    return scan(db, table, order=("player", "match_id") if is_timed else table.key)


async def stored_rows(db: Transaction) -> AsyncIterator[Archived]:
    for table in ARCHIVED.values():
        async for rows in _in_order(db, table):
            for row in rows:
                yield table, row


async def write_archive(db: Transaction, file: BinaryIO, progress: Progress) -> int:
    """Writes the whole network to the file. Returns how many rows it wrote."""
    db.is_bulk = True
    count, as_lines = 0, msgspec.json.Encoder().encode_lines
    file.write(as_lines([{"kitqueue_archive": VERSION}]))
    for table in ARCHIVED.values():
        line = _LINES[table.name]
        async for rows in _in_order(db, table.without_derived()):
            for column, row in product(table.documents, rows):
                if text := getattr(row, column):
                    setattr(row, column, msgspec.Raw(text))
            file.write(as_lines(starmap(line, map(astuple, rows))))
            progress("Exporting", count := count + len(rows), None)
    file.write(as_lines([{"end": count}]))
    return count


def format_of(path: Path) -> int:
    """Returns the store format that the archive was written from."""
    with closing(_objects(path)) as objects:
        for number, heading in objects:
            version = heading.get("kitqueue_archive")
            if not isinstance(version, int | float) or version < 1:
                cause = "this is not the start of a file from `kitqueue export`"
            elif version > VERSION:
                cause = "this archive is from a newer kitqueue; upgrade to import it"
            else:
                return int(version)
            raise line_error(path, number, ValueError(cause))
    raise KitqueueError(f"{path} is not whole: it has 0 rows and no end line.")


def read_archive(path: Path) -> Iterator[Archived]:
    """Yields the rows of an archive of today's format. Raises at the first bad line."""
    derive = _Derivation()
    for number, line in row_lines(path):
        try:
            table, row = _row(line)
            derive.fill(row)
        except BAD_LINE as error:
            raise line_error(path, number, error) from None
        yield table, row


def row_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields each row's line number and object. Raises at the end if any row is missing."""
    count, end = 0, None
    for number, line in islice(_objects(path), 1, None):
        if "table" in line:
            count += 1
            yield number, line
        else:
            end = line.get("end")
    if end != count:
        stated = "no end line" if end is None else f"an end line that counts {end!r}"
        raise KitqueueError(f"{path} is not whole: it has {count:,} rows and {stated}.")


def _objects(path: Path) -> Generator[tuple[int, dict[str, Any]], None, None]:
    # A bad byte then fails as its line is parsed, and not as the block around it is read.
    with reading(path), _open(path, "surrogateescape") as file:
        for number in counting(1):
            try:
                if not (text := file.readline(MAX_LINE)):
                    return
                if not (text := text.strip("\ufeff\x1a \t\n")):
                    continue
                line = _decode_object(without_nul(text))
            except BAD_LINE as error:
                raise line_error(path, number, error) from None
            yield number, line


def line_error(path: Path, number: int, error: Exception) -> KitqueueError:
    """Reports a bad value with its place in the archive."""
    if isinstance(error, UnicodeError):
        return not_utf8(str(path), number)
    return KitqueueError(printable(f"{path}, line {number}: {error}."))


def _row(line: dict[str, Any]) -> Archived:
    table = ARCHIVED.get(str(line["table"]))
    if table is None:
        raise ValueError(f"there is no table {line['table']!r}")
    cells = msgspec.structs.asdict(
        msgspec.convert(_NO_COUNTS | line, _LINES[table.name], strict=False)
    )
    for field in table.documents:
        if cells[field] is not None:
            cells[field] = document(cells[field])
    for field in _NUMBERS[table.name]:
        if not abs(cells[field] or 0) < 2**53:
            raise ValueError(f"{field} is too large")
    return table, table.row(**cells)


class _Derivation:
    """Fills in the derived columns. An archive has its seasons and players before its ratings."""

    def __init__(self) -> None:
        self._rules: dict[int, SeasonRules] = {}
        self._banned: set[str] = set()

    def fill(self, row: Row) -> None:
        if isinstance(row, SeasonRow):
            self._rules[row.number] = rules = boards.decode_rules(row.rules)
            if row.rotation:  # Some ratings may have been carried into the coming season.
                self._rules[row.number + 1] = for_next_season(rules, row.number, ())
        elif isinstance(row, PlayerRow):
            row.folded_name = row.name.casefold()
            self._banned.update([row.player] if row.banned else [])
        elif isinstance(row, RatingRow) and row.player not in self._banned:
            if row.season not in self._rules:
                raise ValueError(f"no earlier line has its season, {row.season}")
            row.place = boards.earned_place(row, self._rules[row.season])


def in_chunks(rows: Iterator[Archived]) -> Iterator[tuple[Table[Any], list[Any]]]:
    for table, group in groupby(rows, key=lambda archived: archived[0]):
        while chunk := [row for _, row in islice(group, CHUNK)]:
            yield table, chunk


async def holds_exactly(db: Transaction, path: Path, progress: Progress) -> bool:
    """Returns whether the database and the archive agree, row for row."""
    archived, count = read_archive(path), 0
    async for table, stored in stored_rows(db):
        _, row = next(archived, (None, None))
        if stored != row and not _alike(table, stored, row):
            return False
        count += 1
        if count % CHUNK == 0:
            progress("Comparing", count, None)
    return next(archived, None) is None


def _alike(table: Table[Any], one: Any, other: Any) -> bool:
    """Compares two rows, allowing for builds of SQLite that read a float's last digit wrongly."""

    def same(field: str) -> bool:
        a, b = getattr(one, field), getattr(other, field)
        if field in table.documents and a and b:
            a, b = (msgspec.json.decode(text, type=table.documents[field]) for text in (a, b))
        both_floats = isinstance(a, float) and isinstance(b, float)
        return math.isclose(a, b, rel_tol=1e-14) if both_floats else bool(a == b)

    return type(one) is type(other) and all(map(same, one.__struct_fields__))
