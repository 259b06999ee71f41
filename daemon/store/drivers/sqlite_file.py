"""Opens a SQLite file safely, and runs a transaction on any kind of connection to it.

It also has the blocking connection, for upgrades, backups and a store without an event loop.
"""

import sqlite3
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from daemon.errors import KitqueueError
from daemon.store import migrations
from daemon.store.dialects import SQLITE
from daemon.store.drivers.base import BUSY_SECONDS
from daemon.store.errors import NoDatabaseError, StoreUnavailable
from daemon.store.files import make_folder, replacing
from daemon.store.tables import Table
from daemon.store.transaction import READ_ONLY, Access, Transaction, Work

R = TypeVar("R")

OLDEST_SQLITE = (3, 35)

_WRITER_SETTINGS = """
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;  -- macOS does not reach the disk without it.
    PRAGMA secure_delete = ON;  -- An erased player must not linger in free pages.
    PRAGMA cache_size = -65536;
    PRAGMA wal_autocheckpoint = 16000;
    PRAGMA journal_size_limit = 67108864;
"""
_LOCK_POLL_SECONDS = 0.005
_READER_WAIT_MS = 200
"""Emptying the log waits this long for readers, since no result is stored meanwhile."""
_BUSY = "Another process is writing to it."


def settings(access: Access) -> str:
    """Returns the script that sets up a new connection."""
    if access in READ_ONLY:
        return "PRAGMA query_only = ON;"
    # A statement of many rows saves each page that it changes, by default to a file.
    return _WRITER_SETTINGS + ("PRAGMA temp_store = MEMORY;" if access == "serve" else "")


def write_lock(path: Path) -> FileLock:
    """Returns the lock that every process holds while it writes or checkpoints the file's log.

    SQLite's own lock does not cover the checkpoint that follows a commit. Up to version 3.51.2, a
    checkpoint at the moment of another connection's write can corrupt the file.
    """
    name = f"{path.resolve()}.write-lock"
    return FileLock(name, BUSY_SECONDS, thread_local=False, poll_interval=_LOCK_POLL_SECONDS)


class BaseTransaction(Transaction):
    """This is what a transaction does on either kind of SQLite connection."""

    dialect = SQLITE

    @abstractmethod
    async def _roll_back(self) -> None:
        """Does nothing if no transaction is open."""

    async def run(self, work: Work[R], *, writing: bool) -> R:
        with reporting("The database failed"):
            try:
                await self.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                result = await work(self)
                await self.execute("COMMIT")
            except BaseException:
                await self._roll_back()
                raise
        return result

    @asynccontextmanager
    async def filling(self, table: Table[Any]) -> AsyncIterator[None]:
        """Builds the indexes last, which is quicker than keeping them in order row by row."""
        sql = """SELECT name, sql FROM sqlite_master
            WHERE type = 'index' AND tbl_name = $1 AND sql IS NOT NULL"""
        indexes = await self.rows(tuple[str, str], sql, table.name)
        for name, _ in indexes:
            await self.execute(f'DROP INDEX "{name}"')
        yield  # After an error, the rollback brings the indexes back.
        for _, definition in indexes:
            await self.execute(definition)

    async def pragma(self, text: str) -> int:
        with reporting("The database failed"):
            return int(await self._fetch(f"PRAGMA {text}", []))

    async def empty_log(self) -> bool:
        """Moves the log into the file, so that neither keeps an old page. Returns whether it could.

        It follows a commit, so its failure is not the transaction's.
        """
        try:
            await self.pragma(f"busy_timeout = {_READER_WAIT_MS}")
            return not await self.pragma("wal_checkpoint(TRUNCATE)")
        except StoreUnavailable:
            return False
        finally:
            await self.pragma(f"busy_timeout = {BUSY_SECONDS * 1000:.0f}")


class SqliteTransaction(BaseTransaction):
    """This transaction runs on a blocking connection, so its coroutines never suspend."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__()
        self._connection = connection

    async def _fetch(self, sql: str, parameters: list[Any]) -> Any:
        return self._connection.execute(sql, parameters).fetchone()[0]

    async def _execute(self, sql: str, parameters: list[Any]) -> int:
        return self._connection.execute(sql, parameters).rowcount

    async def _roll_back(self) -> None:
        self._connection.rollback()


def transact(connection: sqlite3.Connection, work: Work[R], *, writing: bool) -> R:
    async def run(_: Transaction) -> R:
        result = await db.run(work, writing=writing)
        if db.has_erased:
            await db.empty_log()
        return result

    db = SqliteTransaction(connection)
    return finish(run, db)


def finish(work: Work[R], db: SqliteTransaction) -> R:
    """Runs work that never suspends, and so needs no event loop."""
    try:
        work(db).__await__().send(None)
    except StopIteration as stop:
        result: R = stop.value
        return result
    raise RuntimeError("A SQLite transaction awaited something other than its own statements.")


@contextmanager
def reporting(failure: str) -> Iterator[None]:
    """Raises `StoreUnavailable` for trouble with the file, but not for a mistake in a statement."""
    try:
        yield
    except Timeout:
        raise StoreUnavailable(f"{failure}: database is locked. {_BUSY}") from None
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
            raise
        advice = {
            sqlite3.SQLITE_BUSY: f" {_BUSY}",
            sqlite3.SQLITE_CORRUPT: " Restore it from a backup.",
            sqlite3.SQLITE_NOTADB: " Check store.url, or restore the file from a backup.",
        }.get(code, "")
        raise StoreUnavailable(f"{failure}: {error}.{advice}") from error


@contextmanager
def locking() -> Iterator[None]:
    """Raises `StoreUnavailable` if the write lock cannot be had."""
    try:
        with reporting("The database failed"):
            yield
    except OSError as error:
        raise StoreUnavailable(f"Cannot use {error.filename}: {error.strerror}.") from error


def open_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    transact(connection, partial(migrations.migrate, version=0), writing=True)
    return connection


def open_file(path: Path, access: Access) -> sqlite3.Connection:
    prepare(path, access)
    return connect(path, access)


def connect(path: Path, access: Access) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        connection.executescript(settings(access))
    except BaseException:
        connection.close()
        raise
    return connection


def prepare(path: Path, access: Access) -> int:
    """Checks the file, creates or upgrades it if that access may, and returns its format."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise KitqueueError(
            f"This Python has SQLite {sqlite3.sqlite_version}; kitqueue needs 3.35 or later."
        )
    if access not in READ_ONLY:
        make_folder(path)
    elif not path.exists():
        raise NoDatabaseError(f"There is no database at {path}. `kitqueue run` creates it.")
    with reporting(f"Cannot use {path}"), closing(connect(path, access)) as connection:
        version = _format(connection, path)
        if migrations.due(version, str(path), access):
            with locking(), write_lock(path):
                _upgrade(connection, path)
            return migrations.latest()
        if access not in READ_ONLY:
            connection.execute("PRAGMA journal_mode = WAL")  # A backup comes without a log.
        return version


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    version = _format(connection, path)  # Another process may have got here first.
    if 0 < version < migrations.latest():
        back_up(connection, path.with_name(f"{path.name}.format-{version}.bak"))
    transact(connection, partial(migrations.migrate, version=version), writing=True)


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
        reporting(f"Cannot write {target}"),
        closing(sqlite3.connect(draft)) as copy,
    ):
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
