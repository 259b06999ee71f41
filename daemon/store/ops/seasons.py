"""Seasons and locks: the state that all realms share."""

import msgspec

from daemon.core.model.records import Entry, Rotation, Season, Shared
from daemon.core.model.storage import (
    BeginRotation,
    FinishRotation,
    LoadShared,
    ReadSeasons,
    SaveLock,
)
from daemon.store.ops.paging import scan
from daemon.store.ops.ratings import Posting, RatingBook
from daemon.store.tables import ALL_KITS, LOCKS, RATINGS, SEASONS, LockRow, SeasonRow
from daemon.store.transaction import Transaction, document

decode_rotation = msgspec.json.Decoder(Rotation).decode


async def ensure_first_season(db: Transaction, now: float) -> None:
    await db.execute(f"{SEASONS.insert} ON CONFLICT (number) DO NOTHING", [SeasonRow(1, now)])


async def load_shared(db: Transaction, _op: LoadShared | None = None) -> Shared:
    latest = await db.rows(SeasonRow, f"{SEASONS.select} ORDER BY number DESC LIMIT 1")
    # A reader may look between a database's creation and its first boot.
    row = latest[0] if latest else SeasonRow(1, 0.0)
    locks = frozenset(lock.kit for lock in await db.rows(LockRow, LOCKS.select))
    return Shared(
        Season(row.number, row.started_at),
        decode_rotation(row.rotation) if row.rotation else None,
        locked=ALL_KITS in locks,
        locked_kits=locks - {ALL_KITS},
    )


async def read_seasons(db: Transaction, _op: ReadSeasons) -> tuple[Season, ...]:
    rows = await db.rows(SeasonRow, f"{SEASONS.select} ORDER BY number DESC")
    return tuple(Season(row.number, row.started_at, row.ended_at) for row in rows)


async def save_lock(db: Transaction, op: SaveLock) -> Shared:
    if op.locked:
        await db.put(LOCKS, [LockRow(op.kit or ALL_KITS)])
    else:
        await db.execute("DELETE FROM locks WHERE kit = coalesce($1, kit)", op.kit)
    db.announce()
    return await load_shared(db)


async def begin_rotation(db: Transaction, op: BeginRotation) -> Shared:
    if await db.execute(
        """UPDATE seasons SET rotation = $2
        WHERE number = $1 AND ended_at IS NULL AND rotation IS NULL""",
        *(op.season, document(Rotation(op.at, op.keep, op.starts))),
    ):
        db.announce()
    return await load_shared(db)


async def finish_rotation(db: Transaction, op: FinishRotation) -> Shared:
    shared = await load_shared(db)
    if shared.rotation is None or shared.season.number != op.season:
        return shared
    playing = "SELECT 1 FROM matches WHERE closed_at IS NULL LIMIT 1"
    if not op.force and await db.rows(tuple[int], playing):
        return shared
    ended = SeasonRow(op.season, shared.season.started_at, op.at)
    await db.put(SEASONS, [ended, SeasonRow(op.season + 1, op.at)])
    if shared.rotation.keep:
        await _carry_over(db, op, shared.rotation)
    db.announce(None)
    return await load_shared(db)


async def _carry_over(db: Transaction, op: FinishRotation, rotation: Rotation) -> None:
    postings = {
        kit: Posting(kit, op.season + 1, start, op.at, "season", str(op.season))
        for kit, start in rotation.starts.items()
    }
    async for rows in scan(db, RATINGS, f"season + 0 = {op.season:d} AND kit <> ''"):
        # Only the first player can have rows in the new season, from the chunk before.
        book = await RatingBook.open(db, [(rows[0].player, ALL_KITS)])
        for row in rows:
            if row.rating is not None and (posting := postings.get(row.kit)):
                book.post(posting, Entry(row.player, rotation.keep * (row.rating - posting.start)))
        await book.save(db)
