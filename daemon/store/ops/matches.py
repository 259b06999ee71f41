"""Stores open matches and their stakes, and reads closed ones."""

from collections.abc import AsyncIterator

import msgspec
from msgspec.structs import replace

from daemon.core.model.records import MatchRecord, MatchState, PastMatch, Profile
from daemon.core.model.storage import LoadMatch, ReadHistory, Reservation, ReserveStakes, SaveMatch
from daemon.store.module import Erasure, Module, Stage, singly, together
from daemon.store.ops.coins import STAKE, CoinBook, LedgerRow
from daemon.store.ops.erased import NO_NAME
from daemon.store.ops.paging import CHUNK, scan, window
from daemon.store.reads import MAX_RECENT, ReadMatches, ReadRecentMatches
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction, document

MAX_SURVEYED = 1_000_000
"""A survey of the history looks at no more than this many of the latest closed matches."""
MAX_SEARCHED = 100_000
"""No index has the server, so a search by it alone looks at this many of the latest matches."""
_LATEST_CLOSED = 200
"""The last match that was found for a player is taken to be among this many that closed last."""

decode_match = msgspec.json.Decoder(MatchRecord).decode


class MatchRow(Row):
    id: str
    realm: str
    kit: str
    state: MatchState
    closed_at: float | None
    record: str


class AppearanceRow(Row):
    player: str
    closed_at: float
    match_id: str
    state: MatchState
    delta: float | None
    coins: int
    win_counts: bool | None = None


MATCHES = Table("matches", MatchRow, 1, players={}, documents={"record": MatchRecord})
APPEARANCES = Table("appearances", AppearanceRow, 3, players={"player": OnErase.ALIAS})


def match_row(match: MatchRecord, realm: str, closed_at: float | None = None) -> MatchRow:
    return MatchRow(match.id, realm, match.kit, match.state, closed_at, document(match))


async def reserve_stakes(db: Transaction, ops: list[ReserveStakes]) -> list[Reservation]:
    ids = [op.match.id for op in ops]
    book = await CoinBook.open(db, (p.player for op in ops for p in op.match.participants), ids)
    stored = await db.rows(tuple[str], "SELECT id FROM matches WHERE id IN each($1)", ids)
    known = {match for (match,) in stored}
    rows, answers = [], []
    for match in (op.match for op in ops):
        players, stake = [p.player for p in match.participants], match.terms.stake
        short: tuple[str, ...] = ()
        if match.id not in known:
            short = tuple(player for player in players if stake and book.balance(player) < stake)
            if not short:
                known.add(match.id)
                rows.append(match_row(match, db.realm))
                for player in players:
                    book.post(LedgerRow(match.id, STAKE, player, -stake, match.claimed_at))
        answers.append(Reservation(short, {player: book.balance(player) for player in players}))
    await db.insert(MATCHES, rows)
    await book.save(db)
    return answers


async def save_matches(db: Transaction, ops: list[SaveMatch]) -> None:
    latest = {op.match.id: op.match for op in ops}
    await db.execute(
        f"{MATCHES.upsert} WHERE matches.closed_at IS NULL",
        [match_row(match, db.realm) for match in latest.values()],
    )


async def open_matches(db: Transaction, realm: str | None = None) -> list[MatchRecord]:
    """Returns the open matches of one realm or of all, oldest first."""
    rows = await db.rows(MatchRow, f"{MATCHES.select} WHERE closed_at IS NULL")
    matches = (decode_match(row.record) for row in rows if realm in (None, row.realm))
    return sorted(matches, key=lambda match: (match.claimed_at, match.id))


async def last_match_id(db: Transaction) -> str:
    [(found,)] = await db.rows(tuple[str | None], "SELECT max(id) FROM matches")
    return found or ""


async def load_matches(db: Transaction, ops: list[LoadMatch]) -> list[MatchRecord | None]:
    sql = "SELECT id, record FROM matches WHERE id IN each($1)"
    records = dict(await db.rows(tuple[str, str], sql, [op.match for op in ops]))
    return [decode_match(records[op.match]) if op.match in records else None for op in ops]


async def read_history(db: Transaction, op: ReadHistory) -> tuple[PastMatch, ...]:
    rows = await db.rows(
        tuple[str, float | None, int],
        """SELECT (SELECT record FROM matches WHERE id = match_id), delta, coins
        FROM appearances WHERE player = $1 AND state <> 'cancelled'
        ORDER BY closed_at DESC, match_id DESC LIMIT $2 OFFSET $3""",
        *(op.player, *window(op)),
    )
    return tuple(PastMatch(decode_match(record), delta, coins) for record, delta, coins in rows)


async def read_matches(db: Transaction, op: ReadMatches) -> tuple[MatchRecord, ...]:
    if op.player:
        found = """(SELECT closed_at AS at, match_id AS found FROM appearances WHERE player = $5)
            AS theirs CROSS JOIN matches WHERE id = found"""
        order = "at DESC, found DESC"
    else:
        found, order = "matches WHERE closed_at >= $5", "closed_at DESC, id DESC"
    is_bounded = (op.server or op.latest_only) and not op.player
    since = await survey_start(db, 0.0, MAX_SEARCHED) if is_bounded else 0.0
    rows = await db.rows(
        tuple[str],
        f"""SELECT record FROM {found} AND state <> 'cancelled'
            AND (CAST($1 AS TEXT) IS NULL OR kit = $1)
            AND (CAST($2 AS TEXT) IS NULL OR replace(record, $2, '') <> record)
        ORDER BY {order} LIMIT $3 OFFSET $4""",
        *(op.kit, op.server and f'"server":{document(op.server)}', *window(op), op.player or since),
    )
    return tuple(decode_match(record) for (record,) in rows)


async def read_recent_matches(db: Transaction, op: ReadRecentMatches) -> tuple[MatchRecord, ...]:
    rows = await db.rows(
        tuple[str],
        f"""SELECT record FROM matches WHERE closed_at >= $2 AND realm = $1
        ORDER BY closed_at DESC LIMIT {MAX_RECENT}""",
        *(op.realm, op.since),
    )
    return (*(decode_match(record) for (record,) in rows), *await open_matches(db, op.realm))


async def survey_start(db: Transaction, since: float, most: int | None = None) -> float:
    """Returns that time, or a later one if more than `most` matches have closed since."""
    oldest = await db.rows(
        tuple[float],
        """SELECT closed_at FROM matches WHERE closed_at IS NOT NULL
        ORDER BY closed_at DESC LIMIT 1 OFFSET $1""",
        most or MAX_SURVEYED,
    )
    return max([since, *(at for (at,) in oldest)])


async def played_matches(db: Transaction) -> AsyncIterator[MatchRecord]:
    """Yields the matches that were played out, oldest first."""
    since = await survey_start(db, 0.0)
    # The + 0 makes each chunk start from the one before it, rather than from `since`.
    where = f"state = 'finished' AND closed_at + 0 >= {since:f}"
    async for rows in scan(db, MATCHES, where, ("closed_at", "id")):
        for row in rows:
            yield decode_match(row.record)


async def _closed_with(db: Transaction, player: str) -> AsyncIterator[list[MatchRow]]:
    theirs = "SELECT match_id FROM appearances WHERE player = $1"
    ids = [match for (match,) in await db.rows(tuple[str], theirs, player)]
    for start in range(0, len(ids), CHUNK):
        sql = f"{MATCHES.select} WHERE id IN each($1)"
        yield await db.rows(MatchRow, sql, ids[start : start + CHUNK])


async def names_in_matches(db: Transaction, player: str) -> set[str]:
    """Returns the names under which the player has played."""
    return {
        each.name
        async for rows in _closed_with(db, player)
        for row in rows
        for each in decode_match(row.record).participants
        if each.player == player
    }


async def _add_snapshots(db: Transaction, profiles: dict[str, Profile]) -> None:
    """Takes each from the last match that was found, since an unfinished one closes out of turn."""
    latest = await db.rows(
        tuple[str, str],
        f"""SELECT who, record FROM each($1: who TEXT) AS wanted CROSS JOIN matches WHERE id = (
            SELECT max(match_id) FROM (
                SELECT match_id FROM appearances WHERE player = who AND state <> 'cancelled'
                ORDER BY closed_at DESC LIMIT {_LATEST_CLOSED}
            ) AS theirs
        )""",
        [(player,) for player in profiles],
    )
    for player, record in latest:
        match, profile = decode_match(record), profiles[player]
        for each in match.participants:
            if each.player == player and each.snapshot is not None:
                profile.snapshot, profile.snapshot_from = each.snapshot, match.id


async def _erase(db: Transaction, erasure: Erasure) -> None:
    async for rows in _closed_with(db, erasure.player):
        for row in rows:
            match = decode_match(row.record.replace(f'"{erasure.player}"', f'"{erasure.alias}"'))
            participants = tuple(
                replace(each, name=NO_NAME) if each.player == erasure.alias else each
                for each in match.participants
            )
            row.record = document(replace(match, participants=participants))
        await db.put(MATCHES, rows)


MODULE = Module(
    tables=[MATCHES, APPEARANCES],
    handlers=[
        together(ReserveStakes, Stage.OPEN_MATCH, reserve_stakes),
        together(SaveMatch, Stage.UPDATE_MATCH, save_matches),
        together(LoadMatch, Stage.READ, load_matches),
        singly(ReadHistory, Stage.READ, read_history),
        singly(ReadMatches, Stage.READ, read_matches),
        singly(ReadRecentMatches, Stage.READ, read_recent_matches),
    ],
    add_to_profiles=_add_snapshots,
    erase=_erase,
)
