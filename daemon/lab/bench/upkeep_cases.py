"""Times what an admin waits for on a large store: a rotation, `audit boosting` and `doctor`."""

import asyncio
import random
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.model.records import Entry
from daemon.core.model.storage import LoadShared, Request
from daemon.lab.bench import daemon_run, store_cases, workload
from daemon.lab.bench.figures import Sample, seconds
from daemon.store import SyncStore, open_store
from daemon.store.ops.players import introduce
from daemon.store.ops.ratings import Posting, RatingBook
from daemon.store.transaction import Transaction

_RATINGS_EACH = workload.KITS_EACH + 1
"""Each player has a rating in each of their kits, and a global one."""
_PER_COMMIT = 2000
_MATCHES_EACH = 10
_START = 1000.0


def rotation(
    ratings: int, repeats: int, is_pause: bool = False, store: str | None = None
) -> Iterator[Sample]:
    """Times a rotation that keeps a quarter, or with `is_pause` the longest that a result waits."""
    with TemporaryDirectory() as scratch:
        commits = asyncio.run(_rotate(store or str(Path(scratch, "season.db")), ratings))
    yield Sample(max(commits) if is_pause else sum(commits))


async def _rotate(url: str, ratings: int) -> list[float]:
    """Returns the time of each commit of a rotation. Each also holds a result, as in the daemon."""
    rng = random.Random(0)
    players = sorted(store_cases.player_ids(ratings // _RATINGS_EACH, rng))
    async with await open_store(url, "bench") as store:
        await store.boot(0.0)
        for start in range(0, len(players), _PER_COMMIT):
            some = players[start : start + _PER_COMMIT]
            await store.database.write(partial(_rate, players=some, rng=rng))
        starts = dict.fromkeys(workload.KITS, _START)
        await store.apply([Request(-1, BeginRotation(1, 1.0, 0.25, starts))])
        commits, results = [], store_cases.duels(ratings, 1, len(players), seed=1)
        while (await store.query(LoadShared())).rotation:
            began = time.perf_counter()
            await store.apply([Request(-1, FinishRotation(1, 2.0, force=False)), *next(results)])
            commits.append(time.perf_counter() - began)
    return commits


async def _rate(db: Transaction, players: list[str], rng: random.Random) -> None:
    await introduce(db, {player: player[:12] for player in players})
    rated = [(it, kit) for it in players for kit in rng.sample(workload.KITS, workload.KITS_EACH)]
    book = await RatingBook.open(db, rated)
    for player, kit in rated:
        posting = Posting(kit, 1, _START, 0.0, "import", "bench")
        book.post(posting, Entry(player, workload.rating(rng) - _START))
    await book.save(db)


def on_a_history(command: list[str], size: int, repeats: int) -> Iterator[Sample]:
    """Times that command from start to end, on `size` matches among a tenth as many players."""
    with TemporaryDirectory() as scratch:
        config = daemon_run.write_config(Path(scratch))
        with SyncStore(Path(scratch, "data", "kitqueue.db")) as store:
            store.boot(0.0)
            for requests in store_cases.duels(size, _PER_COMMIT, size // _MATCHES_EACH, seed=0):
                store.apply(requests)
        line = [*daemon_run.KITQUEUE, *command, "--config", str(config)]
        for _ in range(repeats):
            yield Sample(seconds(partial(subprocess.run, line, check=True, capture_output=True)))
