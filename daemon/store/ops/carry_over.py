"""Carries ratings into the next season, a share of the players at a time."""

from daemon.core.model.records import Rotation, SeasonRules
from daemon.store.dialects import lookup
from daemon.store.ops import global_board
from daemon.store.ops.paging import next_share
from daemon.store.ops.ratings import each_count, open_journals
from daemon.store.transaction import Transaction


async def carry_over(
    db: Transaction, season: int, at: float, rotation: Rotation, rules: SeasonRules
) -> str | None:
    """Carries over the next share of the players. Returns the last of them, or None at the end.

    Nobody has a place in the new season until they play in it, so no board changes.
    """
    share, in_share = await next_share(db, rotation.carried or ""), "player > $2 AND player <= $3"
    counts, zeros = each_count("{}"), each_count("0")
    await db.execute(
        f"""INSERT INTO ratings (player, kit, season, start, rating, entries, {counts})
        SELECT player, kit, season + 1, fresh, fresh + $5 * (rating - fresh), 1, {zeros}
        FROM ratings CROSS JOIN {lookup("name TEXT", "fresh FLOAT")} AS starts
        WHERE {in_share} AND season + 0 = $4 AND kit || '' = name AND rating IS NOT NULL""",
        *(list(rotation.starts.items()), *share.bounds, season, rotation.keep),
    )
    carried = "player > $5 AND player <= $6"
    await open_journals(db, season + 1, at, "season", str(season), carried, *share.bounds)
    sums, kits = global_board.summary(season + 1, rules, in_share)
    await db.execute(
        f"""INSERT INTO ratings (player, kit, season, rating, entries, {counts})
        SELECT player, '', $4, rating, entries, {zeros} FROM ({sums}) AS sums""",
        *(kits, *share.bounds, season + 1),
    )
    return share.last
