"""Defines `Table` and `Row`, with which a store module describes its tables and their player
columns.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct, defstruct
from msgspec.structs import fields

from daemon.core.model.records import Counts
from daemon.store.dialects import Kind

R = TypeVar("R", bound="Row")

ALL_KITS = ""
"""This stands in place of a kit for the global board, and for the lock on every kit."""

_KINDS: dict[object, Kind] = {int: "BIGINT", float: "FLOAT", bool: "BOOLEAN"}


def kinds_of(shape: Any) -> list[Kind]:
    """Returns the SQL type of each column of a tuple type or a `Row`."""
    hints = get_args(shape) or [field.type for field in fields(shape)]
    return [_KINDS.get((get_args(hint) or [hint])[0], "TEXT") for hint in hints]


class OnErase(Enum):
    """This says what erasing a player does to a row that has their UUID in a column."""

    DELETE = auto()
    ALIAS = auto()
    """The row stays, because others share it, and an anonymous id replaces the UUID."""


class Table(Generic[R]):
    """A table has the statements for its whole rows. Erase, export and copy follow from it.

    The first `key_length` fields of `row` are its key. `players` names every column that holds a
    player's UUID, and `documents` gives the type of every column that holds JSON. An archive
    leaves out `derived` columns and tables that are not `archived`; a restore rebuilds them.
    """

    def __init__(
        self,
        name: str,
        row: type[R],
        key_length: int,
        *,
        players: Mapping[str, OnErase],
        documents: Mapping[str, Any] = {},
        derived: Sequence[str] = (),
        archived: bool = True,
    ) -> None:
        self.name = name
        self.row = row
        self.players = players
        self.documents = documents
        self.derived = derived
        self.archived = archived
        self.fields = row.__struct_fields__
        self.key = self.fields[:key_length]
        self.columns = ", ".join(self.fields)
        self.select = f"SELECT {self.columns} FROM {name}"
        typed = ", ".join(map(" ".join, zip(self.fields, kinds_of(row), strict=True)))
        # Without a WHERE, SQLite would take ON CONFLICT for part of a join.
        self.insert = (
            f"INSERT INTO {name} ({self.columns}) SELECT * FROM each($1: {typed}) AS t WHERE TRUE"
        )
        updates = ", ".join(f"{field} = excluded.{field}" for field in self.fields[key_length:])
        action = f"UPDATE SET {updates}" if updates else "NOTHING"
        self.upsert = f"{self.insert} ON CONFLICT ({', '.join(self.key)}) DO {action}"

    def without_derived(self) -> "Table[Any]":
        """Returns the same table, with rows that have only the columns of an archive."""
        kept = [(it.name, it.type) for it in fields(self.row) if it.name not in self.derived]
        row: Any = defstruct(self.row.__name__, kept, bases=(Row,))
        return Table(self.name, row, len(self.key), players=self.players)


class Row(Struct, array_like=True, gc=False):
    pass


class CountedRow(Counts, Row, array_like=True):
    """This is a row whose last columns are the counts of wins, losses and the rest."""
