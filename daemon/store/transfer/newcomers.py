"""Stores the imported ratings of players who have none here, which is most of a large import.

The result is what a `RatingBook` would store. With nothing to add to, each rating is stored as it
stands, the database copies the journal from it, and the boards are built once at the end.
"""

from contextlib import AsyncExitStack
from itertools import groupby, islice
from operator import attrgetter

from daemon.core.model.records import COUNTS, SeasonRules
from daemon.store.ops import boards, global_board
from daemon.store.ops.boards import RATINGS, RatingRow
from daemon.store.ops.players import PLAYERS, introduce
from daemon.store.ops.ratings import open_journals
from daemon.store.progress import Progress
from daemon.store.tables import ALL_KITS
from daemon.store.transaction import Transaction
from daemon.store.transfer.found import Found

_PLAYERS_AT_ONCE = 500
"""The rows of so few stay in the processor's cache from the first step to the last."""


async def add_newcomers(db: Transaction, rows: list[Found], at: float, progress: Progress) -> None:
    """Takes rows that are sorted by player."""
    [(season, rules)] = (await boards.rules_by_season(db, since=None)).items()
    players = (list(theirs) for _, theirs in groupby(rows, attrgetter("player")))
    banned = {it for (it,) in await db.rows(tuple[str], "SELECT player FROM players WHERE banned")}
    moves: list[boards.Move] = []
    async with AsyncExitStack() as filled:
        for table in RATINGS, PLAYERS:
            holds_more = f"SELECT 1 FROM {table.name} LIMIT 1 OFFSET $1"
            if not await db.rows(tuple[int], holds_more, len(rows)):
                await filled.enter_async_context(db.filling(table))
        done = 0
        while some := list(islice(players, _PLAYERS_AT_ONCE)):
            progress("Importing", done, len(rows))
            ratings = [row for theirs in some for row in _ratings(theirs, season, rules, at)]
            for row in ratings:
                if row.player not in banned:
                    row.place = boards.earned_place(row, rules)
                    moves.append((season, row.kit, None, row.place))
            await db.insert(RATINGS, ratings)
            ids = [theirs[0].player for theirs in some]
            await open_journals(db, season, at, "import", "", "player IN each($5)", ids)
            await introduce(db, {it.player: it.name for theirs in some for it in theirs if it.name})
            db.announce(ids)
            done += sum(map(len, some))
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
