"""Tournaments, with their teams and their bouts."""

from daemon.core.features.tournament.requests import (
    ERASED,
    Bout,
    DecideBout,
    ReadTournament,
    ReadTournaments,
    SaveBouts,
    SaveTeam,
    SaveTournament,
    StoredTournament,
    TournamentRecord,
)
from daemon.core.model.records import Identity
from daemon.store.module import Module, Stage, singly
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction, document


class TournamentRow(Row):
    id: str
    realm: str
    record: str


class EntrantRow(Row):
    tournament: str
    team: int
    seat: int
    player: str


class BoutRow(Row):
    tournament: str
    slot: int
    match_id: str | None
    winner: int | None
    tries: int


TOURNAMENTS = Table(
    "tournaments", TournamentRow, 1, players={}, documents={"record": TournamentRecord}
)
ENTRANTS = Table("entrants", EntrantRow, 3, players={"player": OnErase.ALIAS})
BOUTS = Table("bouts", BoutRow, 2, players={})


async def _save_tournament(db: Transaction, op: SaveTournament) -> None:
    await db.put(TOURNAMENTS, [TournamentRow(op.record.id, db.realm, document(op.record))])


async def _save_team(db: Transaction, op: SaveTeam) -> None:
    sql = "DELETE FROM entrants WHERE tournament = $1 AND team = $2"
    await db.execute(sql, op.tournament, op.team)
    seats = enumerate(op.players)
    await db.insert(ENTRANTS, [EntrantRow(op.tournament, op.team, *seat) for seat in seats])


async def _save_bouts(db: Transaction, op: SaveBouts) -> None:
    rows = [BoutRow(op.tournament, it.position, it.match, it.winner, it.tries) for it in op.bouts]
    await db.put(BOUTS, rows)


async def _decide_bout(db: Transaction, op: DecideBout) -> None:
    sql = "UPDATE bouts SET winner = $2 WHERE match_id = $1 AND winner IS NULL"
    await db.execute(sql, op.match, op.winner)


async def _read_list(db: Transaction, op: ReadTournaments) -> tuple[TournamentRecord, ...]:
    """One that is under way comes first, even if the clock has been set back since the last."""
    sql = """SELECT record FROM tournaments WHERE realm = $1 OR $1 = ''
        ORDER BY record LIKE '%"ended_at":null%' DESC, id DESC LIMIT $2 OFFSET $3"""
    realm = op.realm or db.realm
    records = await db.documents(TournamentRecord, sql, realm, op.limit, op.offset)
    return tuple(sorted(records, key=lambda it: (it.ended_at is None, it.id), reverse=True))


async def _read_one(db: Transaction, op: ReadTournament) -> StoredTournament | None:
    if op.tournament is None:
        records = list(await _read_list(db, ReadTournaments(0, 1, op.realm)))
    else:
        sql = "SELECT record FROM tournaments WHERE id = $1"
        records = await db.documents(TournamentRecord, sql, op.tournament)
    if not records:
        return None
    sql = """SELECT team, entrants.player, coalesce(name, '')
        FROM entrants LEFT JOIN players ON players.player = entrants.player
        WHERE tournament = $1 ORDER BY team, seat"""
    teams: dict[int, tuple[Identity, ...]] = dict.fromkeys(records[0].seeds, ())
    for team, player, name in await db.rows(tuple[int, str, str], sql, records[0].id):
        teams[team] = (*teams.get(team, ()), Identity(player, name) if name else ERASED)
    rows = await db.rows(BoutRow, f"{BOUTS.select} WHERE tournament = $1", records[0].id)
    bouts = tuple(Bout(row.slot, row.match_id, row.winner, row.tries) for row in rows)
    return StoredTournament(records[0], teams, bouts)


MODULE = Module(
    tables=[TOURNAMENTS, ENTRANTS, BOUTS],
    handlers=[
        singly(SaveTournament, Stage.SAVE, _save_tournament),
        singly(SaveTeam, Stage.SAVE, _save_team),
        singly(SaveBouts, Stage.SAVE, _save_bouts),
        singly(DecideBout, Stage.SAVE, _decide_bout),
        singly(ReadTournament, Stage.READ, _read_one),
        singly(ReadTournaments, Stage.READ, _read_list),
    ],
)
