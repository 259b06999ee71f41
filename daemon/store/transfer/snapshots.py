"""Copies a network to a SQLite file, in whatever format the network has.

Older data is put in a SQLite file of its own format, which is then upgraded. So an old archive or
backup goes through the same migrations as an old database, and the source is never changed.
"""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec

from daemon.store import migrations
from daemon.store.drivers import connected, is_postgres
from daemon.store.drivers.base import Database
from daemon.store.drivers.sqlite_file import back_up, open_file, reporting, transact
from daemon.store.files import replacing
from daemon.store.ops import TABLES
from daemon.store.ops.paging import scan
from daemon.store.ops.verify import require_tables
from daemon.store.progress import Progress, no_progress
from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction, document
from daemon.store.transfer import archive

_TYPES = {"TEXT": str, "BIGINT": int, "DOUBLE PRECISION": float, "BOOLEAN": bool}


class _Layout(NamedTuple):
    """A layout is a table as some format has it."""

    columns: dict[str, Any]
    """This gives the type of each column, by its name."""
    key: list[str]


async def save_copy(url: str, target: Path, progress: Progress = no_progress) -> None:
    """Writes one moment of either kind of database as a SQLite file of the same format."""
    if not is_postgres(url):
        with closing(open_file(Path(url), "copy")) as connection:
            back_up(connection, target)
        return
    async with connected(url, "copy") as source:
        with (
            replacing(target) as draft,
            reporting(f"Cannot write {target}"),
            closing(_create(draft, source.format)) as copy,
        ):
            await source.read(partial(_copy_tables, copy=copy, progress=progress))


@asynccontextmanager
async def in_latest_format(url: str) -> AsyncIterator[Database]:
    """Opens the database to be read or, if its format is older, an upgraded copy of it."""
    async with connected(url, "copy") as source:
        if source.format == migrations.latest():
            await source.read(partial(require_tables, tables=TABLES))
            yield source
            return
    with TemporaryDirectory() as scratch:
        await save_copy(url, path := Path(scratch, "network.db"))
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            transact(connection, partial(migrations.migrate, version=source.format), writing=True)
        async with connected(str(path), "read") as upgraded:
            yield upgraded


def load_archive(path: Path, target: Path) -> None:
    """Writes an archive's rows to a new SQLite file of the archive's own format."""
    with closing(_create(target, archive.format_of(path))) as connection:
        layouts = _layouts(connection)
        connection.execute("BEGIN")
        for number, line in archive.row_lines(path):
            try:
                _insert_line(connection, layouts, line)
            except archive.BAD_LINE as error:
                raise archive.line_error(path, number, error) from None
        connection.commit()


def _create(path: Path, version: int) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    transact(connection, partial(migrations.run_files, version=0, target=version), writing=True)
    return connection


def _layouts(connection: sqlite3.Connection) -> dict[str, _Layout]:
    layouts: dict[str, _Layout] = {}
    for table, column, kind, place_in_key in connection.execute(
        """SELECT t.name, c.name, c.type, c.pk
        FROM sqlite_master AS t, pragma_table_info(t.name) AS c
        WHERE t.type = 'table' AND t.name NOT IN ('kitqueue', 'realms') ORDER BY c.pk"""
    ):
        layout = layouts.setdefault(table, _Layout({}, []))
        layout.columns[column] = _TYPES[kind] | None
        if place_in_key:
            layout.key.append(column)
    return layouts


def _insert(table: str, columns: list[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


async def _copy_tables(db: Transaction, copy: sqlite3.Connection, progress: Progress) -> None:
    copied = 0
    copy.execute("BEGIN")
    for name, (columns, key) in _layouts(copy).items():
        row: Any = msgspec.defstruct(name, list(columns.items()), bases=(Row,))
        async for rows in scan(db, Table(name, row, 1, players={}), order=tuple(key)):
            copy.executemany(_insert(name, list(columns)), map(msgspec.structs.astuple, rows))
            progress("Copying", copied := copied + len(rows), None)
    copy.commit()


def _insert_line(
    connection: sqlite3.Connection, layouts: dict[str, _Layout], line: dict[str, Any]
) -> None:
    table = str(line["table"])
    if table not in layouts:
        raise ValueError(f"there is no table {line['table']!r}")
    for column, kind in (
        archive.ARCHIVED[table].documents.items() if table in archive.ARCHIVED else ()
    ):
        msgspec.convert(line.get(column), kind | None, strict=False)
    cells = {
        column: _cell(column, line[column], kind)
        for column, kind in layouts[table].columns.items()
        if column in line
    }
    try:
        connection.execute(_insert(table, list(cells)), list(cells.values()))
    except (sqlite3.Error, OverflowError) as error:
        raise ValueError(f"this row of {table} cannot be stored ({error})") from None


def _cell(column: str, value: object, kind: Any) -> object:
    if isinstance(value, dict | list):
        value = document(value)
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"{column}: {error}") from None
