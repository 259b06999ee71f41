"""One blocking SQLite connection: opening it safely, and running transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from daemon.errors import KitqueueError
from daemon.store import migrations
from daemon.store.dialects import SQLITE
from daemon.store.drivers.base import BUSY_SECONDS
from daemon.store.errors import NoDatabaseError, StoreUnavailable
from daemon.store.files import make_folder, replacing
from daemon.store.transaction import Access, Transaction, Work

R = TypeVar("R")

OLDEST_SQLITE = (3, 35)

_WRITER_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "fullfsync = ON",  # macOS does not reach the disk without it.
    "secure_delete = ON",  # An erased player must not linger in free pages.
    "cache_size = -65536",
    "wal_autocheckpoint = 16000",
    "journal_size_limit = 67108864",
)


class SqliteTransaction(Transaction):
    dialect = SQLITE

    def __init__(self, connection: sqlite3.Connection, abandoned: Event | None = None) -> None:
        super().__init__()
        self._connection = connection
        self._abandoned = abandoned

    def _run(self, sql: str, parameters: list[Any]) -> sqlite3.Cursor:
        if self._abandoned and self._abandoned.is_set():
            raise StoreUnavailable("The transaction was abandoned.")
        return self._connection.execute(sql, parameters)

    async def _fetch(self, sql: str, parameters: list[Any]) -> str:
        value: str = self._run(sql, parameters).fetchone()[0]
        return value

    async def _execute(self, sql: str, parameters: list[Any]) -> int:
        return self._run(sql, parameters).rowcount


def transact(
    connection: sqlite3.Connection, work: Work[R], *, writing: bool, abandoned: Event | None = None
) -> R:
    db = SqliteTransaction(connection, abandoned)
    with _reporting("The database failed"):
        try:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            result = finish(work, db)
            connection.execute("COMMIT")
        finally:
            if connection.in_transaction:
                connection.execute("ROLLBACK")
        if db.has_erased:
            # The file and its log both hold the old pages until then.
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return result


def finish(work: Work[R], db: SqliteTransaction) -> R:
    """Runs work that never suspends, and so needs no event loop."""
    try:
        work(db).__await__().send(None)
    except StopIteration as stop:
        result: R = stop.value
        return result
    raise RuntimeError("A SQLite transaction awaited something other than its own statements.")


@contextmanager
def _reporting(failure: str) -> Iterator[None]:
    """Tells trouble with the file from a mistake in a statement, which no retry would cure."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
            raise
        advice = {
            sqlite3.SQLITE_BUSY: " Another process is writing to it.",
            sqlite3.SQLITE_CORRUPT: " Restore it from a backup.",
            sqlite3.SQLITE_NOTADB: " Check store.url, or restore the file from a backup.",
        }.get(code, "")
        raise StoreUnavailable(f"{failure}: {error}.{advice}") from error


def open_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    transact(connection, partial(migrations.migrate, version=0), writing=True)
    return connection


def open_file(path: Path, access: Access) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise KitqueueError(
            f"This Python has SQLite {sqlite3.sqlite_version}; kitqueue needs 3.35 or later."
        )
    if access == "read" and not path.exists():
        raise NoDatabaseError(f"There is no database at {path}. `kitqueue run` creates it.")
    if access != "read":
        make_folder(path)
    with _reporting(f"Cannot use {path}"):
        connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            _prepare(connection, path, access)
        except BaseException:
            connection.close()
            raise
    return connection


def _prepare(connection: sqlite3.Connection, path: Path, access: Access) -> None:
    version = _format(connection, path)
    migrating = migrations.due(version, str(path), access)
    if access == "read":
        connection.execute("PRAGMA query_only = ON")
        return
    for setting in _WRITER_SETTINGS:
        connection.execute(f"PRAGMA {setting}")
    if migrating:
        if version:
            back_up(connection, path.with_name(f"{path.name}.format-{version}.bak"))
        transact(connection, partial(migrations.migrate, version=version), writing=True)
    if access == "serve":
        # A statement of many rows saves each page that it changes, by default to a file.
        connection.execute("PRAGMA temp_store = MEMORY")


def _format(connection: sqlite3.Connection, path: Path) -> int:
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    if not tables:
        return 0
    try:
        [(version,)] = connection.execute("SELECT format FROM kitqueue")
    except (sqlite3.OperationalError, ValueError):
        raise KitqueueError(
            f"{path} is another program's database, and was left untouched. Point store.url at "
            "a new file; `kitqueue import` reads other plugins' ratings."
        ) from None
    return int(version)


def back_up(connection: sqlite3.Connection, target: Path) -> None:
    """Writes one snapshot as a single file."""
    with (
        replacing(target) as draft,
        _reporting(f"Cannot write {target}"),
        closing(sqlite3.connect(draft)) as copy,
    ):
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
