"""Tells a restored database which rewards' commands have been handed out since its backup.

A game server runs a key only once, and reports the keys that it has run. One that is switched off
reports nothing, so without this another server could be given its commands.
"""

from functools import partial

from daemon.store.drivers import connected, read_once
from daemon.store.ops.paging import scan
from daemon.store.ops.rewards import REWARDS, RewardRow, founded_at
from daemon.store.ops.seasons import SEASONS
from daemon.store.ops.verify import require_tables
from daemon.store.transaction import Transaction

_HANDED_OUT = "server IS NOT NULL"


async def carry_over(present_url: str, restored_url: str) -> int:
    """Returns how many commands the restored database has learnt of."""
    founded, handed = await read_once(present_url, _handed_out)
    async with connected(restored_url, "write") as restored:
        return await restored.write(partial(_note, founded=founded, handed=handed))


async def _handed_out(db: Transaction) -> tuple[int, list[RewardRow]]:
    await require_tables(db, [REWARDS, SEASONS])
    handed = [row async for rows in scan(db, REWARDS, _HANDED_OUT) for row in rows]
    return await founded_at(db), handed


async def _note(db: Transaction, founded: int, handed: list[RewardRow]) -> int:
    if founded != await founded_at(db):  # It is another network's backup.
        return 0
    known = {row.key async for rows in scan(db, REWARDS, _HANDED_OUT) for row in rows}
    news = [row for row in handed if row.key not in known]
    await db.put(REWARDS, news)
    return len(news)
