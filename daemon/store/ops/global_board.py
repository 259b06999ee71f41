"""The global rating, worked out from the kits' rows in one go. A `RatingBook` keeps it up."""

from daemon.core.model.records import SeasonRules
from daemon.store.ops import boards
from daemon.store.ops.boards import RATINGS
from daemon.store.ops.paging import scan
from daemon.store.transaction import Transaction

COUNTED = "rating IS NOT NULL AND kit <> '' AND season + 0 = $1 AND kit NOT IN each($2)"
"""A season's rows that make up the global ratings, given the season and its unrated kits."""


def formula(rules: SeasonRules) -> str:
    """Over one player's counted rows."""
    start = rules.total_from
    return "avg(rating)" if start is None else f"{float(start)!r} + sum(rating - start)"


async def follow(db: Transaction, season: int, earlier: SeasonRules, rules: SeasonRules) -> None:
    """Works the season's global ratings out anew, if the change of rules can move any."""
    changed = sorted(set(earlier.unrated) ^ set(rules.unrated))
    has_ratings = """SELECT kit FROM ratings
        WHERE season + 0 = $1 AND kit IN each($2) AND rating IS NOT NULL LIMIT 1"""
    played = await db.rows(tuple[str], has_ratings, season, changed) if changed else []
    if earlier.total_from == rules.total_from and not played:
        return
    async for rows in scan(db, RATINGS, f"season + 0 = {season:d} AND kit = ''"):
        found = await db.rows(
            tuple[str, float, int, int | None],
            f"""SELECT player, {formula(rules)}, count(*), min(owed) FROM ratings
            WHERE {COUNTED} AND player IN each($3) GROUP BY player""",
            *(season, list(rules.unrated), [row.player for row in rows]),
        )
        sums = {player: (rating, kits, owed) for player, rating, kits, owed in found}
        for row in rows:
            row.rating, row.entries, owed = sums.get(row.player, (None, 0, None))
            row.owed = owed if owed is None or row.owed is None else row.owed
        await boards.put_rows(db, rows)
