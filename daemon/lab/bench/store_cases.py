"""Measures the store's durable results a second, and its leaderboards at two sizes."""

import asyncio
import random
import sqlite3
import statistics
import time
import uuid
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from msgspec.structs import astuple, replace

from daemon.core.api import SLICE_SECONDS
from daemon.core.model.records import Entry, MatchRecord, Participant, Position, Terms
from daemon.core.model.storage import Op, ReadLeaderboard, ReadStats, Request, Settle
from daemon.errors import KitqueueError
from daemon.lab.bench.figures import Sample
from daemon.store import SyncStore, open_store, ops
from daemon.store.drivers.sqlite_file import SqliteTransaction, finish, open_file, open_memory
from daemon.store.ops import TABLES, boards
from daemon.store.ops.boards import RATINGS, RatingRow
from daemon.store.ops.seasons import ensure_first_season
from daemon.store.reads import SearchPlayers
from daemon.store.tables import Row
from daemon.store.transaction import Parameter, Transaction

_KITS = 20
_BATCH = 500
_PLAYERS = 20_000
_TERMS = Terms(True, "elo", 32.0, 1.0, 500, 1000.0, 1, 0, "forfeit")
_PAGE = 10

Batch = list[Request]
Writes = list[tuple[str, list[tuple[Any, ...]]]]
"""One transaction is a list of statements, each with its rows for `executemany`."""


async def expect_empty(url: str) -> None:
    if not url.startswith(("postgres://", "postgresql://")):
        raise KitqueueError("--store takes a postgresql:// URL. Leave it out for SQLite.")
    async with await open_store(url, "bench") as store:
        if await store.query(SearchPlayers("", 0, 1)):
            raise KitqueueError(
                "That database has players in it. The benchmark needs an empty one."
            )


def measure_results(results: int, *, busy: bool, seed: int) -> Sample:
    """Times each durable result of rated duels in 20 kits, after as many again to warm up.

    With `busy` the event loop computes without a pause meanwhile. The baseline always has the
    machine to itself, and is handed the very rows that the store wrote, so it reads nothing.
    """
    batches = list(duels(2 * results, min(_BATCH, results), _PLAYERS, seed))
    timed = sum(map(len, batches[len(batches) // 2 :]))
    with TemporaryDirectory() as scratch:
        ours = asyncio.run(_commit(Path(scratch, "ours.db"), batches, busy=busy))
        bare = _commit_bare(Path(scratch, "bare.db"), _rows_written(batches))
    return Sample(ours / timed, bare / timed)


def player_ids(count: int, rng: random.Random) -> list[str]:
    return [str(uuid.UUID(int=rng.getrandbits(128))) for _ in range(count)]


def duels(count: int, batch: int, players: int, seed: int) -> Iterator[Batch]:
    rng = random.Random(seed)
    ids, requests = player_ids(players, rng), []
    for number in range(count):
        pair, delta, at = rng.sample(ids, 2), rng.uniform(4, 28), 1.8e9 + number / 500
        sides = tuple(Participant(p, p[:12], side, 1000.0, 0) for side, p in enumerate(pair))
        kit, score = f"kit{rng.randrange(_KITS)}", Position((1, 0))
        match = MatchRecord(f"{number:012x}", kit, 1, "finished", _TERMS, sides, score, at - 65)
        match = replace(match, server="arena", started_at=at - 60, ended_at=at, placings=(1, 2))
        entries = (
            Entry(pair[0], delta, experience=1, wins=1),
            Entry(pair[1], -delta, experience=1, losses=1),
        )
        requests.append(Request(number, Settle(match, entries, {})))
        if len(requests) == batch or number == count - 1:
            yield requests
            requests = []


async def _commit(path: Path, batches: list[Batch], *, busy: bool) -> float:
    async with await open_store(str(path), "main") as store:
        await store.boot(0.0)
        for requests in batches[: len(batches) // 2]:
            await store.apply(requests)
        spinner = asyncio.create_task(_spin() if busy else asyncio.sleep(0))
        began = time.perf_counter()
        for requests in batches[len(batches) // 2 :]:
            await store.apply(requests)
        spinner.cancel()
        return time.perf_counter() - began


async def _spin() -> None:
    """Works as a huge tick does, yielding every few milliseconds."""
    while True:
        until = time.perf_counter() + SLICE_SECONDS
        while time.perf_counter() < until:
            pass
        await asyncio.sleep(0)


class _Recorder(SqliteTransaction):
    writes: Writes

    async def execute(self, sql: str, *parameters: Parameter) -> int:
        for table in TABLES:
            rows = parameters[0]
            if sql.startswith(table.insert) and isinstance(rows, list):
                marks = ", ".join("?" * len(table.fields))
                cells = [astuple(row) for row in rows if isinstance(row, Row)]
                self.writes.append((f"REPLACE INTO {table.name} VALUES ({marks})", cells))
        return await super().execute(sql, *parameters)


def _rows_written(batches: list[Batch]) -> list[Writes]:
    transactions = []
    with closing(open_memory()) as connection:
        finish(partial(ensure_first_season, now=0.0), SqliteTransaction(connection))
        for requests in batches:
            recorder = _Recorder(connection)
            recorder.writes = []
            finish(partial(ops.apply, requests=requests), recorder)
            transactions.append(recorder.writes)
    return transactions


def _commit_bare(path: Path, transactions: list[Writes]) -> float:
    def commit(connection: sqlite3.Connection, some: list[Writes]) -> float:
        began = time.perf_counter()
        for writes in some:
            connection.execute("BEGIN")
            for sql, rows in writes:
                connection.executemany(sql, rows)
            connection.execute("COMMIT")
        return time.perf_counter() - began

    with closing(open_file(path, "serve")) as connection:
        commit(connection, transactions[: len(transactions) // 2])
        return commit(connection, transactions[len(transactions) // 2 :])


class LeaderboardResult(NamedTuple):
    """Holds the median seconds for each kind of read, on the small board and on the large one."""

    small: dict[str, float]
    large: dict[str, float]


def measure_leaderboard(
    small: int = 100_000, large: int = 1_000_000, *, repeats: int = 100, seed: int = 0
) -> LeaderboardResult:
    """One kit has every row. Half of its players are tied at 1000, the rest normal(1000, 200)."""
    return LeaderboardResult(*(_read_board(size, repeats, seed) for size in (small, large)))


def _read_board(size: int, repeats: int, seed: int) -> dict[str, float]:
    rng = random.Random(seed)
    players = sorted(player_ids(size, rng))

    def page(low: float, high: float) -> ReadLeaderboard:
        return ReadLeaderboard(1, "sumo", int(size * rng.uniform(low, high)), _PAGE)

    reads: dict[str, list[Op[Any]]] = {
        "first page": [page(0, 0) for _ in range(repeats)],
        "deep page": [page(0.8, 0.99) for _ in range(repeats)],
        "page deep in a tie": [page(0.6, 0.74) for _ in range(repeats)],
        "position": [ReadStats(rng.choice(players), 1) for _ in range(repeats)],
    }
    with TemporaryDirectory() as scratch, SyncStore(Path(scratch, "board.db")) as store:
        store.boot(0.0)
        store.write(partial(_fill, players=players, rng=rng))
        return {
            kind: statistics.median(_seconds(store, op) for op in some)
            for kind, some in reads.items()
        }


async def _fill(db: Transaction, players: list[str], rng: random.Random) -> None:
    for start in range(0, len(players), 20_000):
        rows = []
        for player in players[start : start + 20_000]:
            rating = 1000.0 if rng.random() < 0.5 else rng.gauss(1000, 200)
            rows.append(RatingRow(player, "sumo", 1, 0.0, rating, boards.place_of(player, rating)))
        await db.insert(RATINGS, rows)
        await boards.recount(db, [(1, "sumo", None, row.place) for row in rows])


def _seconds(store: SyncStore, op: Op[Any]) -> float:
    began = time.perf_counter()
    store.query(op)
    return time.perf_counter() - began
