"""Stores which servers are lost, and reads the latest matches for their waits."""

import msgspec

from daemon.core.features.health.requests import LoadLatestMatches, LoadOutages, Outage, SaveOutage
from daemon.core.model.records import MatchRecord
from daemon.store.module import Module, Stage, singly
from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction, document


class OutageRow(Row):
    realm: str
    server: str
    at: float
    matches: str


# An outage is news of the running network, so it has no place in an archive.
OUTAGES = Table("outages", OutageRow, 2, players={}, archived=False)


async def save_outage(db: Transaction, op: SaveOutage) -> None:
    if outage := op.outage:
        await db.put(OUTAGES, [OutageRow(db.realm, op.server, outage.at, document(outage.matches))])
    else:
        sql = "DELETE FROM outages WHERE realm = $1 AND server = $2"
        await db.execute(sql, db.realm, op.server)


async def load_outages(db: Transaction, _: LoadOutages) -> dict[str, Outage]:
    rows = await db.rows(OutageRow, f"{OUTAGES.select} WHERE realm = $1 ORDER BY at", db.realm)
    decode = msgspec.json.Decoder(tuple[str, ...]).decode
    return {row.server: Outage(row.at, decode(row.matches)) for row in rows}


async def load_latest_matches(db: Transaction, op: LoadLatestMatches) -> list[MatchRecord]:
    sql = """SELECT record FROM matches WHERE closed_at >= $2 AND realm = $1
        ORDER BY closed_at DESC LIMIT $3"""
    return await db.documents(MatchRecord, sql, db.realm, op.since, op.limit)


MODULE = Module(
    tables=[OUTAGES],
    handlers=[
        singly(SaveOutage, Stage.SAVE, save_outage),
        singly(LoadOutages, Stage.READ, load_outages),
        singly(LoadLatestMatches, Stage.READ, load_latest_matches),
    ],
)
