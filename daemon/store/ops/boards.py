"""Stores ratings, and reads leaderboards at a cost that does not grow with the players.

A rating that is on its board has a `place`, which is its sort key. The table `tiers` counts the
players at each shown rating, so a position is a short sum, and a page starts from the tier that
holds its first row. Within a tier, a hash spreads players over `SPREAD` places. A crowded tier is
also counted by place, so that a page deep in a mass tie skips few rows.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Literal
from zlib import crc32

import msgspec

from daemon.core.model.records import Leaderboard, Placing, SeasonRules, shown
from daemon.core.model.storage import ReadLeaderboard, ReadStats, ReadStreak
from daemon.store.module import Erasure, Module, Stage, shared_read, singly
from daemon.store.ops.paging import window
from daemon.store.reads import ReadKits
from daemon.store.tables import ALL_KITS, CountedRow, OnErase, Row, Table
from daemon.store.transaction import Query, Transaction

SPREAD = 256
CURRENT_SEASON = "SELECT coalesce(max(number), 1) FROM seasons"
_CROWDED = "players > 1024 OR split"  # As the index tiers_crowded has it.
_ADD_PLAYERS = "DO UPDATE SET players = {0}.players + excluded.players"

Move = tuple[int, str, int | None, int | None]
"""A move is a season, a kit, and the places that a player left and took."""
Rules = Mapping[int, SeasonRules]
"""These are the rules of some seasons, by the season's number."""


class RatingRow(CountedRow):
    player: str
    kit: str
    season: int
    start: float | None = None
    rating: float | None = None
    place: int | None = None
    entries: int = 0
    rated_matches: int = 0
    seeded: bool = False
    active_at: float = 0.0
    hidden: bool = False

    def is_placed(self, rules: SeasonRules) -> bool:
        return self.seeded or self.rated_matches >= rules.placement_matches


class TierRow(Row):
    season: int
    kit: str
    shown: int
    players: int
    split: bool = False


class PlaceRow(Row):
    season: int
    kit: str
    place: int
    players: int


RATINGS = Table("ratings", RatingRow, 3, players={"player": OnErase.DELETE}, derived=["place"])
TIERS = Table("tiers", TierRow, 3, players={}, archived=False)
PLACES = Table("places", PlaceRow, 3, players={}, archived=False)


@lru_cache(maxsize=64)
def decode_rules(text: str | None) -> SeasonRules:
    return msgspec.json.decode(text, type=SeasonRules) if text else SeasonRules()


def rules_query(since: int | None) -> Query[tuple[int, str | None]]:
    """Reads the rules of the current season, and of every other from the season `since` on."""
    sql = f"SELECT number, rules FROM seasons WHERE number >= $1 OR number = ({CURRENT_SEASON})"
    return Query(tuple[int, str | None], sql, (since,))


def as_rules(rows: list[tuple[int, str | None]]) -> Rules:
    return {number: decode_rules(rules) for number, rules in rows} or {1: SeasonRules()}


async def rules_by_season(db: Transaction, since: int | None = 1) -> Rules:
    [rows] = await db.rows_of(rules_query(since))
    return as_rules(rows)


def place_of(player: str, rating: float) -> int:
    """Returns the sort key for a rating on a board. A lower one is better."""
    return -shown(rating) * SPREAD + crc32(player.encode()) % SPREAD


def earned_place(row: RatingRow, rules: SeasonRules) -> int | None:
    """Returns the row's place on its board, without asking whether its player is banned."""
    if row.rating is None or row.hidden or not row.is_placed(rules):
        return None
    return place_of(row.player, row.rating)


async def put_rows(db: Transaction, rows: Collection[RatingRow], rules: Rules) -> None:
    """Stores ratings, each in the place that it has earned."""
    moves = await give_places(db, rows, rules)
    await db.put(RATINGS, rows)
    await recount(db, moves)


async def give_places(db: Transaction, rows: Collection[RatingRow], rules: Rules) -> list[Move]:
    """Sets each row's place, and returns the moves for `recount`. A banned player gets none."""
    places = [earned_place(row, rules[row.season]) for row in rows]
    # A player who has a place is not banned, and that is nearly everyone.
    entering = {
        row.player
        for row, place in zip(rows, places, strict=True)
        if row.place is None and place is not None
    }
    sql = "SELECT player FROM players WHERE player IN each($1) AND banned"
    banned = {it for (it,) in await db.rows(tuple[str], sql, list(entering))} if entering else ()
    moves: list[Move] = []
    for row, place in zip(rows, places, strict=True):
        if place != row.place and row.player not in banned:
            moves.append((row.season, row.kit, row.place, place))
            row.place = place
    return moves


async def delist(db: Transaction, player: str) -> None:
    sql = "SELECT season, kit, place FROM ratings WHERE player = $1"
    places = await db.rows(tuple[int, str, int | None], sql, player)
    await db.execute("UPDATE ratings SET place = NULL WHERE player = $1", player)
    await recount(db, [(*place, None) for place in places])


async def relist(db: Transaction, player: str) -> None:
    # A rotation may have carried them into a season that has no rules or boards yet.
    sql = f"{RATINGS.select} WHERE player = $1 AND season + 0 <= ({CURRENT_SEASON})"
    await put_rows(db, await db.rows(RatingRow, sql, player), await rules_by_season(db))


async def recount(db: Transaction, moves: list[Move]) -> None:
    """Brings the counts up to date, once `ratings` has the moves."""
    tiers: defaultdict[tuple[int, str, int], int] = defaultdict(int)
    for season, kit, left, taken in moves:
        if left is not None:
            tiers[season, kit, -(left // SPREAD)] -= 1
        if taken is not None:
            tiers[season, kit, -(taken // SPREAD)] += 1
    if not tiers:
        return
    await db.execute(
        f"{TIERS.insert} ON CONFLICT (season, kit, shown) {_ADD_PLAYERS.format('tiers')}",
        [TierRow(*tier, gain) for tier, gain in tiers.items() if gain],
    )
    crowded = await db.rows(
        TierRow, f"{TIERS.select} WHERE season >= $1 AND ({_CROWDED})", min(tiers)[0]
    )
    if split := {(tier.season, tier.kit, tier.shown) for tier in crowded if tier.split}:
        await _recount_places(db, moves, split)
    for tier in crowded:
        if not tier.split:
            await _split(db, tier)


async def _recount_places(
    db: Transaction, moves: list[Move], split: set[tuple[int, str, int]]
) -> None:
    places: defaultdict[tuple[int, str, int], int] = defaultdict(int)
    for season, kit, left, taken in moves:
        for place, gain in (left, -1), (taken, 1):
            if place is not None and (season, kit, -(place // SPREAD)) in split:
                places[season, kit, place] += gain
    if places:
        await db.execute(
            f"{PLACES.insert} ON CONFLICT (season, kit, place) {_ADD_PLAYERS.format('places')}",
            [PlaceRow(*place, gain) for place, gain in places.items()],
        )


async def _split(db: Transaction, tier: TierRow) -> None:
    first = -tier.shown * SPREAD
    await db.execute(
        """INSERT INTO places SELECT season, kit, place, count(*) FROM ratings
        WHERE season = $1 AND kit = $2 AND place >= $3 AND place < $4
        GROUP BY season, kit, place""",
        *(tier.season, tier.kit, first, first + SPREAD),
    )
    tier.split = True
    await db.put(TIERS, [tier])


async def read_leaderboard(db: Transaction, op: ReadLeaderboard) -> Leaderboard:
    board = op.season, op.kit or ALL_KITS
    limit, offset = window(op)
    tiers = await db.rows(
        tuple[int, int],
        "SELECT shown, players FROM tiers WHERE season = $1 AND kit = $2 ORDER BY shown DESC",
        *board,
    )
    positions, total = {}, 0
    for rating, players in tiers:
        positions[rating] = total + 1
        total += players
    if offset >= total:
        return Leaderboard(total, ())
    rating, skip = _locate(tiers, offset)
    place = -rating * SPREAD
    if skip and (places := await _places(db, board, place)):
        place, skip = _locate(places, skip)
    rows = await db.rows(
        RatingRow,
        f"""{RATINGS.select} JOIN (
            SELECT player FROM ratings WHERE season = $1 AND kit = $2 AND place >= $3
            ORDER BY place, player LIMIT $4 OFFSET $5
        ) AS page USING (player) WHERE season = $1 AND kit = $2""",
        *(*board, place, limit, skip),
    )
    rows.sort(key=lambda row: (row.place, row.player))
    names = await names_of(db, (row.player for row in rows))
    return Leaderboard(
        total,
        tuple(
            _placing(row, names.get(row.player), positions[-((row.place or 0) // SPREAD)])
            for row in rows
        ),
    )


async def _places(db: Transaction, board: tuple[int, str], first: int) -> list[tuple[int, int]]:
    return await db.rows(
        tuple[int, int],
        """SELECT place, players FROM places
        WHERE season = $1 AND kit = $2 AND place >= $3 AND place < $4 ORDER BY place""",
        *(*board, first, first + SPREAD),
    )


def _locate(groups: list[tuple[int, int]], offset: int) -> tuple[int, int]:
    """Returns the group that holds the row at `offset`, and that row's offset within it."""
    for group, size in groups:
        if offset < size:
            return group, offset
        offset -= size
    return groups[-1][0], groups[-1][1] + offset


async def read_stats(db: Transaction, op: ReadStats) -> tuple[Placing, ...]:
    # The + 0 keeps the planner off the index of a whole season.
    theirs, asked = "WHERE player = $1 AND season + 0 = $2", (op.player, op.season)
    ahead = f"""SELECT kit, (
            SELECT coalesce(sum(players), 0) FROM tiers AS t WHERE t.season = r.season
                AND t.kit = r.kit AND shown > ((place & {SPREAD - 1}) - place) / {SPREAD}
        ) + 1 FROM ratings AS r {theirs} AND place + 0 IS NOT NULL"""
    rows, positions, known, seasons = await db.rows_of(
        Query(RatingRow, f"{RATINGS.select} {theirs} ORDER BY kit", asked),
        Query(tuple[str, int], ahead, asked),
        Query(tuple[str, bool], "SELECT name, banned FROM players WHERE player = $1", asked[:1]),
        rules_query(op.season),
    )
    name, banned = known[0] if known else ("", False)
    rules, position_in = as_rules(seasons), dict(positions)
    return tuple(
        _placing(row, name, position_in.get(row.kit), _why_unlisted(row, rules[row.season], banned))
        for row in rows
    )


Unlisted = Literal["placing", "inactive", "banned"] | None


def _why_unlisted(row: RatingRow, rules: SeasonRules, is_banned: bool) -> Unlisted:
    if row.place is not None or row.rating is None:
        return None
    if is_banned:
        return "banned"
    return "inactive" if rules.inactive_days and row.is_placed(rules) else "placing"


async def read_streak(db: Transaction, op: ReadStreak) -> int:
    [(wins,)] = await db.rows(
        tuple[int],
        """WITH results AS (
            SELECT max(at) AS at, sum(wins) AS wins, sum(losses + draws) AS others FROM journal
            WHERE player = $1 AND season + 0 = $2 AND cause IN ('match', 'reversal') GROUP BY source
        ) SELECT count(*) FROM results WHERE wins > 0
            AND at > (SELECT coalesce(max(at), 0) FROM results WHERE others > 0)""",
        *(op.player, op.season),
    )
    return wins


async def read_kits(db: Transaction, op: ReadKits) -> tuple[str, ...]:
    rows = await db.rows(
        tuple[str],
        "SELECT DISTINCT kit FROM tiers WHERE season = $1 AND players > 0 ORDER BY kit",
        op.season,
    )
    return tuple(kit for (kit,) in rows if kit != ALL_KITS)


async def names_of(db: Transaction, players: Iterable[str]) -> dict[str, str]:
    sql = "SELECT player, name FROM players WHERE player IN each($1)"
    return dict(await db.rows(tuple[str, str], sql, list(players)))


def _placing(
    row: RatingRow, name: str | None, position: int | None, unlisted: Unlisted = None
) -> Placing:
    name, kit = name or row.player, row.kit or None
    return Placing(
        row.player, name, kit, row.rating, position, row.rated_matches, unlisted, **row.counts()
    )


async def _erase(db: Transaction, erasure: Erasure) -> None:
    await delist(db, erasure.player)


MODULE = Module(
    tables=[RATINGS, TIERS, PLACES],
    handlers=[
        singly(ReadStats, Stage.READ, read_stats),
        singly(ReadStreak, Stage.READ, read_streak),
        shared_read(ReadLeaderboard, read_leaderboard),
        singly(ReadKits, Stage.READ, read_kits),
    ],
    erase=_erase,
)
