"""Bounds how much one statement reads."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from daemon.store.reads import MAX_PAGE
from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction

R = TypeVar("R", bound=Row)

CHUNK = 2000
"""This many ops or rows are handled at once, which bounds memory and the time between awaits."""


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
