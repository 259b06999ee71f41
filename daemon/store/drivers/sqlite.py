"""SQLite for the event loop: a thread that writes and a thread that reads."""

import asyncio
import sqlite3
import sys
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout

from daemon.core.api import Refresh
from daemon.errors import KitqueueError
from daemon.store.drivers.sqlite_file import open_file, transact
from daemon.store.fence import Fence
from daemon.store.files import make_folder
from daemon.store.transaction import Access, Work

R = TypeVar("R")

POLL_SECONDS = 1.0
"""How often a daemon looks for another process's writes."""
SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0005
"""How long a busy event loop may keep the GIL from these threads. A batch asks for it some 60
times, which at Python's own 5 ms would take longer than the writing. Windows waits in whole ms."""


class _Worker:
    """A connection on a thread of its own, which takes a whole transaction in one call."""

    def __init__(self, path: Path, access: Access) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._opening = self._thread.submit(open_file, path, access)

    async def __aenter__(self) -> Self:
        try:
            await asyncio.wrap_future(self._opening)
        except BaseException:
            self._thread.shutdown(wait=False)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await asyncio.shield(self.call(sqlite3.Connection.close))
        finally:
            self._thread.shutdown(wait=False)

    def call(self, function: Callable[[sqlite3.Connection], R]) -> asyncio.Future[R]:
        return asyncio.wrap_future(self._thread.submit(function, self._opening.result()))

    async def transact(self, work: Work[R], *, writing: bool) -> R:
        """Cancelling it, as Ctrl-C does, stops the thread at its next statement."""
        left = threading.Event()
        try:
            return await self.call(partial(transact, work=work, writing=writing, abandoned=left))
        finally:
            left.set()


class SqliteDatabase:
    def __init__(self, path: Path, writer: _Worker, reader: _Worker, stack: AsyncExitStack) -> None:
        self.label = str(path)
        self._writer = writer
        self._reader = reader
        self._stack = stack
        self._version = 0

    @classmethod
    async def open(cls, path: Path, access: Access) -> Self:
        async with AsyncExitStack() as stack:
            if access == "serve":
                stack.callback(_claim(path).release)
                sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_SECONDS))
            writer = reader = await stack.enter_async_context(_Worker(path, access))
            if access == "serve":
                reader = await stack.enter_async_context(_Worker(path, "read"))
            return cls(path, writer, reader, stack.pop_all())

    async def read(self, work: Work[R]) -> R:
        return await self._reader.transact(work, writing=False)

    async def write(self, work: Work[R]) -> R:
        return await self._writer.transact(work, writing=True)

    async def acquire(self, fence: Fence) -> None:
        # The file's lock has kept other daemons out since it was opened.
        self._version = await self._writer.call(_foreign_version)

    async def watch(self) -> AsyncIterator[Refresh]:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            seen = self._version
            with suppress(sqlite3.DatabaseError):
                self._version = await self._writer.call(_foreign_version)
            if self._version != seen:
                yield Refresh(None)

    async def is_served(self) -> bool:
        lock = _lock(Path(self.label))
        try:
            with lock.acquire(blocking=False):
                return False
        except Timeout:
            return True
        except OSError:
            return False  # No daemon can run in a folder that is read-only.

    async def close(self) -> None:
        await self._stack.aclose()


def _foreign_version(connection: sqlite3.Connection) -> int:
    """A number that changes whenever another connection commits."""
    return int(connection.execute("PRAGMA data_version").fetchone()[0])


def _lock(path: Path) -> FileLock:
    return FileLock(f"{path.resolve()}.lock", thread_local=False)


def _claim(path: Path) -> FileLock:
    make_folder(path)
    lock = _lock(path)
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
