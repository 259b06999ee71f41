"""This is the SQLite driver, on aiosqlite. A daemon has one connection to write and one to read."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite
import msgspec
from filelock import FileLock, Timeout

from daemon.core.api import Refresh
from daemon.errors import KitqueueError
from daemon.store.dialects import SQLITE
from daemon.store.drivers import sqlite_file
from daemon.store.drivers.base import BUSY_SECONDS
from daemon.store.drivers.sqlite_file import BaseTransaction, locking, reporting
from daemon.store.errors import StoreUnavailable
from daemon.store.fence import Fence
from daemon.store.files import make_folder
from daemon.store.transaction import Access, Parameter, Work, bind

R = TypeVar("R")

POLL_SECONDS = 1.0
"""A daemon looks this often for another process's writes."""


class _Transaction(BaseTransaction):
    def __init__(self, connection: aiosqlite.Connection) -> None:
        super().__init__()
        self._connection = connection

    async def rows(self, shape: type[R], sql: str, *parameters: Parameter) -> list[R]:
        if not self.is_bulk:
            return await super().rows(shape, sql, *parameters)
        values = [bind(each) for each in parameters]
        found = await self._connection.execute_fetchall(SQLITE.statement(sql), values)
        return msgspec.convert(found, list[shape], strict=False)  # type: ignore[valid-type]

    async def execute(self, sql: str, *parameters: Parameter) -> int:
        if not (self.is_bulk and (for_one := SQLITE.for_one_row(sql))):
            return await super().execute(sql, *parameters)
        return (
            await self._connection.executemany(for_one, msgspec.to_builtins(parameters[0]))
        ).rowcount

    async def _fetch(self, sql: str, parameters: list[Any]) -> Any:
        [row] = await self._connection.execute_fetchall(sql, parameters)
        return row[0]

    async def _execute(self, sql: str, parameters: list[Any]) -> int:
        return (await self._connection.execute(sql, parameters)).rowcount

    async def _roll_back(self) -> None:
        await self._connection.rollback()


class _Link:
    """A link is one connection, which runs one transaction at a time."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._turn = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path, access: Access, stack: AsyncExitStack) -> Self:
        with reporting(f"Cannot use {path}"):
            opening = aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
            connection = await stack.enter_async_context(opening)
            await connection.executescript(sqlite_file.settings(access))
        return cls(connection)

    @asynccontextmanager
    async def use(self) -> AsyncIterator[_Transaction]:
        async with self._turn:
            yield _Transaction(self._connection)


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
            writer = reader = await _Link.open(path, access, stack)
            if access == "serve":
                reader = await _Link.open(path, "read", stack)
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
