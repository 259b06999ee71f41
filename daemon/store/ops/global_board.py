"""Works out the global rating, which sums up a player's rated queues in one season.

It is a base plus a share of each queue's distance from its start. So it moves the same way as any
one rating does, and a queue that a player has not played counts as one at its start. A
`RatingBook` moves it with each result; after a change of rules, `sum_up` works it out again.
"""

from daemon.core.model.records import SeasonRules
from daemon.store.dialects import lookup
from daemon.store.ops.boards import RatingRow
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


def formula(rules: SeasonRules) -> object:
    """Returns the part of the rules on which a global rating depends."""
    return rules.total_from, rules.starts if knows_queues(rules) else rules.unrated


async def sum_up(db: Transaction, season: int, rules: SeasonRules, rows: list[RatingRow]) -> None:
    """Sets those global rows to what their players' queues add up to."""
    found = await db.rows(
        tuple[str, float, int, int, bool, float],
        *summary(season, rules, "player IN each($2)"),
        [row.player for row in rows],
    )
    sums = {each[0]: each[1:] for each in found}
    for row in rows:
        figures = sums.get(row.player, (None, 0, 0, False, 0.0))
        row.rating, row.entries, row.rated_matches, row.seeded, row.active_at = figures
