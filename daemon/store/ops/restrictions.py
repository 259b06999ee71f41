"""Stores dodge cooldowns and drained servers. All realms share the cooldowns."""

from collections.abc import Collection

from daemon.core.features.dodging.requests import ReadCooldowns
from daemon.core.model.records import Cooldown
from daemon.core.model.storage import SaveCooldown, SaveDrain
from daemon.store.module import Module, Stage, singly, together
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction


class CooldownRow(Row):
    player: str
    dodges: int
    ends_at: float
    forget_at: float


class DrainRow(Row):
    realm: str
    server: str


COOLDOWNS = Table("cooldowns", CooldownRow, 1, players={"player": OnErase.DELETE})
DRAINS = Table("drains", DrainRow, 2, players={})


async def save_cooldowns(db: Transaction, ops: list[SaveCooldown]) -> None:
    latest = {op.player: op.cooldown for op in ops}
    await db.execute("DELETE FROM cooldowns WHERE forget_at <= $1", min(op.at for op in ops))
    await db.execute("DELETE FROM cooldowns WHERE player IN each($1)", list(latest))
    rows = [
        CooldownRow(player, it.dodges, it.ends_at, it.forget_at)
        for player, it in latest.items()
        if it
    ]
    await db.insert(COOLDOWNS, rows)
    db.announce(latest)


async def load_cooldowns(
    db: Transaction, now: float, players: Collection[str] | None = None
) -> dict[str, Cooldown]:
    sql = f"{COOLDOWNS.select} WHERE forget_at > $1"
    if players is None:
        rows = await db.rows(CooldownRow, sql, now)
    else:
        rows = await db.rows(CooldownRow, f"{sql} AND player IN each($2)", now, list(players))
    return {row.player: Cooldown(row.dodges, row.ends_at, row.forget_at) for row in rows}


async def save_drain(db: Transaction, op: SaveDrain) -> None:
    if op.draining:
        await db.put(DRAINS, [DrainRow(db.realm, op.server)])
    else:
        await db.execute("DELETE FROM drains WHERE realm = $1 AND server = $2", db.realm, op.server)


async def load_drains(db: Transaction, realm: str) -> frozenset[str]:
    rows = await db.rows(DrainRow, f"{DRAINS.select} WHERE realm = $1", realm)
    return frozenset(row.server for row in rows)


MODULE = Module(
    tables=[COOLDOWNS, DRAINS],
    handlers=[
        together(SaveCooldown, Stage.SAVE, save_cooldowns),
        singly(ReadCooldowns, Stage.READ, lambda db, op: load_cooldowns(db, op.at, op.players)),
        singly(SaveDrain, Stage.SAVE, save_drain),
    ],
)
