"""The two databases differ mainly in how many rows travel as one JSON value, which is here.

Python's sqlite3 gives up the GIL for each row that it reads or writes, and a busy event loop
keeps it for milliseconds. So a statement takes all its rows, and returns all its rows, at once.

Statements are written with `$1` parameters and two shorthands for a list parameter:

    player IN each($1)                           a list of texts
    FROM each($1: player TEXT, at FLOAT) AS t    a list of rows, with types from `Kind`
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

Kind = Literal["TEXT", "BIGINT", "FLOAT", "BOOLEAN"]

_EACH = re.compile(r"\beach\((\$\d+)(?::([^)]*))?\)")
_INSERTED = re.compile(r"SELECT \* FROM each\(\$1:([^)]*)\) AS t WHERE TRUE")


def lookup(key: str, value: str) -> str:
    """Returns a subquery of the pairs in `$1`, for a join in which every row looks one up.

    `key` and `value` are columns as `each` has them. The GROUP BY makes SQLite read the list once
    and index it, where it would read all of it again for every row.
    """
    key_name, value_name = key.split()[0], value.split()[0]
    pairs = f"each($1: {key}, {value}) AS pairs"
    return f"(SELECT {key_name}, max({value_name}) AS {value_name} FROM {pairs} GROUP BY 1)"


class Dialect(ABC):
    _join: str

    def statement(self, sql: str) -> str:
        return _EACH.sub(self._expand, sql)

    def _expand(self, found: re.Match[str]) -> str:
        parameter, columns = found.groups()
        if columns is None:
            return self._texts(parameter)
        return self._rows(parameter, [column.split() for column in columns.split(",")])

    def query(self, sql: str, kinds: Sequence[Kind]) -> str:
        """Rewrites the query to give one JSON array of its rows."""
        names = [f"c{index}" for index in range(len(kinds))]
        gathered = self._gather(names, kinds)
        return f"WITH q({', '.join(names)}) AS ({sql}) SELECT {gathered} FROM q"

    def documents(self, sql: str) -> str:
        """Rewrites the query to give its one column's values, with commas between them."""
        return f"WITH q(c) AS ({sql}) SELECT {self._join}(c, ',') FROM q"

    @abstractmethod
    def definition(self, sql: str) -> str:
        """Rewrites a migration's statement for this database."""

    @abstractmethod
    def _texts(self, parameter: str) -> str: ...

    @abstractmethod
    def _rows(self, parameter: str, columns: list[list[str]]) -> str: ...

    @abstractmethod
    def _gather(self, names: list[str], kinds: Sequence[Kind]) -> str: ...


class Sqlite(Dialect):
    _join = "group_concat"

    def statement(self, sql: str) -> str:
        return re.sub(r"\$(\d+)", r"?\1", super().statement(sql))

    def definition(self, sql: str) -> str:
        return sql

    def with_values(self, sql: str, rows: int) -> str:
        """Rewrites an INSERT to take a parameter for each cell. For other SQL it is empty."""
        if not (found := _INSERTED.search(sql)):
            return ""
        row = f"(?{', ?' * found[1].count(',')})"
        return sql.replace(found[0], f"VALUES {', '.join([row] * rows)}")

    def _texts(self, parameter: str) -> str:
        return f"(SELECT value FROM json_each({parameter}))"

    def _rows(self, parameter: str, columns: list[list[str]]) -> str:
        cells = (f"json_extract(value, '$[{i}]') AS {name}" for i, (name, _) in enumerate(columns))
        # The OFFSET keeps the subquery apart, so a row's text is built once and not for each cell.
        rows = f"SELECT value FROM json_each({parameter}) LIMIT -1 OFFSET 0"
        return f"(SELECT {', '.join(cells)} FROM ({rows}))"

    def _gather(self, names: list[str], kinds: Sequence[Kind]) -> str:
        # SQLite's JSON keeps 15 digits of a float. quote() keeps them all, but is slow.
        exact = """CASE WHEN {0} <> CAST({0} AS INTEGER) THEN json(quote({0}))
            ELSE CAST({0} AS INTEGER) END"""
        cells = (
            exact.format(name) if kind == "FLOAT" else name
            for name, kind in zip(names, kinds, strict=True)
        )
        return f"json_group_array(json_array({', '.join(cells)}))"


class Postgres(Dialect):
    _join = "string_agg"

    def definition(self, sql: str) -> str:
        return re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', sql.replace("WITHOUT ROWID", ""))

    def _texts(self, parameter: str) -> str:
        return f"(SELECT jsonb_array_elements_text({parameter}::jsonb))"

    def _rows(self, parameter: str, columns: list[list[str]]) -> str:
        cells = (f"(value->>{i})::{kind} AS {name}" for i, (name, kind) in enumerate(columns))
        return f"(SELECT {', '.join(cells)} FROM jsonb_array_elements({parameter}::jsonb))"

    def _gather(self, names: list[str], kinds: Sequence[Kind]) -> str:
        return f"coalesce(json_agg(json_build_array({', '.join(names)})), '[]')::text"


SQLITE = Sqlite()
POSTGRES = Postgres()
