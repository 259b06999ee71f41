"""Stores whom each player has blocked."""

from daemon.core.features.block.requests import MAX_BLOCKED, ReadBlocked, SaveBlock
from daemon.core.model.records import Identity, Profile
from daemon.store.module import Module, Stage, singly
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction

_BLOCKED = """SELECT blocks.player, other, coalesce(name, other)
    FROM blocks LEFT JOIN players ON players.player = other
    WHERE blocks.player IN each($1) ORDER BY other"""


class BlockRow(Row):
    player: str
    other: str


BLOCKS = Table("blocks", BlockRow, 2, players={"player": OnErase.DELETE, "other": OnErase.DELETE})


async def save_block(db: Transaction, op: SaveBlock) -> tuple[Identity, ...]:
    if op.blocked:
        sql = f"""INSERT INTO blocks SELECT $1, $2
            WHERE (SELECT count(*) FROM blocks WHERE player = $1) < {MAX_BLOCKED}
            ON CONFLICT DO NOTHING"""
    else:
        sql = "DELETE FROM blocks WHERE player = $1 AND other = $2"
    await db.execute(sql, op.player, op.other)
    db.announce([op.player])
    return await read_blocked(db, ReadBlocked(op.player))


async def read_blocked(db: Transaction, op: ReadBlocked) -> tuple[Identity, ...]:
    rows = await db.rows(tuple[str, str, str], _BLOCKED, [op.player])
    return tuple(Identity(other, name) for _, other, name in rows)


async def _add_to_profiles(db: Transaction, profiles: dict[str, Profile]) -> None:
    for player, other, name in await db.rows(tuple[str, str, str], _BLOCKED, list(profiles)):
        profiles[player].blocked += (Identity(other, name),)


MODULE = Module(
    tables=[BLOCKS],
    handlers=[
        singly(SaveBlock, Stage.SAVE, save_block),
        singly(ReadBlocked, Stage.READ, read_blocked),
    ],
    add_to_profiles=_add_to_profiles,
)
