"""Stores the seasons and the locks, which all realms share."""

from statistics import median

from msgspec.structs import replace

from daemon.core.features.season.requests import (
    BeginRotation,
    FinishRotation,
    LockChange,
    ReadAwards,
    ReadSeasons,
    SaveLock,
    SaveRules,
)
from daemon.core.features.season.rules import all_prizes, for_next_season, with_realm
from daemon.core.model.records import Rotation, Season, SeasonRules, Shared
from daemon.core.model.storage import LoadShared
from daemon.store.module import Module, Stage, shared_read, singly
from daemon.store.ops import upkeep
from daemon.store.ops.audit import save_audit
from daemon.store.ops.boards import decode_rules
from daemon.store.ops.carry_over import carry_over
from daemon.store.ops.matches import open_matches
from daemon.store.ops.prizes import give_prizes, read_awards
from daemon.store.ops.ratings import decode_rotation
from daemon.store.tables import ALL_KITS, Row, Table
from daemon.store.transaction import Transaction, document


class SeasonRow(Row):
    number: int
    started_at: float
    ended_at: float | None = None
    rotation: str | None = None
    rules: str | None = None
    kept: float | None = None


class LockRow(Row):
    kit: str


SEASONS = Table(
    "seasons", SeasonRow, 1, players={}, documents={"rotation": Rotation, "rules": SeasonRules}
)
LOCKS = Table("locks", LockRow, 1, players={})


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
        rules=decode_rules(row.rules),
    )


async def read_seasons(db: Transaction, _op: ReadSeasons) -> tuple[Season, ...]:
    rows = await db.rows(SeasonRow, f"{SEASONS.select} ORDER BY number DESC")
    return tuple(Season(row.number, row.started_at, row.ended_at) for row in rows)


async def save_lock(db: Transaction, op: SaveLock) -> LockChange:
    if op.locked:
        changed = await db.execute(LOCKS.upsert, [LockRow(op.kit or ALL_KITS)])
    else:
        changed = await db.execute("DELETE FROM locks WHERE kit = coalesce($1, kit)", op.kit)
    if changed:
        await save_audit(db, [op.audit] if op.audit else [])
        db.announce()
    return LockChange(bool(changed), await load_shared(db))


async def save_rules(db: Transaction, op: SaveRules) -> Shared:
    shared = await load_shared(db)
    season, rules = shared.season.number, with_realm(shared.rules, op.realm, op.rules)
    # A rotation carries ratings over under the rules that it began with.
    if shared.rotation is None and op.rules.season == season and rules != shared.rules:
        await upkeep.change_rules(db, season, shared.rules, rules)
        db.announce()
    return await load_shared(db)


async def begin_rotation(db: Transaction, op: BeginRotation) -> Shared:
    shared = await load_shared(db)
    if shared.rotation or shared.season.number != op.season:
        return shared
    starts, prizes = shared.rules.starts | op.starts, all_prizes(shared.rules, op.prizes)
    await _save_rotation(db, op.season, Rotation(op.at, op.keep, starts, prizes, ends=op.ends))
    db.announce()
    return await load_shared(db)


async def _save_rotation(db: Transaction, season: int, rotation: Rotation) -> None:
    sql = "UPDATE seasons SET rotation = $2 WHERE number = $1"
    await db.execute(sql, season, document(rotation))


async def finish_rotation(db: Transaction, op: FinishRotation) -> Shared:
    shared = await load_shared(db)
    rotation = shared.rotation
    if rotation is None or shared.season.number != op.season or shared.rules.rework:
        return shared
    if not op.force and any(match.terms.rated for match in await open_matches(db)):
        return shared
    next_rules = for_next_season(shared.rules, op.season, rotation.ends)
    if rotation.keep and (last := await carry_over(db, op.season, op.at, rotation, next_rules)):
        await _save_rotation(db, op.season, replace(rotation, carried=last))
        return await load_shared(db)
    await upkeep.hide_inactive(db, op.season, shared.rules, rotation.began_at)
    began, rules = shared.season.started_at, document(shared.rules)
    ended = SeasonRow(op.season, began, op.at, None, rules, rotation.keep)
    await db.put(SEASONS, [ended, SeasonRow(op.season + 1, op.at, rules=document(next_rules))])
    await give_prizes(db, op.season, shared.rules, rotation.prizes, op.at)
    db.announce(None)
    return await load_shared(db)


async def _infer_kept(db: Transaction) -> None:
    """Earlier formats did not note the share that a rotation kept, but its journal rows show it.

    It takes the median, since a void after the rotation has skewed some players' figures.
    """
    for (season,) in await db.rows(tuple[int], "SELECT number FROM seasons WHERE ended_at > 0"):
        shares = await db.rows(
            tuple[float],
            """SELECT j.delta / (r.rating - (j.rating - j.delta)) FROM ratings AS r
            CROSS JOIN journal AS j WHERE r.season + 0 = $1
                AND j.player = r.player AND j.kit = r.kit
                AND j.season = r.season + 1 AND j.serial = 1 AND j.cause = 'season'
                AND abs(r.rating - (j.rating - j.delta)) > 0.01 LIMIT 101""",
            season,
        )
        kept = min(max(median(share for (share,) in shares or [(0.0,)]), 0.0), 1.0)
        await db.execute("UPDATE seasons SET kept = $2 WHERE number = $1", season, round(kept, 6))


MODULE = Module(
    tables=[SEASONS, LOCKS],
    handlers=[
        singly(SaveLock, Stage.SEASON, save_lock),
        singly(SaveRules, Stage.SEASON, save_rules),
        singly(BeginRotation, Stage.SEASON, begin_rotation),
        singly(FinishRotation, Stage.SEASON, finish_rotation),
        shared_read(LoadShared, load_shared),
        shared_read(ReadSeasons, read_seasons),
        singly(ReadAwards, Stage.READ, read_awards),
    ],
    upgrades={3: _infer_kept},
)
