"""Checks that stored ratings and balances equal the sums of their journals."""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

from daemon.core.model.records import COUNTS
from daemon.errors import KitqueueError
from daemon.store.dialects import lookup
from daemon.store.module import Module, Stage, singly
from daemon.store.ops import global_board
from daemon.store.ops.boards import SPREAD, Rules, rules_by_season
from daemon.store.ops.matches import open_matches
from daemon.store.ops.paging import ABOVE_ALL_PLAYERS
from daemon.store.progress import Progress, no_progress
from daemon.store.reads import Verify
from daemon.store.tables import Table
from daemon.store.transaction import Parameter, Transaction

_EXAMPLES = 5
_ALL = 2**62
"""This LIMIT keeps an ORDER BY alive, so that SQLite merges two lists and builds no index."""
_TIER = f"(place & {SPREAD - 1}) - place"  # A shown rating times SPREAD.
_WEIGHTS = {count: crc32(count.encode()) % 1_000_000 + 1 for count in COUNTS}


def _checksum(table: str) -> str:
    """Folds a row's counts into one number, since every sum in a group is costly."""
    return " + ".join(f"{table}.{count} * {weight}" for count, weight in _WEIGHTS.items())


def _miscounted(table: str, counted: str, minus_all: str) -> str:
    """Returns a query for the boards on which that table's counts of players are wrong."""
    return f"""SELECT kit || ', season ' || season FROM {table} AS t WHERE players <> (
            SELECT count(*) FROM ratings AS r
            WHERE r.season = t.season AND r.kit = t.kit AND {counted}
        ) UNION SELECT kit || ', season ' || season FROM (
            SELECT season, kit, players FROM {table} UNION ALL {minus_all}
        ) AS t GROUP BY season, kit HAVING sum(players) <> 0"""


# A check walks its tables in the order of their keys where it can, since sorting is what costs.
# Others add one side to the negative of the other, and list the groups that leave a rest.
_CHECKS = {
    "A rating differs from its journal": f"""
        SELECT r.player || ' in ' || r.kit || ', season ' || r.season
        FROM ratings AS r LEFT JOIN journal AS j USING (player, kit, season) WHERE r.kit <> ''
        GROUP BY r.player, r.kit, r.season
        HAVING count(j.serial) <> r.entries OR (r.rating IS NULL) <> (sum(j.delta) IS NULL)
            OR abs(r.rating - r.start - sum(j.delta)) > 1e-6
            OR count(CASE WHEN j.cause = 'reset' THEN 1 END) = 0
            AND r.rated_matches <> coalesce(sum(
                CASE j.cause WHEN 'match' THEN 1 WHEN 'reversal' THEN -1 END
                * CASE WHEN j.delta IS NOT NULL THEN 1 END
            ), 0)
            OR {_checksum("r")} <> coalesce(sum({_checksum("j")}), 0)""",
    "A journal has no rating": """
        SELECT DISTINCT player || ' in ' || kit || ', season ' || season FROM (
            SELECT 1 WHERE (SELECT count(*) FROM journal)
                <> (SELECT coalesce(sum(entries), 0) FROM ratings WHERE kit <> '')
        ) AS only_if_miscounted
        CROSS JOIN journal LEFT JOIN ratings USING (player, kit, season) WHERE entries IS NULL""",
    "A board miscounts its players": _miscounted(
        "tiers",
        f"r.place >= -shown * {SPREAD} AND r.place < (1 - shown) * {SPREAD}",
        "SELECT season, kit, -count(*) FROM ratings WHERE place IS NOT NULL GROUP BY season, kit",
    ),
    "A board miscounts a tie": _miscounted(
        "places", "r.place = t.place", "SELECT season, kit, -players FROM tiers WHERE split"
    ),
    "A match counts twice, or counts without a result": f"""
        SELECT source || ' for ' || player FROM (
            SELECT source, player, sum(CASE WHEN cause = 'match' THEN 1 ELSE -1 END) AS times
            FROM journal WHERE cause IN ('match', 'reversal') AND source IN (
                SELECT source FROM journal WHERE player IN (
                    SELECT player FROM journal WHERE cause = 'match'
                    GROUP BY player HAVING count(*) > count(DISTINCT source)
                ) UNION ALL SELECT source FROM (
                    SELECT source FROM journal WHERE cause = 'match'
                    EXCEPT SELECT id FROM matches WHERE state IN ('finished', 'resolved')
                    ORDER BY 1 LIMIT {_ALL}
                ) AS without_result
            ) GROUP BY source, player
        ) AS t LEFT JOIN matches ON id = source
        WHERE times > CASE WHEN state IN ('finished', 'resolved') THEN 1 ELSE 0 END""",
    "A player is marked as banned without a ban, or the reverse": """
        SELECT player FROM players WHERE name <> ''
            AND banned <> (player IN (SELECT player FROM bans))""",
    "A balance differs from the ledger": """
        SELECT player FROM (
            SELECT player, coins FROM players UNION ALL SELECT player, -amount FROM ledger
        ) AS t GROUP BY player HAVING sum(coins) <> 0""",
    "A match made or lost coins": """
        SELECT source FROM (
            SELECT source, amount FROM ledger WHERE cause <> 'transfer'
            UNION ALL SELECT * FROM each($1: source TEXT, pot BIGINT) AS pots
        ) AS t GROUP BY source HAVING sum(amount) <> 0""",
    "A season other than the last is open, or the last has ended": """
        SELECT 'season ' || number FROM seasons
        WHERE (ended_at IS NULL) <> (number = (SELECT max(number) FROM seasons))""",
}


_Check = tuple[str, str, list[Parameter]]
"""A check is a problem, and a query with its parameters that lists examples of it."""


def _board_checks(seasons: Rules) -> list[_Check]:
    """Of the players whom a rework has yet to reach, only the counts are checked."""
    current = max(seasons)
    reached = rework.after if (rework := seasons[current].rework) else ABOVE_ALL_PLAYERS
    misplaced = f"""SELECT player || ' in ' || kit || ', season ' || season
        FROM ratings CROSS JOIN {lookup("number BIGINT", "needed BIGINT")} AS rules
        WHERE season + 0 = number AND (number < $2 OR player <= $3) AND (
            (place IS NOT NULL) <> (
                rating IS NOT NULL AND NOT hidden AND (seeded OR rated_matches >= needed)
                AND player NOT IN (SELECT player FROM players WHERE banned)
            ) OR abs(rating - ({_TIER}) / {SPREAD}) > 0.500001
        )"""
    needed = [(season, rules.placement_matches) for season, rules in seasons.items()]
    checks: list[_Check] = [
        ("A rating is out of place on its board", misplaced, [needed, current, reached])
    ]
    for season, rules in seasons.items():
        sums, kits = global_board.summary(season, rules, "TRUE")
        unequal = f"""SELECT player || ', season {season}' FROM (
                SELECT player, rating, entries, 0 AS counts FROM ({sums}) AS sums
                UNION ALL SELECT player, -sum(CASE WHEN kit = '' THEN rating END),
                    -sum(CASE WHEN kit = '' THEN entries ELSE 0 END),
                    sum(CASE WHEN kit = '' THEN 1 ELSE -1 END * ({_checksum("ratings")}))
                FROM ratings WHERE season + 0 = $2 GROUP BY player
            ) AS t GROUP BY player
            HAVING sum(counts) <> 0
                OR player <= $3 AND (sum(entries) <> 0 OR abs(sum(rating)) > 1e-5)"""
        last = reached if season == current else ABOVE_ALL_PLAYERS
        checks.append(("A global rating differs from its kits", unequal, [kits, season, last]))
    return checks


async def require_tables(db: Transaction, tables: Iterable[Table[Any]]) -> None:
    """Raises if a table or a column that this format has is missing."""
    for table in tables:
        try:
            await db.rows(table.row, f"{table.select} LIMIT 0")
        except KitqueueError:
            raise
        except Exception as error:  # Each driver has its own kind for a faulty statement.
            raise KitqueueError(
                f"The table {table.name} does not match the database's format ({error}). Something "
                "other than kitqueue has changed it. Restore a backup."
            ) from error


async def verify(
    db: Transaction, _op: Verify | None = None, progress: Progress = no_progress
) -> tuple[str, ...]:
    pots = [(m.id, m.terms.stake * len(m.participants)) for m in await open_matches(db)]
    checks: list[_Check] = [
        (problem, sql, [pots] if "$1" in sql else []) for problem, sql in _CHECKS.items()
    ]
    checks += _board_checks(await rules_by_season(db))
    problems = []
    for done, (problem, sql, parameters) in enumerate(checks):
        progress("Checking the books", done, len(checks))
        if rows := await db.rows(tuple[str], f"{sql} LIMIT {_EXAMPLES}", *parameters):
            problems.append(f"{problem}: {'; '.join(example for (example,) in rows)}.")
    return tuple(problems)


MODULE = Module(handlers=[singly(Verify, Stage.READ, verify)])
