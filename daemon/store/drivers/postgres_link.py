"""A link is one PostgreSQL connection, which is made again whenever it has been lost."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

import asyncpg

from daemon.errors import KitqueueError
from daemon.store.dialects import POSTGRES
from daemon.store.drivers.postgres_url import CONNECT_SECONDS, connect_options, label_of
from daemon.store.errors import StoreUnavailable
from daemon.store.tables import Table
from daemon.store.transaction import Transaction

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

SCHEMA = "kitqueue"
OLDEST_POSTGRES = 14

_MISTAKES = ("21", "22", "23", "42")
"""These classes of SQLSTATE blame a statement, so no retry would cure them."""
_NO_PRIVILEGE = "42501"
_TRUST_ADVICE = (
    "sslmode=verify-full and channel_binding=require both check the server's certificate: name "
    "your host's CA file with sslrootcert=FILE"
)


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

    @asynccontextmanager
    async def filling(self, table: Table[Any]) -> AsyncIterator[None]:
        """Until the server has analysed the table, it plans every query for an empty one."""
        yield
        await self.execute(f"ANALYZE {table.name}")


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
        """Lends the connection to one user at a time. A failure closes it, and so rolls back."""
        async with self._turn:
            try:
                if self._connection is None or self._connection.is_closed():
                    self._connection = await self._connect()
                yield self._connection
            except BaseException as error:
                self.drop()
                if not _is_outage(error):
                    raise
                raise self._unavailable(error) from error

    def _unavailable(self, error: BaseException) -> StoreUnavailable:
        cause = str(error).partition("\n")[0].rstrip(".") or "it did not answer in time"
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = f"{cause}. {_TRUST_ADVICE}"
        elif isinstance(error, asyncpg.UndefinedObjectError):
            cause = f"{cause}. Remove that option from the address"
        return StoreUnavailable(f"Cannot use {label_of(self._url)}: {cause}.")

    async def _connect(self) -> Connection:
        try:
            dsn, tls, timeout = connect_options(self._url)
            if self._seconds:  # A leader that is cut off must notice in time.
                timeout = min(timeout, max(self._seconds, CONNECT_SECONDS))
            connection = await asyncpg.connect(
                dsn,
                ssl=tls,
                timeout=timeout,
                command_timeout=self._seconds,
                server_settings=self._settings,
            )
        except (OSError, asyncpg.PostgresError) as error:
            # No statement is to blame yet. A refused certificate is also a ValueError.
            raise self._unavailable(error) from error
        except (ValueError, IndexError) as error:
            # A message on anything but an option may quote the password.
            if isinstance(error, asyncpg.ClientConfigurationError) and "URI" not in str(error):
                raise self._unavailable(error) from None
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
