"""This is the same store without an event loop, for replays, the lab and tests."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar

from daemon.core.model.records import Entry, Identity, Standing, Stored
from daemon.core.model.storage import Answer, LoadProfile, Op, Request
from daemon.store import ops
from daemon.store.drivers.sqlite_file import open_file, open_memory, transact, write_lock
from daemon.store.fence import Fence
from daemon.store.ops.coins import TRANSFER, CoinBook, LedgerRow
from daemon.store.ops.names import note_names
from daemon.store.ops.ratings import Posting, RatingBook
from daemon.store.ops.seasons import load_shared
from daemon.store.reads import Verify
from daemon.store.transaction import Transaction, Work

A = TypeVar("A")


class SyncStore:
    """It runs in memory, or on a file. To simulate a crash, keep it and `boot` again."""

    def __init__(self, path: str | PathLike[str] | None = None, realm: str = "main") -> None:
        self._connection = open_memory() if path is None else open_file(Path(path), "serve")
        self._write_lock = nullcontext() if path is None else write_lock(Path(path))
        self._fence = Fence(realm)

    @property
    def rows_written(self) -> int:
        """Counts the rows that were inserted, changed or deleted since it was opened."""
        return self._connection.total_changes

    def boot(self, now: float) -> Stored:
        self._fence = Fence(self._fence.realm)
        return self.write(partial(self._fence.begin, now=now))

    def apply(self, requests: Sequence[Request]) -> list[Answer]:
        return self.write(partial(self._fence.apply, requests=requests))

    def query(self, op: Op[A]) -> A:
        return self.read(partial(ops.query, op=op))

    def verify(self) -> tuple[str, ...]:
        return self.query(Verify())

    def seed(
        self,
        player: str,
        name: str,
        standings: Mapping[str, Standing] | None = None,
        coins: int = 0,
        starts: Mapping[str, float] = {},
    ) -> None:
        """Gives a new player a past, by kit, through the journals. Boot first."""
        self.write(lambda db: _seed(db, Identity(player, name), standings or {}, coins, starts))

    def read(self, work: Work[A]) -> A:
        return transact(self._connection, work, writing=False)

    def write(self, work: Work[A]) -> A:
        with self._write_lock:
            return transact(self._connection, work, writing=True)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


async def _seed(
    db: Transaction,
    who: Identity,
    standings: Mapping[str, Standing],
    coins: int,
    starts: Mapping[str, float],
) -> None:
    player, at = who.player, (await load_shared(db)).season.started_at
    await note_names(db, [LoadProfile(player, who.name, at)])
    book = await RatingBook.open(db, ((player, kit) for kit in standings))
    for kit, past in standings.items():
        start = starts.get(kit, past.rating or 0.0)
        delta = None if past.rating is None else past.rating - start
        posting = Posting(kit, book.season, start, at, "import", "seed")
        book.post(posting, Entry(player, delta, **past.counts()))
    await book.save(db)
    if coins:
        key = f"seed:{player}"
        purse = await CoinBook.open(db, [player], [key])
        purse.post(LedgerRow(key, TRANSFER, player, coins, at))
        await purse.save(db)
