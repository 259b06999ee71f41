"""Stores players' present and former names, and finds a player by one."""

from daemon.core.model.names import MAX_LISTED, Holder, as_uuid, best_holders, spellings
from daemon.core.model.records import Identity
from daemon.core.model.storage import FindPlayer, LoadProfile
from daemon.store.module import Module, Stage, singly
from daemon.store.ops.paging import window
from daemon.store.ops.players import OR_RENAME
from daemon.store.reads import MAX_PAGE, ReadFormerNames, SearchPlayers
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Query, Transaction


class FormerNameRow(Row):
    folded: str
    player: str
    seen_at: float = 0.0


FORMER_NAMES = Table("former_names", FormerNameRow, 2, players={"player": OnErase.DELETE})


async def note_names(db: Transaction, ops: list[LoadProfile]) -> None:
    """Stores the name under which each player has just logged in, and keeps their former one.

    A login is dated after every other account's under that name, even if the clock was set back.
    """
    seen = {op.player: (op.player, op.name, op.name.casefold(), op.at) for op in ops}
    await db.execute(
        """INSERT INTO former_names SELECT folded_name, player, seen_at
        FROM each($1: who TEXT, folded TEXT) AS seen CROSS JOIN players
        WHERE player = who AND folded_name NOT IN ('', folded)
        ON CONFLICT (folded, player) DO UPDATE SET seen_at = excluded.seen_at""",
        [(player, folded) for player, _, folded, _ in seen.values()],
    )
    await db.execute(
        f"""INSERT INTO players (player, name, folded_name, seen_at)
        SELECT who, called, folded, coalesce((
            SELECT max(seen_at) + 0.001 FROM (
                SELECT player, seen_at FROM players WHERE folded_name = seen.folded
                UNION ALL SELECT player, seen_at FROM former_names AS f WHERE f.folded = seen.folded
            ) AS holders WHERE player <> who AND seen_at >= at
        ), at) FROM each($1: who TEXT, called TEXT, folded TEXT, at FLOAT) AS seen WHERE TRUE
        {OR_RENAME}""",
        list(seen.values()),
    )


async def find_player(db: Transaction, op: FindPlayer) -> tuple[Identity, ...]:
    """Finds players by name or UUID. An erased player's alias has neither, so it is never found."""
    if uuid := as_uuid(op.query):
        # One who was given a rating before their first visit has no row in `players`.
        sql = """SELECT max(name) FROM (
            SELECT name FROM players WHERE player = $1
            UNION ALL SELECT '' FROM ratings WHERE player = $1
        ) AS known"""
        [(name,)] = await db.rows(tuple[str | None], sql, uuid)
        return () if name is None else (Identity(uuid, name or uuid),)
    names = spellings(op.query.encode(errors="replace").decode())
    latest = f"ORDER BY 3 DESC, player LIMIT {10 * MAX_LISTED}"
    holding = (
        "SELECT player, name, seen_at FROM players WHERE folded_name IN each($1) AND name <> ''"
    )
    held = """SELECT player, name, f.seen_at FROM former_names AS f JOIN players USING (player)
        WHERE folded = $1 AND folded_name <> folded"""
    current, former = await db.rows_of(
        Query(tuple[str, str, float], f"{holding} {latest}", (names,)),
        Query(tuple[str, str, float], f"{held} {latest}", (names[0],)),
    )
    return best_holders(op.query, [Holder(*it) for it in current], [Holder(*it) for it in former])


async def search_players(db: Transaction, op: SearchPlayers) -> tuple[Identity, ...]:
    prefix, (limit, offset) = op.prefix.casefold(), window(op)
    rows = await db.rows(
        tuple[str, str],
        """SELECT player, name FROM (
            SELECT * FROM (
                SELECT folded_name AS found, player, name FROM players
                WHERE folded_name >= $1 AND folded_name < $2 AND name <> ''
                ORDER BY folded_name, player LIMIT $5
            ) AS by_name
            UNION ALL SELECT min(folded), player, name FROM former_names JOIN players USING (player)
            WHERE $1 <> '' AND folded >= $1 AND folded < $2
                AND NOT (folded_name >= $1 AND folded_name < $2)
            GROUP BY player, name
        ) AS matching ORDER BY found, player LIMIT $3 OFFSET $4""",
        *(prefix, prefix + "\U0010ffff", limit, offset, limit + offset),
    )
    return tuple(Identity(*row) for row in rows)


async def read_former_names(db: Transaction, op: ReadFormerNames) -> tuple[str, ...]:
    sql = f"""SELECT folded FROM former_names AS f JOIN players USING (player)
        WHERE player = $1 AND folded <> folded_name ORDER BY f.seen_at DESC LIMIT {MAX_PAGE}"""
    return tuple(name for (name,) in await db.rows(tuple[str], sql, op.player))


MODULE = Module(
    tables=[FORMER_NAMES],
    handlers=[
        singly(FindPlayer, Stage.READ, find_player),
        singly(ReadFormerNames, Stage.READ, read_former_names),
        singly(SearchPlayers, Stage.READ, search_players),
    ],
)
