"""A handler reads and writes through a `Transaction`, which is the same on both databases."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from functools import lru_cache
from types import GenericAlias
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import msgspec

from daemon.store.dialects import Dialect
from daemon.store.tables import Row, Table, kinds_of

R = TypeVar("R")
W = TypeVar("W", bound=Row)

Access = Literal["read", "copy", "write", "serve"]
"""`serve` is the daemon's own access, and `write` that of a command, which may run beside it. Both
create a database that is missing. `copy` reads like `read`, but accepts an older format too."""
READ_ONLY = ("read", "copy")
Parameter = str | int | float | None | list[Any]
"""A list is a parameter for `each(...)`, which `dialects` explains."""

MAX_NEWS = 100_000
_LARGEST = 2**63 - 1


class News:
    """This lists the players whose data changed. It is None, for everyone, past `MAX_NEWS`."""

    def __init__(self) -> None:
        self.players: set[str] | None = set()

    def add(self, players: Collection[str] | None) -> None:
        if players is None or self.players is None or len(self.players) + len(players) > MAX_NEWS:
            self.players = None
        else:
            self.players.update(players)


class Query(NamedTuple, Generic[R]):
    """This is a query for `rows_of`. Its `shape` is a tuple type or a `Row` with its columns."""

    shape: type[R]
    sql: str
    parameters: tuple[Parameter, ...] = ()


class Transaction(ABC):
    """Runs statements that are written once for both databases, as `dialects` describes."""

    dialect: Dialect

    def __init__(self) -> None:
        self.realm = ""
        """A daemon's transaction writes for this realm. A command's has none."""
        self.news: News | None = None
        self.has_erased = False
        """After an erase, the driver should leave no old copy of what was deleted."""
        self.is_bulk = False
        """A command sets this before it moves many rows, none of which may hold a NUL character.

        Its SQLite connection then passes cells as they are, which is quicker than as JSON."""

    @abstractmethod
    async def _fetch(self, sql: str, parameters: list[Any]) -> Any:
        """Returns the one value that the query gives."""

    @abstractmethod
    async def _execute(self, sql: str, parameters: list[Any]) -> int: ...

    async def rows(self, shape: type[R], sql: str, *parameters: Parameter) -> list[R]:
        """Returns the query's rows. `shape` is a tuple type or a `Row` that has its columns."""
        query, decoder = _compile_query(self.dialect, sql, shape)  # type: ignore[arg-type]
        found: list[R] = decoder.decode(await self._fetch(query, [bind(p) for p in parameters]))
        return found

    async def rows_of(self, *queries: Query[Any]) -> list[list[Any]]:
        """Returns each query's rows from one statement, since every trip to the database costs."""
        outlines: Any = tuple((shape, sql, len(values)) for shape, sql, values in queries)
        sql, decoder = _compile_queries(self.dialect, outlines)
        parameters = [bind(value) for query in queries for value in query.parameters]
        return list(decoder.decode(await self._fetch(sql, parameters)))

    async def documents(self, shape: type[R], sql: str, *parameters: Parameter) -> list[R]:
        """Runs a query of one JSON column, and decodes each value as a `shape`."""
        query = _compile(self.dialect, self.dialect.documents(sql))
        text = await self._fetch(query, [bind(p) for p in parameters])
        return msgspec.json.decode(f"[{text or ''}]", type=list[shape])  # type: ignore[valid-type]

    async def execute(self, sql: str, *parameters: Parameter) -> int:
        """Returns how many rows it changed."""
        return await self._execute(_compile(self.dialect, sql), [bind(p) for p in parameters])

    async def insert(self, table: Table[W], rows: Collection[W]) -> None:
        if rows:
            await self.execute(table.insert, list(rows))

    async def put(self, table: Table[W], rows: Collection[W]) -> None:
        """Inserts or replaces. No two of the rows may have one key."""
        if rows:
            await self.execute(table.upsert, list(rows))

    @asynccontextmanager
    async def filling(self, table: Table[Any]) -> AsyncIterator[None]:
        """Surrounds the insertion of most of a table's rows, so that a driver can tidy up after."""
        yield

    def announce(self, players: Collection[str] | None = ()) -> None:
        """Tells other daemons to reload the locks, the season and those players (None: all)."""
        self.news = self.news or News()
        self.news.add(players)


Work = Callable[[Transaction], Awaitable[R]]
"""A driver runs one piece of work in one transaction."""


def document(value: object) -> str:
    """Encodes a value for a JSON column."""
    return msgspec.json.encode(value).decode()


decode_detail = msgspec.json.Decoder(dict[str, str]).decode


def without_nul(text: str) -> str:
    """Replaces NUL characters in JSON, which PostgreSQL refuses. It skips escaped backslashes."""
    if "\\u0000" not in text:
        return text
    return "\\\\".join(part.replace("\\u0000", "\\ufffd") for part in text.split("\\\\"))


def bind(parameter: Parameter) -> object:
    # One value that a database refuses would fail its batch on every retry.
    if isinstance(parameter, list):
        return without_nul(document(parameter))
    if isinstance(parameter, str):
        return parameter.replace("\0", "\ufffd").encode(errors="replace").decode()
    if type(parameter) is int:
        return max(-_LARGEST, min(parameter, _LARGEST))
    return parameter


@lru_cache(maxsize=256)
def _compile(dialect: Dialect, sql: str) -> str:
    return dialect.statement(sql)


@lru_cache(maxsize=256)
def _compile_query(dialect: Dialect, sql: str, shape: Any) -> tuple[str, msgspec.json.Decoder[Any]]:
    query = dialect.statement(dialect.query(sql, kinds_of(shape)))
    return query, msgspec.json.Decoder(list[shape], strict=False)  # SQLite's booleans are numbers.


@lru_cache(maxsize=256)
def _compile_queries(
    dialect: Dialect, queries: tuple[tuple[Any, str, int], ...]
) -> tuple[str, msgspec.json.Decoder[Any]]:
    """Each query is its shape, its SQL and how many parameters it has."""
    parts, taken = [], 0
    for shape, sql, parameters in queries:
        parts.append(f"({dialect.query(_renumbered(sql, taken), kinds_of(shape))})")
        taken += parameters
    joined = " || ',' || ".join(parts)
    shapes = GenericAlias(tuple, tuple(GenericAlias(list, shape) for shape, _, _ in queries))
    query = dialect.statement(f"SELECT '[' || {joined} || ']'")
    return query, msgspec.json.Decoder(shapes, strict=False)


def _renumbered(sql: str, offset: int) -> str:
    return re.sub(r"\$(\d+)", lambda found: f"${int(found[1]) + offset}", sql)
