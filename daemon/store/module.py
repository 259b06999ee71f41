"""A store module declares its tables, and a handler for each of its requests.

A feature that stores something has one module in `ops`, one migration file, and one line in
`ops/registry.py`. `ops/blocks.py` is a small example.
"""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeVar

from daemon.core.model.records import Profile
from daemon.core.model.storage import Op
from daemon.store.tables import Table
from daemon.store.transaction import Transaction, Work

Kind = TypeVar("Kind", bound=Op[Any])


class Stage(IntEnum):
    """A batch runs stage by stage, so a handler sees all that the earlier stages wrote.

    Within a stage, requests run in the order in which they were made. A `together` handler takes
    all its requests in the place of the first.
    """

    OPEN_MATCH = auto()
    UPDATE_MATCH = auto()
    CLOSE_MATCH = auto()
    SAVE = auto()
    """Most writes belong here."""
    DELETE = auto()
    """This is for removing what the same batch may have saved."""
    ERASE = auto()
    """It follows every write that may name a player, so that none brings them back."""
    SEASON = auto()
    """A season ends only after the batch's results have counted in it."""
    LOGIN = auto()
    """Loading a profile is a read that also notes the player's name."""
    READ = auto()


class Handler(NamedTuple):
    kind: type[Op[Any]]
    stage: Stage
    run: Callable[[Transaction, list[Any]], Awaitable[Sequence[Any] | None]]
    """Returns an answer for each request, or None if every answer is None."""
    is_grouped: bool


def together(
    kind: type[Kind],
    stage: Stage,
    run: Callable[[Transaction, list[Kind]], Awaitable[Sequence[Any] | None]],
) -> Handler:
    """Handles a batch's requests of one kind many at a time, so that they share statements."""
    return Handler(kind, stage, run, is_grouped=True)


def singly(
    kind: type[Kind], stage: Stage, run: Callable[[Transaction, Kind], Awaitable[Any]]
) -> Handler:
    """Handles one request at a time, which suits a kind that is rare."""

    async def run_each(db: Transaction, ops: list[Kind]) -> list[Any]:
        return [await run(db, op) for op in ops]

    return Handler(kind, stage, run_each, is_grouped=False)


def shared_read(kind: type[Kind], read: Callable[[Transaction, Kind], Awaitable[Any]]) -> Handler:
    """Handles a read that a crowd may ask at one moment: equal requests share one answer."""

    async def run(db: Transaction, ops: list[Kind]) -> list[Any]:
        answers = {op: await read(db, op) for op in dict.fromkeys(ops)}
        return [answers[op] for op in ops]

    return together(kind, Stage.READ, run)


class Erasure(NamedTuple):
    player: str
    alias: str
    """This anonymous id takes their place in the rows that stay."""
    names: frozenset[str]
    """These are all the names that they are known to have had, case-folded."""

    def pattern(self) -> re.Pattern[str]:
        """Returns a pattern for their UUID, or one of their names as a whole word, in any case."""
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True))) or "(?!)"
        uuid = re.escape(self.player).replace(r"\-", "-?")
        return re.compile(rf"{uuid}|(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)

    def is_in(self, column: str, parameter: str) -> str:
        """Returns a SQL condition, on `spellings`, that holds wherever `pattern` may match."""
        return f"""EXISTS (SELECT 1 FROM each({parameter}: word TEXT) AS words
            WHERE replace(lower({column}), word, '') <> lower({column}))"""

    @property
    def spellings(self) -> list[tuple[str]]:
        # SQL's lower() knows only ASCII, so a name goes by its longest ASCII part.
        parts = [max(re.split(r"[^ -~]", name), key=len) or name for name in self.names]
        return [(word,) for word in (self.player, self.player.replace("-", ""), *parts)]


@dataclass(frozen=True)
class Module:
    tables: Sequence[Table[Any]] = ()
    handlers: Sequence[Handler] = ()
    add_to_profiles: Callable[[Transaction, dict[str, Profile]], Awaitable[None]] | None = None
    """Fills in this module's part of some players' profiles, which are keyed by UUID."""
    erase: Callable[[Transaction, Erasure], Awaitable[None]] | None = None
    """Removes a player from JSON and free text. It runs before player columns are erased."""
    upgrades: Mapping[int, Work[None]] = field(default_factory=dict)
    """Each step brings older data up to the format that is its key. Steps run after all the files,
    so they see today's tables. A new database runs none."""
