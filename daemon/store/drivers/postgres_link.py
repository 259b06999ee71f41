"""One PostgreSQL connection, made again whenever it has been lost."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import asyncpg

from daemon.errors import KitqueueError
from daemon.store.dialects import POSTGRES
from daemon.store.errors import StoreUnavailable
from daemon.store.transaction import Transaction

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

SCHEMA = "kitqueue"
OLDEST_POSTGRES = 14
CONNECT_SECONDS = 5.0

_MISTAKES = ("21", "22", "23", "42")
"""Classes of SQLSTATE that blame a statement, which no retry would cure."""
_NO_PRIVILEGE = "42501"


def label_of(url: str) -> str:
    """The address without its password or options."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "PostgreSQL"
    # A password with an unescaped / or ? ends up after the host, so cut at the last @ anywhere.
    before, _, after = url.partition("://")[2].rpartition("@")
    if "=" in before.partition("?")[2]:
        return "PostgreSQL"  # That @ may be within the options, where a password may follow it.
    return f"{parts.scheme}://{after.partition('?')[0]}"


class PostgresTransaction(Transaction):
    dialect = POSTGRES

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection

    async def _fetch(self, sql: str, parameters: list[Any]) -> str:
        value: str = await self._connection.fetchval(sql, *parameters)
        return value

    async def _execute(self, sql: str, parameters: list[Any]) -> int:
        count = (await self._connection.execute(sql, *parameters)).rpartition(" ")[2]
        return int(count) if count.isdigit() else 0


class PostgresLink:
    def __init__(self, url: str, name: str, seconds: float | None, **settings: str) -> None:
        """`seconds` is how long a statement may take before the connection counts as lost."""
        self._url = url
        self._seconds = seconds
        self._settings = {"application_name": name, "search_path": SCHEMA, "jit": "off", **settings}
        self._connection: Connection | None = None
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def use(self) -> AsyncIterator[Connection]:
        """The connection, for one user at a time. Any failure closes it, and so rolls back."""
        async with self._turn:
            try:
                if self._connection is None or self._connection.is_closed():
                    self._connection = await self._connect()
                yield self._connection
            except BaseException as error:
                self.drop()
                if not _is_outage(error):
                    raise
                cause = str(error).partition("\n")[0].rstrip(".") or "it did not answer in time"
                raise StoreUnavailable(f"Cannot use {label_of(self._url)}: {cause}.") from error

    async def _connect(self) -> Connection:
        try:
            connection = await asyncpg.connect(
                self._url,
                timeout=CONNECT_SECONDS,
                command_timeout=self._seconds,
                server_settings=self._settings,
            )
        except OSError:
            raise  # An outage, though a refused certificate is also a ValueError.
        except (ValueError, IndexError):
            # The library's message may quote the password.
            raise KitqueueError(
                "The PostgreSQL address is not valid. Write postgresql://user:password@host:port/"
                "database, with signs in the password percent-encoded, such as %40 for @."
            ) from None
        if (version := connection.get_server_version().major) < OLDEST_POSTGRES:
            connection.terminate()
            raise KitqueueError(f"kitqueue needs PostgreSQL 14 or later, and this is {version}.")
        return connection

    def drop(self) -> None:
        if self._connection is not None:
            self._connection.terminate()
            self._connection = None

    async def close(self) -> None:
        if self._connection is not None and not self._turn.locked():
            with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
                await self._connection.close(timeout=1)
        self.drop()


def _is_outage(error: BaseException) -> bool:
    if isinstance(error, asyncpg.PostgresError):
        state = str(getattr(error, "sqlstate", ""))
        return state == _NO_PRIVILEGE or not state.startswith(_MISTAKES)
    return isinstance(error, OSError | asyncpg.InterfaceError | asyncpg.InternalClientError)
