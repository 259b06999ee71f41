"""This is the SQLite driver.

A daemon has two connections on aiosqlite, one to write and one to read. A command has nobody to
answer meanwhile, so it has one that blocks: every row costs half as much again in a process that
has started a thread, since SQLite's locks then become real.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite
import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import astuple

from daemon.core.api import Refresh
from daemon.errors import KitqueueError
from daemon.store.dialects import SQLITE
from daemon.store.drivers import sqlite_file
from daemon.store.drivers.base import BUSY_SECONDS
from daemon.store.drivers.sqlite_file import BaseTransaction, SqliteTransaction, locking, reporting
from daemon.store.errors import StoreUnavailable
from daemon.store.fence import Fence
from daemon.store.files import make_folder
from daemon.store.tables import Row
from daemon.store.transaction import Access, Parameter, Work, bind

R = TypeVar("R")

POLL_SECONDS = 1.0
"""A daemon looks this often for another process's writes."""
_ROWS_AN_INSERT = 25
"""More are no quicker, as each length of a last share is another statement to compile."""
_with_values = lru_cache(256)(SQLITE.with_values)

# Without this, sqlite3 searches each boolean for a way to adapt it, and fails twice.
sqlite3.register_adapter(bool, int)


class _Transaction(BaseTransaction):
    def __init__(self, connection: aiosqlite.Connection) -> None:
        super().__init__()
        self._connection = connection

    async def _fetch(self, sql: str, parameters: list[Any]) -> Any:
        [row] = await self._connection.execute_fetchall(sql, parameters)
        return row[0]

    async def _execute(self, sql: str, parameters: list[Any]) -> int:
        return (await self._connection.execute(sql, parameters)).rowcount

    async def _roll_back(self) -> None:
        await self._connection.rollback()


class _CommandTransaction(SqliteTransaction):
    """It gives the loop a turn before each statement, which is when Ctrl-C takes effect."""

    async def rows(self, shape: type[R], sql: str, *parameters: Parameter) -> list[R]:
        await asyncio.sleep(0)
        if not self.is_bulk:
            return await super().rows(shape, sql, *parameters)
        values = [bind(each) for each in parameters]
        found = self._connection.execute(SQLITE.statement(sql), values).fetchall()
        return msgspec.convert(found, list[shape], strict=False)  # type: ignore[valid-type]

    async def execute(self, sql: str, *parameters: Parameter) -> int:
        await asyncio.sleep(0)
        if not (self.is_bulk and _with_values(sql, 1)):
            return await super().execute(sql, *parameters)
        rows: Any = parameters[0]
        changed = 0
        for start in range(0, len(rows), _ROWS_AN_INSERT):
            some = rows[start : start + _ROWS_AN_INSERT]
            cells = chain.from_iterable(map(astuple, some) if isinstance(some[0], Row) else some)
            changed += await self._execute(_with_values(sql, len(some)), list(cells))
        return changed


class _Link:
    """A link is one connection, which runs one transaction at a time."""

    def __init__(self, new_transaction: Callable[[], BaseTransaction]) -> None:
        self._new_transaction = new_transaction
        self._turn = asyncio.Lock()

    @classmethod
    async def for_daemon(cls, path: Path, access: Access, stack: AsyncExitStack) -> Self:
        with reporting(f"Cannot use {path}"):
            opening = aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
            connection = await stack.enter_async_context(opening)
            await connection.executescript(sqlite_file.settings(access))
        return cls(partial(_Transaction, connection))

    @classmethod
    def for_command(cls, path: Path, access: Access, stack: AsyncExitStack) -> Self:
        with reporting(f"Cannot use {path}"):
            connection = stack.enter_context(closing(sqlite_file.connect(path, access)))
        return cls(partial(_CommandTransaction, connection))

    @asynccontextmanager
    async def use(self) -> AsyncIterator[BaseTransaction]:
        async with self._turn:
            yield self._new_transaction()


class SqliteDatabase:
    def __init__(
        self, path: Path, version: int, writer: _Link, reader: _Link, stack: AsyncExitStack
    ) -> None:
        self.label = str(path)
        self.format = version
        self._writer = writer
        self._reader = reader
        self._stack = stack
        self._write_lock = sqlite_file.write_lock(path)
        self._commits_seen = 0
        self._log_has_erased = False

    @classmethod
    async def open(cls, path: Path, access: Access) -> Self:
        async with AsyncExitStack() as stack:
            if access == "serve":
                stack.callback(_claim(path).release)
                version = await asyncio.to_thread(sqlite_file.prepare, path, access)
                writer = await _Link.for_daemon(path, access, stack)
                reader = await _Link.for_daemon(path, "read", stack)
            else:
                version = sqlite_file.prepare(path, access)
                writer = reader = _Link.for_command(path, access, stack)
            return cls(path, version, writer, reader, stack.pop_all())

    async def read(self, work: Work[R]) -> R:
        async with self._reader.use() as db:
            return await db.run(work, writing=False)

    async def write(self, work: Work[R]) -> R:
        async with self._writer.use() as db, _holding(self._write_lock):
            result = await db.run(work, writing=True)
            if db.has_erased:
                self._log_has_erased = not await db.empty_log()
            return result

    async def acquire(self, fence: Fence) -> None:
        # The file's lock has kept other daemons out since it was opened.
        self._commits_seen = await self._others_commits()

    async def watch(self) -> AsyncIterator[Refresh]:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            seen = self._commits_seen
            with suppress(StoreUnavailable):
                self._commits_seen = await self._others_commits()
                if self._log_has_erased:
                    await self._empty_log_again()
            if self._commits_seen != seen:
                yield Refresh(None)

    async def _others_commits(self) -> int:
        async with self._writer.use() as db:
            return await db.pragma("data_version")

    async def _empty_log_again(self) -> None:
        """Tries again after a reader, such as a backup, kept erased pages in the log."""
        async with self._writer.use() as db, _holding(self._write_lock):
            self._log_has_erased = not await db.empty_log()

    async def is_served(self) -> bool:
        try:
            with _daemon_lock(Path(self.label)).acquire(blocking=False):
                return False
        except Timeout:
            return True
        except OSError:
            return False  # No daemon can run in a folder that is read-only.

    async def close(self) -> None:
        await self._stack.aclose()


@asynccontextmanager
async def _holding(lock: FileLock) -> AsyncIterator[None]:
    """Takes a free lock at once. `AsyncFileLock` would cost each commit eight turns of the loop."""
    deadline = time.monotonic() + lock.timeout
    with locking():
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                if time.monotonic() >= deadline:
                    raise
                await asyncio.sleep(lock.poll_interval)
    try:
        yield
    finally:
        lock.release()


def _daemon_lock(path: Path) -> FileLock:
    return FileLock(f"{path.resolve()}.lock", thread_local=False)


def _claim(path: Path) -> FileLock:
    make_folder(path)
    lock = _daemon_lock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise KitqueueError(
            f"Another kitqueue is already running on {path}. Stop it, or give this one its own "
            "store.url. Several daemons can share only a PostgreSQL database."
        ) from None
    except OSError as error:
        raise KitqueueError(f"Cannot use {path}: {error.strerror}.") from error
    return lock
