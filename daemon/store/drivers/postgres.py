"""This is the driver for PostgreSQL, which many daemons may share.

Every writing transaction first takes one advisory lock. Writers therefore run one after another,
as on SQLite: no stake is spent twice and no two can deadlock.
"""

import secrets
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Self, TypeVar

import asyncpg

from daemon.core.api import Refresh
from daemon.errors import KitqueueError
from daemon.store import migrations
from daemon.store.drivers.base import BUSY_SECONDS
from daemon.store.drivers.postgres_lease import LEASE_NAME, LEASE_SECONDS, Lease, lock_key, publish
from daemon.store.drivers.postgres_link import (
    SCHEMA,
    Connection,
    PostgresLink,
    PostgresTransaction,
)
from daemon.store.drivers.postgres_url import label_of
from daemon.store.errors import StoreUnavailable
from daemon.store.fence import Fence
from daemon.store.transaction import Access, Transaction, Work

R = TypeVar("R")

_STATEMENT_SECONDS = 30.0
_DAEMON_NAME = "kitqueue daemon"
_WRITE_LOCK = lock_key("write")
_BEGIN = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
# A writer only looks rows up by key, in tables that may have grown since they were analysed.
_WRITER_SETTINGS = {
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "lock_timeout": "500",
}
# The server's own idle timeout misses a daemon that froze while sending or receiving.
_EVICT_FROZEN_WRITER = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = '{_DAEMON_NAME}'
    AND xact_start IS NOT NULL AND wait_event_type = 'Client'
    AND state_change < clock_timestamp() - $1 * interval '1 second'"""


class PostgresDatabase:
    def __init__(self, url: str, access: Access, version: int = 0) -> None:
        self.label = label_of(url)
        self.format = version
        self._sender = secrets.token_hex(8)
        self._reader = PostgresLink(
            url, "kitqueue reader", _STATEMENT_SECONDS if access == "serve" else None
        )
        self._lease = Lease(url, self._sender)
        self._writer = PostgresLink(url, "kitqueue command", None, **_WRITER_SETTINGS)
        if access == "serve":
            idle = {"idle_in_transaction_session_timeout": str(round(LEASE_SECONDS * 1000))}
            self._writer = PostgresLink(
                url, _DAEMON_NAME, _STATEMENT_SECONDS, **_WRITER_SETTINGS, **idle
            )

    @classmethod
    async def open(cls, url: str, access: Access) -> Self:
        # A migration may outlast any statement of a daemon, so it runs as a command.
        command = cls(url, "write")
        try:
            version = await command.read(partial(_format, where=command.label))
            if migrations.due(version, command.label, access):
                await command.write(partial(_upgrade, where=command.label))
                version = migrations.latest()
        finally:
            await command.close()
        return cls(url, access, version)

    async def read(self, work: Work[R]) -> R:
        async with self._reader.use() as connection:
            await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            result = await work(PostgresTransaction(connection))
            await connection.execute("COMMIT")
        return result

    async def write(self, work: Work[R]) -> R:
        async with self._writer.use() as connection:
            await self._take_turn(connection)
            db = PostgresTransaction(connection)
            result = await work(db)
            if db.news:
                await publish(connection, self._sender, db.news)
            await connection.execute("COMMIT")
        return result

    async def _take_turn(self, connection: Connection) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        while time.monotonic() < deadline:
            try:
                await connection.execute(_BEGIN)
            except asyncpg.LockNotAvailableError:
                await connection.execute("ROLLBACK")
                await connection.execute(_EVICT_FROZEN_WRITER, LEASE_SECONDS)
            else:
                return
        raise StoreUnavailable(f"Cannot use {self.label}: another process is writing to it.")

    async def acquire(self, fence: Fence) -> None:
        await self._lease.acquire(fence)

    def watch(self) -> AsyncIterator[Refresh]:
        return self._lease.watch()

    async def is_served(self) -> bool:
        return await self.read(_has_daemons)

    async def close(self) -> None:
        await self._writer.close()
        await self._reader.close()
        await self._lease.release()


async def _tables(db: Transaction) -> list[str]:
    sql = "SELECT tablename FROM pg_tables WHERE schemaname = $1"
    return [name for (name,) in await db.rows(tuple[str], sql, SCHEMA)]


async def _format(db: Transaction, where: str) -> int:
    tables = await _tables(db)
    if not tables:
        return 0
    if "kitqueue" not in tables:
        raise KitqueueError(
            f"The schema {SCHEMA} of {where} holds another program's tables, and was left "
            "untouched. Give kitqueue a database of its own."
        )
    [(version,)] = await db.rows(tuple[int], "SELECT format FROM kitqueue")
    return version


async def _upgrade(db: Transaction, where: str) -> None:
    version = await _format(db, where)  # Another daemon may have got here first.
    if not migrations.due(version, where, "serve"):
        return
    if version:
        if await _has_daemons(db):
            raise KitqueueError(
                f"This version must upgrade {where}, which older daemons are still using. Stop "
                "them all, standbys too, then start this one."
            )
        backup = f"{SCHEMA}_format_{version}"
        await db.execute(f"CREATE SCHEMA {backup}")
        for table in await _tables(db):
            await db.execute(f'CREATE TABLE {backup}."{table}" (LIKE "{table}" INCLUDING ALL)')
            await db.execute(f'INSERT INTO {backup}."{table}" SELECT * FROM "{table}"')
    elif not await db.rows(tuple[int], "SELECT 1 FROM pg_namespace WHERE nspname = $1", SCHEMA):
        await db.execute(f"CREATE SCHEMA {SCHEMA}")
    await migrations.migrate(db, version)


async def _has_daemons(db: Transaction) -> bool:
    sql = """SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = $1"""
    return bool(await db.rows(tuple[int], sql, LEASE_NAME))
