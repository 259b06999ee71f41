"""Bounds how much one statement reads, and how much one commit changes."""

from collections.abc import AsyncIterator
from typing import NamedTuple, Protocol, TypeVar

from daemon.store.reads import MAX_PAGE
from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction

R = TypeVar("R", bound=Row)

CHUNK = 2000
"""This many ops or rows are handled at once, which bounds memory and the time between awaits."""
ABOVE_ALL_PLAYERS = "\U0010ffff"
SHARE_ROWS = 10_000
"""Work on every player does this many ratings in one commit, so other writes get their turn."""


class PlayerRange(NamedTuple):
    """Holds one share: the players whose UUID sorts above `after`, up to `last`."""

    after: str
    last: str | None
    """This is None in the final share."""

    @property
    def bounds(self) -> tuple[str, str]:
        """Gives the values for `player > ? AND player <= ?`."""
        return self.after, self.last or ABOVE_ALL_PLAYERS


async def next_share(db: Transaction, after: str) -> PlayerRange:
    nth = "SELECT player FROM ratings WHERE player > $1 ORDER BY player LIMIT 1 OFFSET $2"
    found = await db.rows(tuple[str], nth, after, SHARE_ROWS)
    return PlayerRange(after, found[0][0] if found else None)


class Paged(Protocol):
    @property
    def offset(self) -> int: ...

    @property
    def limit(self) -> int: ...


def window(op: Paged) -> tuple[int, int]:
    """Returns the values for LIMIT and OFFSET."""
    return max(0, min(op.limit, MAX_PAGE)), max(0, op.offset)


async def scan(
    db: Transaction, table: Table[R], where: str = "TRUE", order: tuple[str, ...] = ()
) -> AsyncIterator[list[R]]:
    """Yields the table's rows in chunks, ordered by its key or by other unique, indexed columns."""
    order = order or table.key
    columns = ", ".join(order)
    marks = ", ".join(f"${number}" for number in range(1, len(order) + 1))
    select, rest = f"{table.select} WHERE {where}", f"ORDER BY {columns} LIMIT {CHUNK}"
    rows = await db.rows(table.row, f"{select} {rest}")
    while rows:
        last = [getattr(rows[-1], column) for column in order]
        yield rows
        rows = await db.rows(table.row, f"{select} AND ({columns}) > ({marks}) {rest}", *last)
