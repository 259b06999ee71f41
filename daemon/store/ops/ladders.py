"""Stores which queue type owns each kit's main ratings."""

from daemon.core.features.queue.requests import RememberLadders
from daemon.core.model.records import MatchRecord
from daemon.store.module import Module, Stage, singly
from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction


class LadderRow(Row):
    kit: str
    queue_type: str


LADDERS = Table("ladders", LadderRow, 1, players={})


async def load_ladders(db: Transaction) -> dict[str, str]:
    return dict(await db.rows(tuple[str, str], f"{LADDERS.select} ORDER BY kit"))


async def remember(db: Transaction, op: RememberLadders) -> dict[str, str]:
    rows = [LadderRow(kit, queue_type) for kit, queue_type in op.ladders.items()]
    await db.execute(f"{LADDERS.insert} ON CONFLICT DO NOTHING", rows)
    return await load_ladders(db)


async def _learn_from_matches(db: Transaction) -> None:
    """Earlier formats noted no ladders, but each kit's latest rated match names its type."""
    sql = """SELECT record FROM matches WHERE id IN (
        SELECT max(id) FROM matches WHERE record LIKE '%"rated":true%' GROUP BY kit)"""
    latest = await db.documents(MatchRecord, sql)
    ladders = {it.kit: it.queue_type for it in latest if it.queue_type and it.kit == it.loadout}
    await remember(db, RememberLadders(ladders))


MODULE = Module(
    tables=[LADDERS],
    handlers=[singly(RememberLadders, Stage.SAVE, remember)],
    upgrades={3: _learn_from_matches},
)
