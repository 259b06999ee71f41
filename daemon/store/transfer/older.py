"""Data of an older format is put in a scratch database of that format, which is then upgraded.

So an old archive goes through the same migrations as an old database, and none is written twice.
"""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from daemon.store import migrations
from daemon.store.drivers.sqlite_file import transact
from daemon.store.transaction import document
from daemon.store.transfer import archive

_TYPES = {"TEXT": str, "BIGINT": int, "DOUBLE PRECISION": float, "BOOLEAN": bool}


def upgrade_archive(path: Path, scratch: Path) -> None:
    """Writes an older archive's network to a new database at `scratch`, in today's format."""
    version = archive.format_of(path)
    with closing(sqlite3.connect(scratch, isolation_level=None)) as connection:
        transact(connection, partial(migrations.run_files, version=0, target=version), writing=True)
        tables = _column_types(connection)
        connection.execute("BEGIN")
        for number, line in archive.row_lines(path):
            with archive.at_line(path, number):
                _insert(connection, tables, line)
        connection.execute("COMMIT")
        transact(connection, partial(migrations.migrate, version=version), writing=True)


def _column_types(connection: sqlite3.Connection) -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for table, column, kind in connection.execute(
        """SELECT t.name, c.name, c.type FROM sqlite_master AS t, pragma_table_info(t.name) AS c
        WHERE t.type = 'table' AND t.name <> 'kitqueue'"""
    ):
        tables.setdefault(table, {})[column] = _TYPES[kind] | None
    return tables


def _insert(
    connection: sqlite3.Connection, tables: dict[str, dict[str, Any]], line: dict[str, Any]
) -> None:
    table = str(line["table"])
    if table not in tables:
        raise ValueError(f"there is no table {line['table']!r}")
    cells = {
        column: msgspec.convert(
            document(value) if isinstance(value := line[column], dict | list) else value,
            kind,
            strict=False,
        )
        for column, kind in tables[table].items()
        if column in line
    }
    marks = ", ".join("?" * len(cells))
    try:
        sql = f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({marks})"
        connection.execute(sql, list(cells.values()))
    except (sqlite3.Error, OverflowError) as error:
        raise ValueError(f"this row of {table} cannot be stored ({error})") from None
