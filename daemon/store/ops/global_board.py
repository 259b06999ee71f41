"""Works out the global rating, which sums up a player's rated queues in one season.

It is a base plus a share of each queue's distance from its start. So it moves the same way as any
one rating does, and a queue that a player has not played counts as one at its start. A
`RatingBook` moves it with each result; a change of rules works it out again here.
"""

from msgspec.structs import replace

from daemon.core.model.records import COUNTS, SeasonRules
from daemon.store.dialects import lookup
from daemon.store.ops import boards
from daemon.store.ops.boards import RATINGS, RatingRow
from daemon.store.ops.paging import scan
from daemon.store.tables import ALL_KITS
from daemon.store.transaction import Parameter, Transaction


def knows_queues(rules: SeasonRules) -> bool:
    """A season from before format 3 has no list of its rated queues.

    It keeps the formula that it was played under: every kit that is not `unrated` counts, and
    `mean` is over those that the player has played.
    """
    return bool(rules.starts or rules.realms)


def counts_in(rules: SeasonRules, kit: str) -> bool:
    return kit in rules.starts if knows_queues(rules) else kit not in rules.unrated


def _base(rules: SeasonRules) -> float:
    if rules.total_from is not None:
        return rules.total_from
    return sum(rules.starts.values()) / _divisor(rules)


def _divisor(rules: SeasonRules) -> int:
    return (len(rules.starts) or 1) if rules.total_from is None else 1


def move(overall: RatingRow, rules: SeasonRules, row: RatingRow, before: float | None) -> None:
    """Follows a counted queue from the rating `before` to its row's, without reading the others."""
    assert row.rating is not None
    assert row.start is not None
    played = overall.entries
    if before is None:
        overall.entries += 1
    if knows_queues(rules) or rules.total_from is not None:
        gain = row.rating - (rules.starts.get(row.kit, row.start) if before is None else before)
        earlier = _base(rules) if overall.rating is None else overall.rating
        overall.rating = earlier + gain / _divisor(rules)
    else:
        others = (overall.rating or 0.0) * played - (before or 0.0) if overall.entries > 1 else 0.0
        overall.rating = (others + row.rating) / overall.entries


def summary(season: int, rules: SeasonRules, players: str) -> tuple[str, Parameter]:
    """Returns a query that sums up the counted queues of the players who meet a SQL condition.

    It gives player, rating, entries, rated_matches, seeded and active_at, and its `$1` is returned.
    """
    base, divisor = _base(rules), _divisor(rules)
    kits: Parameter
    if knows_queues(rules):
        rating, kits = f"{base!r} + sum(rating - fresh) / {divisor}", list(rules.starts.items())
        # Joining on an expression keeps the planner on the ratings' own key.
        starts = lookup("name TEXT", "fresh FLOAT")
        counted = f"CROSS JOIN {starts} AS starts WHERE kit || '' = name"
    else:
        rating = "avg(rating)" if rules.total_from is None else f"{base!r} + sum(rating - start)"
        counted, kits = "WHERE kit <> '' AND kit NOT IN each($1)", list(rules.unrated)
    sql = f"""SELECT player, {rating} AS rating, count(*) AS entries,
            sum(rated_matches) AS rated_matches, count(CASE WHEN seeded THEN 1 END) > 0 AS seeded,
            max(active_at) AS active_at
        FROM ratings {counted} AND rating IS NOT NULL AND season + 0 = {season:d} AND {players}
        GROUP BY player"""
    return sql, kits


async def follow(db: Transaction, season: int, earlier: SeasonRules, rules: SeasonRules) -> None:
    """Brings the season's global ratings and boards into line with a change of its rules.

    It may put inactive players back, so `HideInactive` is due after it.
    """
    is_first = knows_queues(rules) != knows_queues(earlier)
    unhides = is_first or earlier.inactive_days != rules.inactive_days
    fewer, more = sorted((earlier.placement_matches, rules.placement_matches))
    is_new_formula = _formula(earlier) != _formula(rules)
    affected = {
        "TRUE": is_first,
        "hidden": unhides,
        f"NOT seeded AND rated_matches >= {fewer:d} AND rated_matches < {more:d}": fewer < more,
        "kit = ''": is_new_formula,
    }
    if not (tests := " OR ".join(test for test, applies in affected.items() if applies)):
        return
    if is_first or is_new_formula:
        # One who was carried over only in queues that did not count has no global row yet.
        await db.execute(
            f"""INSERT INTO ratings (player, kit, season, entries, {", ".join(COUNTS)})
            SELECT player, '', season, 0, {", ".join("0" for _ in COUNTS)} FROM ratings
            WHERE season + 0 = $1 GROUP BY player, season HAVING min(kit) <> ''""",
            season,
        )
    # The CASE keeps PostgreSQL from expecting few rows, and sorting all the rest for each chunk.
    where = f"CASE WHEN season = {season:d} AND ({tests}) THEN 1 END IS NOT NULL"
    async for rows in scan(db, RATINGS, where):
        stored = [replace(row) for row in rows]
        await _sum_up(db, season, rules, [row for row in rows if row.kit == ALL_KITS])
        for row in rows:
            row.hidden &= not unhides
        changed = [
            row
            for row, was in zip(rows, stored, strict=True)
            if row != was or row.place != boards.earned_place(row, rules)
        ]
        await boards.put_rows(db, changed, {season: rules})


def _formula(rules: SeasonRules) -> object:
    return rules.total_from, rules.starts if knows_queues(rules) else rules.unrated


async def _sum_up(db: Transaction, season: int, rules: SeasonRules, rows: list[RatingRow]) -> None:
    found = await db.rows(
        tuple[str, float, int, int, bool, float],
        *summary(season, rules, "player IN each($2)"),
        [row.player for row in rows],
    )
    sums = {each[0]: each[1:] for each in found}
    for row in rows:
        figures = sums.get(row.player, (None, 0, 0, False, 0.0))
        row.rating, row.entries, row.rated_matches, row.seeded, row.active_at = figures
