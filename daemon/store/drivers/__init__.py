"""Connects to either kind of database, behind one interface."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from daemon.errors import KitqueueError
from daemon.store.drivers.base import Database
from daemon.store.drivers.sqlite import SqliteDatabase
from daemon.store.transaction import Access, Work

R = TypeVar("R")


def is_postgres(url: str) -> bool:
    return url.startswith(("postgresql://", "postgres://"))


async def connect(url: str, access: Access) -> Database:
    if is_postgres(url):
        try:
            from daemon.store.drivers.postgres import PostgresDatabase
        except ModuleNotFoundError:
            raise KitqueueError(
                'PostgreSQL needs an extra package: pip install "kitqueue[postgres]"'
            ) from None
        return await PostgresDatabase.open(url, access)
    if "://" in url:
        raise KitqueueError(
            f"A store is a SQLite file or a postgresql:// address, not {url.split('://')[0]}://."
        )
    return await SqliteDatabase.open(Path(url), access)


@asynccontextmanager
async def connected(url: str, access: Access) -> AsyncIterator[Database]:
    database = await connect(url, access)
    try:
        yield database
    finally:
        await database.close()


async def read_once(url: str, work: Work[R]) -> R:
    async with connected(url, "read") as database:
        return await database.read(work)
