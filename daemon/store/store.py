"""This is the store as the daemon and the commands use it."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from daemon.config import Settings
from daemon.core.api import Refresh
from daemon.core.model.records import Stored
from daemon.core.model.storage import Answer, Op, Request
from daemon.errors import KitqueueError
from daemon.store import ops
from daemon.store.drivers import connect, read_once
from daemon.store.drivers.base import Database
from daemon.store.errors import Deposed, NoDatabaseError, StoreUnavailable
from daemon.store.fence import Fence
from daemon.store.ops.ladders import load_ladders
from daemon.store.ops.verify import require_tables

A = TypeVar("A")

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5


class Reader:
    def __init__(self, database: Database) -> None:
        self.database = database

    async def query(self, op: Op[A]) -> A:
        """Answers a read from what is committed, without delaying any commit."""
        return await self.database.read(partial(ops.query, op=op))

    async def close(self) -> None:
        await self.database.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Store(Reader):
    def __init__(self, database: Database, realm: str) -> None:
        super().__init__(database)
        self._realm = realm
        self._fence: Fence | None = None

    @property
    def leading(self) -> bool:
        return self._fence is not None

    async def boot(self, now: float) -> Stored:
        """Waits until this daemon leads its realm, and returns what a new core starts from."""
        self._fence = None
        complaint = ""
        while True:
            fence = Fence(self._realm)
            try:
                await self.database.acquire(fence)
                await self.database.read(partial(require_tables, tables=ops.TABLES))
                stored = await self.database.write(partial(fence.begin, now=now))
            except StoreUnavailable as error:
                if str(error) != complaint:
                    complaint = str(error)
                    log.warning("%s Still trying.", complaint)
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                self._fence = fence
                return stored

    async def apply(self, requests: Sequence[Request]) -> list[Answer]:
        """Commits the requests in one transaction. Call it again only when it has returned.

        After `StoreUnavailable`, apply the same batch again; more requests may follow it. After
        `Deposed`, drop the core and boot again.
        """
        try:
            return await self.database.write(partial(self._held().apply, requests=requests))
        except Deposed:
            self._fence = None
            raise

    async def changes(self) -> AsyncIterator[Refresh]:
        """Yields other processes' changes. Raises `Deposed` if the lead is lost, even if idle."""
        self._held()
        try:
            async for refresh in self.database.watch():
                yield refresh
        except Deposed:
            self._fence = None
            raise

    def _held(self) -> Fence:
        if self._fence is None:
            raise Deposed(self._realm)
        return self._fence


def store_url(settings: Settings) -> str:
    """Returns the configured `store.url`, with a file's path resolved."""
    url = settings.config.store.url
    return url if "://" in url else str(settings.resolve(url))


def refuse_stray_url(settings: Settings) -> None:
    """Raises if `store.url` names no file while the data folder has databases, as after a slip."""
    url, folder = store_url(settings), settings.resolve("data")
    if "://" in url or os.path.exists(url):
        return
    if others := sorted(filter(Path.is_file, folder.glob("*.db")), key=os.path.getmtime):
        listed = ", ".join(f"data/{other.name}" for other in reversed(others))
        raise KitqueueError(
            f"store.url is {url}, which does not exist. These do, the newest first: {listed}. Set "
            "store.url to the one that you mean. To begin with no ratings instead, make an empty "
            f"file at that path, or move those out of {folder}."
        )


async def stored_settings(url: str, settings: Settings) -> Settings:
    """Returns the settings with the queue ids that the store at `url` uses, for a command."""
    try:
        return settings.with_ladders(await read_once(url, load_ladders))
    except NoDatabaseError:
        return settings


async def open_store(url: str, realm: str) -> Store:
    """Opens the database for a daemon, creating or upgrading it."""
    return Store(await connect(url, "serve"), realm)


async def open_reader(url: str) -> Reader:
    """Opens the database to look at it, whether or not a daemon is running."""
    return Reader(await connect(url, "read"))
