"""Keeps a deposed leader from writing, and a batch that is retried from counting twice.

Each leader of a realm takes the next epoch, and every batch checks it in its own transaction.
"""

from collections.abc import Sequence
from typing import NamedTuple

from daemon.core.model.records import Stored
from daemon.core.model.storage import Answer, Request
from daemon.store import ops
from daemon.store.errors import Deposed
from daemon.store.ops.ladders import load_ladders
from daemon.store.ops.matches import last_match_id, open_matches
from daemon.store.ops.restrictions import load_cooldowns, load_drains
from daemon.store.ops.seasons import ensure_first_season, load_shared
from daemon.store.transaction import Transaction


class _Batch(NamedTuple):
    number: int
    requests: list[Request]
    answers: list[Answer]


class Fence:
    def __init__(self, realm: str) -> None:
        self.realm = realm
        self.epoch = 0
        self._batches = 0
        self._recent: list[_Batch] = []
        """This has the last batch, whose commit may be in doubt, after any committed part."""

    async def begin(self, db: Transaction, now: float) -> Stored:
        """Takes the realm's next epoch, which shuts earlier leaders out, and loads the state."""
        await db.execute(
            """INSERT INTO realms VALUES ($1, 1, 0)
            ON CONFLICT (realm) DO UPDATE SET epoch = realms.epoch + 1, batch = 0""",
            self.realm,
        )
        self.epoch, _ = await self._stored(db)
        await ensure_first_season(db, now)
        return Stored(
            await load_shared(db),
            tuple(await open_matches(db, self.realm)),
            await load_cooldowns(db, now),
            await load_drains(db, self.realm),
            ladders=await load_ladders(db),
            last_match=await last_match_id(db),
        )

    async def confirm(self, db: Transaction) -> None:
        """Raises `Deposed` if a later leader has begun."""
        epoch, _ = await self._stored(db)
        if 0 < self.epoch < epoch:
            raise Deposed(self.realm)

    async def apply(self, db: Transaction, requests: Sequence[Request]) -> list[Answer]:
        """Applies a batch. Requests that an earlier try did commit are answered from memory."""
        db.realm = self.realm
        if all(ops.is_read(request.op) and not request.also for request in requests):
            await self.confirm(db)  # With nothing written, the commit does not wait for the disk.
            return await ops.apply(db, requests)
        done = await self._committed_part(db, requests)
        self._batches += 1
        fence = "UPDATE realms SET batch = $3 WHERE realm = $1 AND epoch = $2"
        if not await db.execute(fence, self.realm, self.epoch, self._batches):
            raise Deposed(self.realm)
        answers = done.answers + await ops.apply(db, requests[len(done.requests) :])
        self._recent = [done] if done.requests else []
        if any(ops.is_write(request.op) for request in requests):
            self._recent.append(_Batch(self._batches, list(requests), answers))
        return answers

    async def _committed_part(self, db: Transaction, requests: Sequence[Request]) -> _Batch:
        for batch in self._recent:
            repeated = list(requests[: len(batch.requests)]) == batch.requests
            if repeated and await self._stored(db) == (self.epoch, batch.number):
                return batch
        return _Batch(0, [], [])

    async def _stored(self, db: Transaction) -> tuple[int, int]:
        sql = "SELECT epoch, batch FROM realms WHERE realm = $1"
        return next(iter(await db.rows(tuple[int, int], sql, self.realm)), (0, 0))
