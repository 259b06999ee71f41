"""Carries ratings into the next season, a share of the players at a time."""

from daemon.core.model.records import Rotation, SeasonRules
from daemon.store.dialects import lookup
from daemon.store.ops import global_board
from daemon.store.ops.ratings import each_count, open_journals
from daemon.store.transaction import Transaction

CARRY_ROWS = 10_000
"""One commit carries this many ratings over, so that other writes get their turn."""


async def carry_over(
    db: Transaction, season: int, at: float, rotation: Rotation, rules: SeasonRules
) -> str | None:
    """Carries over the next share of the players. Returns the last of them, or None at the end.

    Nobody has a place in the new season until they play in it, so no board changes.
    """
    after = rotation.carried or ""
    nth = "SELECT player FROM ratings WHERE player > $1 ORDER BY player LIMIT 1 OFFSET $2"
    last = next((it for (it,) in await db.rows(tuple[str], nth, after, CARRY_ROWS)), None)
    share, in_share = (after, last or "\U0010ffff"), "player > $2 AND player <= $3"
    counts, zeros = each_count("{}"), each_count("0")
    await db.execute(
        f"""INSERT INTO ratings (player, kit, season, start, rating, entries, {counts})
        SELECT player, kit, season + 1, fresh, fresh + $5 * (rating - fresh), 1, {zeros}
        FROM ratings CROSS JOIN {lookup("name TEXT", "fresh FLOAT")} AS starts
        WHERE {in_share} AND season + 0 = $4 AND kit || '' = name AND rating IS NOT NULL""",
        *(list(rotation.starts.items()), *share, season, rotation.keep),
    )
    carried = "player > $5 AND player <= $6"
    await open_journals(db, season + 1, at, "season", str(season), carried, *share)
    sums, kits = global_board.summary(season + 1, rules, in_share)
    await db.execute(
        f"""INSERT INTO ratings (player, kit, season, rating, entries, {counts})
        SELECT player, '', $4, rating, entries, {zeros} FROM ({sums}) AS sums""",
        *(kits, *share, season + 1),
    )
    return last
