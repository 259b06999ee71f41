"""Checks that the books add up, from the stored rows alone."""

from daemon.store.ops.boards import SPREAD
from daemon.store.ops.global_board import COUNTED, formula
from daemon.store.ops.matches import open_matches
from daemon.store.ops.ratings import each_count, rules_by_season
from daemon.store.progress import Progress, no_progress
from daemon.store.reads import Verify
from daemon.store.transaction import Parameter, Transaction

_EXAMPLES = 5
_TIER = f"(place & {SPREAD - 1}) - place"  # A shown rating times SPREAD.

# A check walks its tables in the order of their keys where it can, since sorting is what costs.
# Others add one side to the negative of the other, and list the groups that leave a rest.
_CHECKS = {
    "A rating differs from its journal": f"""
        SELECT r.player || ' in ' || r.kit || ', season ' || r.season
        FROM ratings AS r LEFT JOIN journal AS j USING (player, kit, season) WHERE r.kit <> ''
        GROUP BY r.player, r.kit, r.season
        HAVING count(j.serial) <> r.entries OR (r.rating IS NULL) <> (count(j.delta) = 0)
            OR abs(r.rating - r.start - sum(j.delta)) > 1e-6
            OR {each_count("r.{0} <> coalesce(sum(j.{0}), 0)", " OR ")}""",
    "A journal has no rating": """
        SELECT DISTINCT player || ' in ' || kit || ', season ' || season FROM (
            SELECT 1 WHERE (SELECT count(*) FROM journal)
                <> (SELECT coalesce(sum(entries), 0) FROM ratings WHERE kit <> '')
        ) AS only_if_miscounted
        CROSS JOIN journal LEFT JOIN ratings USING (player, kit, season) WHERE entries IS NULL""",
    "A global rating differs from its kits' counts": f"""
        SELECT player || ', season ' || season FROM ratings GROUP BY player, season
        HAVING {each_count("sum(CASE WHEN kit = '' THEN {0} ELSE -{0} END) <> 0", " OR ")}""",
    "A rating is out of place on its board": f"""
        SELECT player || ' in ' || kit || ', season ' || season FROM ratings
        WHERE (place IS NOT NULL) <> (
                rating IS NOT NULL AND coalesce(owed, 1) <= 0
                AND player NOT IN (SELECT player FROM players WHERE banned)
            )
            OR abs(rating - ({_TIER}) / {SPREAD}) > 0.500001""",
    "A board miscounts its players": f"""
        SELECT kit || ', season ' || season FROM (
            SELECT season, kit, shown * {SPREAD} AS tier, players FROM tiers
            UNION ALL SELECT season, kit, {_TIER}, -count(*) FROM ratings WHERE place IS NOT NULL
            GROUP BY season, kit, place
        ) AS t GROUP BY season, kit, tier HAVING sum(players) <> 0""",
    "A board miscounts a tie": f"""
        SELECT kit || ', season ' || season FROM (
            SELECT season, kit, place, players FROM places
            UNION ALL SELECT tiers.season, tiers.kit, place, -1
            FROM tiers CROSS JOIN ratings WHERE split AND ratings.season = tiers.season
                AND ratings.kit = tiers.kit
                AND place >= -shown * {SPREAD} AND place < (1 - shown) * {SPREAD}
        ) AS t GROUP BY season, kit, place HAVING sum(players) <> 0""",
    "A match counts twice, or counts without a result": """
        SELECT source || ' for ' || player FROM (
            SELECT source, player, sum(CASE WHEN cause = 'match' THEN 1 ELSE -1 END) AS times
            FROM journal WHERE cause IN ('match', 'reversal') GROUP BY source, player
        ) AS t LEFT JOIN matches ON id = source
        WHERE times > CASE WHEN state IN ('finished', 'resolved') THEN 1 ELSE 0 END""",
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


async def verify(
    db: Transaction, _op: Verify | None = None, progress: Progress = no_progress
) -> tuple[str, ...]:
    pots = [(m.id, m.terms.stake * len(m.participants)) for m in await open_matches(db)]
    checks: list[tuple[str, str, list[Parameter]]] = [
        (problem, sql, [pots] if "$1" in sql else []) for problem, sql in _CHECKS.items()
    ]
    for season, rules in (await rules_by_season(db)).items():
        sql = f"""SELECT player || ', season {season}' FROM (
            SELECT player, rating, entries FROM ratings WHERE kit = '' AND season + 0 = $1
            UNION ALL SELECT player, -({formula(rules)}), -count(*) FROM ratings
            WHERE {COUNTED} GROUP BY player
        ) AS t GROUP BY player HAVING abs(sum(rating)) > 1e-5 OR sum(entries) <> 0"""
        checks.append(("A global rating differs from its kits", sql, [season, list(rules.unrated)]))
    problems = []
    for done, (problem, sql, parameters) in enumerate(checks):
        progress("Checking the books", done, len(checks))
        if rows := await db.rows(tuple[str], f"{sql} LIMIT {_EXAMPLES}", *parameters):
            problems.append(f"{problem}: {'; '.join(example for (example,) in rows)}.")
    return tuple(problems)
