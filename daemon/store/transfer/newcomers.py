"""Stores the imported ratings of players who have none here, which is most of a large import.

The result is what a `RatingBook` would store. With nothing to add to, each rating is stored as it
stands, the database copies the journal from it, and the boards are built once at the end.
"""

from contextlib import nullcontext
from itertools import groupby
from operator import attrgetter

from daemon.core.model.records import COUNTS, SeasonRules
from daemon.store.ops import boards, global_board
from daemon.store.ops.boards import RATINGS, RatingRow
from daemon.store.ops.ratings import open_journals
from daemon.store.progress import Progress
from daemon.store.tables import ALL_KITS
from daemon.store.transaction import Transaction
from daemon.store.transfer.found import Found

_PLAYERS_AT_ONCE = 2000


async def add_newcomers(db: Transaction, rows: list[Found], at: float, progress: Progress) -> None:
    """Takes rows that are sorted by player."""
    [(season, rules)] = (await boards.rules_by_season(db, since=None)).items()
    players = [list(theirs) for _, theirs in groupby(rows, attrgetter("player"))]
    holds_more = await db.rows(tuple[int], "SELECT 1 FROM ratings LIMIT 1 OFFSET $1", len(rows))
    moves: list[boards.Move] = []
    async with nullcontext() if holds_more else db.indexing_last(RATINGS):
        for start in range(0, len(players), _PLAYERS_AT_ONCE):
            progress("Importing", start, len(players))
            some = players[start : start + _PLAYERS_AT_ONCE]
            ratings = [row for theirs in some for row in _ratings(theirs, season, rules, at)]
            moves += await boards.give_places(db, ratings, {season: rules})
            await db.insert(RATINGS, ratings)
            ids = [theirs[0].player for theirs in some]
            await open_journals(db, season, at, "import", "", "player IN each($5)", ids)
            db.announce(ids)
    await boards.recount(db, moves)


def _ratings(found: list[Found], season: int, rules: SeasonRules, at: float) -> list[RatingRow]:
    """Returns one player's rows: the global one, and then one for each kit."""
    overall = RatingRow(found[0].player, ALL_KITS, season)
    rows = [overall]
    for each in found:
        row = RatingRow(each.player, each.kit, season, entries=1)
        rows.append(row)
        if each.rating is not None:
            row.start, row.rating, row.seeded, row.active_at = each.start, each.rating, True, at
            if global_board.counts_in(rules, each.kit):
                global_board.move(overall, rules, row, None)
                overall.seeded, overall.active_at = True, at
        for count in COUNTS:
            if gain := getattr(each, count):
                setattr(row, count, gain)
                setattr(overall, count, getattr(overall, count) + gain)
    return rows
