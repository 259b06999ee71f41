"""Keeps the current season's boards in line with its rules, and with who has stopped playing.

Either job can concern every player, so each request does a share, and other writes get their turn.
A *rework* follows a change of the rules. It works each row out afresh from the kits' ratings, so
results may be stored meanwhile, and the season's rules record how far it has come.
"""

from msgspec.structs import replace

from daemon.core.model.records import COUNTS, Rework, SeasonRules
from daemon.core.model.storage import TendBoards
from daemon.store.module import Module, Stage, singly
from daemon.store.ops import boards, global_board
from daemon.store.ops.boards import RATINGS, RatingRow
from daemon.store.ops.paging import next_share
from daemon.store.tables import ALL_KITS
from daemon.store.transaction import Transaction, document

_DAY = 86_400
_HIDDEN_AT_ONCE = 5000
_SOONEST_SWEEP, _LATEST_SWEEP = 60, 3600
"""These bound the seconds until the next look for inactive players."""
_PLACES_PER_SECOND = 1000
"""A look reads every place on the boards, so large ones get a longer pause."""


async def change_rules(
    db: Transaction, season: int, earlier: SeasonRules, rules: SeasonRules
) -> None:
    """Stores the rules. If they change the boards, it does the first share of a rework.

    That may put inactive players back, so `TendBoards` is due after it.
    """
    is_first = global_board.knows_queues(rules) != global_board.knows_queues(earlier)
    unhides = is_first or earlier.inactive_days != rules.inactive_days
    is_new_formula = global_board.formula(earlier) != global_board.formula(rules)
    if unhides or is_new_formula or earlier.placement_matches != rules.placement_matches:
        unhides |= bool(earlier.rework and earlier.rework.unhides)
        await _rework(db, season, rules, Rework("", unhides))
    else:
        await _save_rules(db, season, replace(rules, rework=earlier.rework))


async def _save_rules(db: Transaction, season: int, rules: SeasonRules) -> None:
    await db.execute("UPDATE seasons SET rules = $2 WHERE number = $1", season, document(rules))


async def _rework(db: Transaction, season: int, rules: SeasonRules, rework: Rework) -> None:
    share = await next_share(db, rework.after)
    in_share = "player > $1 AND player <= $2 AND season + 0 = $3"
    # One who was carried over only in queues that did not count has no global row yet.
    await db.execute(
        f"""INSERT INTO ratings (player, kit, season, entries, {", ".join(COUNTS)})
        SELECT player, '', season, 0, {", ".join("0" for _ in COUNTS)} FROM ratings
        WHERE {in_share} GROUP BY player, season HAVING min(kit) <> ''""",
        *(*share.bounds, season),
    )
    rows = await db.rows(
        RatingRow,
        f"""{RATINGS.select} WHERE {in_share} AND (kit = '' OR hidden
            OR (place IS NOT NULL) <> (rating IS NOT NULL AND (seeded OR rated_matches >= $4)))""",
        *(*share.bounds, season, rules.placement_matches),
    )
    stored = [replace(row) for row in rows]
    await global_board.sum_up(db, season, rules, [row for row in rows if row.kit == ALL_KITS])
    for row in rows:
        row.hidden &= not rework.unhides
    changed = [
        row
        for row, was in zip(rows, stored, strict=True)
        if row != was or row.place != boards.earned_place(row, rules)
    ]
    await boards.put_rows(db, changed, {season: rules})
    rest = None if share.last is None else replace(rework, after=share.last)
    await _save_rules(db, season, replace(rules, rework=rest))


async def hide_inactive(db: Transaction, season: int, rules: SeasonRules, at: float) -> None:
    """Takes everyone who has not played for `inactive_days` off that season's boards."""
    while await _hide_some(db, season, rules, at) == _HIDDEN_AT_ONCE:
        pass


async def _hide_some(db: Transaction, season: int, rules: SeasonRules, at: float) -> int:
    if rules.inactive_days is None:
        return 0
    # An outage over the season's end must not cost everyone their place, and with it their prize.
    ends = [it.end.at for it in rules.realms.values() if it.end and it.season == season]
    at = min([at, *ends])
    rows = await db.rows(
        RatingRow,
        f"""{RATINGS.select} WHERE season = $1 AND place IS NOT NULL AND active_at <= $2
        LIMIT {_HIDDEN_AT_ONCE}""",
        *(season, at - rules.inactive_days * _DAY),
    )
    for row in rows:
        row.hidden = True
    await boards.put_rows(db, rows, {season: rules})
    return len(rows)


async def _tend(db: Transaction, op: TendBoards) -> float | None:
    [(season, rules)] = (await boards.rules_by_season(db, since=None)).items()
    if rules.rework:
        await _rework(db, season, rules, rules.rework)
        return op.at
    if rules.inactive_days is None:
        return None
    if (hidden := await _hide_some(db, season, rules, op.at)) == _HIDDEN_AT_ONCE:
        return op.at
    if hidden:
        sql = "SELECT sum(players) FROM tiers WHERE season = $1"
        [(places,)] = await db.rows(tuple[int], sql, season)
        return op.at + min(max(places // _PLACES_PER_SECOND, _SOONEST_SWEEP), _LATEST_SWEEP)
    sql = "SELECT min(active_at) FROM ratings WHERE season = $1 AND place IS NOT NULL"
    [(oldest,)] = await db.rows(tuple[float | None], sql, season)
    if oldest is None:
        return op.at + _LATEST_SWEEP
    due = oldest + rules.inactive_days * _DAY
    return min(max(due, op.at + _SOONEST_SWEEP), op.at + _LATEST_SWEEP)


MODULE = Module(handlers=[singly(TendBoards, Stage.SEASON, _tend)])
