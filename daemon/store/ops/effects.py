"""Says what voiding closed matches, or restoring them, would do to each of their players."""

from collections import Counter
from collections.abc import Sequence

from daemon.core.features.staff.requests import ChangePlan, ReadResult, Share, StoredResult
from daemon.core.model.admin import Effect
from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import LoadMatch
from daemon.store.module import Module, Stage, singly
from daemon.store.ops.erased import NO_NAME
from daemon.store.ops.hindsight import Hindsight
from daemon.store.ops.matches import load_matches
from daemon.store.ops.players import ERASED
from daemon.store.transaction import Transaction

VOID, RESTORE = -1, 1


async def shares_of(db: Transaction, matches: Sequence[MatchRecord]) -> list[Share]:
    """Reads what these closed matches gave each of their players."""
    by_id = {match.id: match for match in matches}
    rows = await db.rows(
        tuple[str, str, float | None, int],
        """SELECT player, match_id, delta, coins FROM each($1: who TEXT, what TEXT) AS wanted
        CROSS JOIN matches CROSS JOIN appearances AS a
        WHERE id = what AND player = who AND a.closed_at = matches.closed_at AND match_id = what""",
        [(each.player, match.id) for match in matches for each in match.participants],
    )
    return [
        Share(player, key, by_id[key].kit, by_id[key].season, by_id[key].claimed_at, delta, coins)
        for player, key, delta, coins in rows
    ]


async def plan_of(db: Transaction, shares: Sequence[Share], sign: int) -> ChangePlan:
    """Sums the shares up for each player and kit, as a void or as a restoration would move them."""
    if not shares:
        return ChangePlan()
    theirs: dict[tuple[str, str], list[Share]] = {}
    coins = Counter[str]()
    for share in shares:
        theirs.setdefault((share.player, share.kit), []).append(share)
        coins[share.player] += sign * share.coins
    hindsight = await Hindsight.read(db, theirs, min(share.season for share in shares))
    sql = "SELECT player, name, coins FROM players WHERE player IN each($1)"
    known = {row[0]: row[1:] for row in await db.rows(tuple[str, str, int], sql, list(coins))}
    effects, indebted = [], set[str]()
    for (player, kit), its_shares in sorted(theirs.items()):
        name, balance = known.get(player, ("", 0))
        paid, debt = sign * sum(share.coins for share in its_shares), 0
        if paid < 0 and player not in indebted:
            debt = max(0, -balance - coins[player])
            indebted.add(player)
        today, past = _rating_changes(hindsight, its_shares, sign)
        effects.append(
            Effect(player, name or NO_NAME, kit, None, today, past, paid, debt, len(its_shares))
        )
    return ChangePlan(
        tuple(sorted({share.match for share in shares})),
        tuple(sorted(effects, key=lambda effect: (-effect.matches, effect.name))),
        tuple(sorted({share.season for share in shares} - {hindsight.season})),
    )


def _rating_changes(
    hindsight: Hindsight, shares: list[Share], sign: int
) -> tuple[float | None, float | None]:
    """Returns the change to today's rating, and that to the ended seasons of the matches."""
    today, past = list[float](), list[float]()
    for share in shares:
        player, season = share.player, share.season
        if share.delta is None or player.startswith(ERASED):
            continue
        if not hindsight.was_reset(player, share.claimed_at, season):
            (today if season == hindsight.season else past).append(sign * share.delta)
            for later, kept in hindsight.carries(player, share.kit, season):
                if later == hindsight.season:
                    today.append(sign * share.delta * kept)
    return sum(today) if today else None, sum(past) if past else None


async def _read_result(db: Transaction, op: ReadResult) -> StoredResult | None:
    [match] = await load_matches(db, [LoadMatch(op.match)])
    if match is None:
        return None
    shares = await shares_of(db, [match])
    return StoredResult(match, tuple(shares), await plan_of(db, shares, VOID))


MODULE = Module(handlers=[singly(ReadResult, Stage.READ, _read_result)])
