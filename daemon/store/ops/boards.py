"""Leaderboards whose cost does not grow with the number of players.

`tiers` counts the players at each shown rating, so a position is a short sum and a page starts
from the tier that holds its first row. Within a tier, players are spread over `SPREAD` places by
a hash. A crowded tier is also counted by place, so that a page deep in a mass tie skips few rows.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from zlib import crc32

from daemon.core.model.records import Leaderboard, Placing, shown
from daemon.core.model.storage import ReadLeaderboard, ReadStats, ReadStreak
from daemon.store.module import Module, Stage, shared_read, singly
from daemon.store.ops.paging import window
from daemon.store.reads import ReadKits
from daemon.store.tables import ALL_KITS, CountedRow, OnErase, Row, Table
from daemon.store.transaction import Transaction

SPREAD = 256
_CROWDED = "players > 1024 OR split"  # As the index tiers_crowded has it.
_ADD_PLAYERS = "DO UPDATE SET players = {0}.players + excluded.players"

Move = tuple[int, str, int | None, int | None]
"""A season, a kit, and the places that a player left and took."""


class RatingRow(CountedRow):
    player: str
    kit: str
    season: int
    start: float | None = None
    rating: float | None = None
    place: int | None = None
    entries: int = 0
    owed: int | None = None

    @property
    def is_placed(self) -> bool:
        return self.rating is not None and self.owed is not None and self.owed <= 0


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


def place_of(player: str, rating: float) -> int:
    """A board's sort key: lower is better."""
    return -shown(rating) * SPREAD + crc32(player.encode()) % SPREAD


async def put_rows(db: Transaction, rows: Collection[RatingRow]) -> None:
    """Stores ratings, each in its place: none before its placements, or for a banned player."""
    sql = "SELECT player FROM players WHERE player IN each($1) AND banned"
    # One who has a place is not banned, and that is nearly everyone.
    doubtful = list({row.player for row in rows if row.place is None and row.is_placed})
    banned = {player for (player,) in await db.rows(tuple[str], sql, doubtful)} if doubtful else ()
    moves: list[Move] = []
    for row in rows:
        is_listed = row.is_placed and row.player not in banned
        place = place_of(row.player, row.rating or 0.0) if is_listed else None
        if place != row.place:
            moves.append((row.season, row.kit, row.place, place))
            row.place = place
    await db.put(RATINGS, rows)
    await recount(db, moves)


async def delist(db: Transaction, player: str) -> None:
    sql = "SELECT season, kit, place FROM ratings WHERE player = $1"
    places = await db.rows(tuple[int, str, int | None], sql, player)
    await db.execute("UPDATE ratings SET place = NULL WHERE player = $1", player)
    await recount(db, [(*place, None) for place in places])


async def relist(db: Transaction, player: str) -> None:
    await put_rows(db, await db.rows(RatingRow, f"{RATINGS.select} WHERE player = $1", player))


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
        total, tuple(_placing(row, names, positions[-((row.place or 0) // SPREAD)]) for row in rows)
    )


async def _places(db: Transaction, board: tuple[int, str], first: int) -> list[tuple[int, int]]:
    return await db.rows(
        tuple[int, int],
        """SELECT place, players FROM places
        WHERE season = $1 AND kit = $2 AND place >= $3 AND place < $4 ORDER BY place""",
        *(*board, first, first + SPREAD),
    )


def _locate(groups: list[tuple[int, int]], offset: int) -> tuple[int, int]:
    """The group that holds the row at `offset`, and that row's offset within it."""
    for group, size in groups:
        if offset < size:
            return group, offset
        offset -= size
    return groups[-1][0], groups[-1][1] + offset


async def read_stats(db: Transaction, op: ReadStats) -> tuple[Placing, ...]:
    # The + 0 keeps the planner off the index of a whole season.
    theirs = "WHERE player = $1 AND season + 0 = $2 ORDER BY kit"
    rows = await db.rows(RatingRow, f"{RATINGS.select} {theirs}", op.player, op.season)
    ahead = await db.rows(
        tuple[str, int | None],
        """SELECT kit, (
            SELECT sum(players) FROM tiers
            WHERE season = $2 AND tiers.kit = mine.kit AND tiers.shown > mine.shown
        ) FROM each($1: kit TEXT, shown BIGINT) AS mine""",
        [(row.kit, -(row.place // SPREAD)) for row in rows if row.place is not None],
        op.season,
    )
    positions = {kit: (players or 0) + 1 for kit, players in ahead}
    names = await names_of(db, [op.player])
    return tuple(_placing(row, names, positions.get(row.kit)) for row in rows)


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


def _placing(row: RatingRow, names: dict[str, str], position: int | None) -> Placing:
    name = names.get(row.player) or row.player
    return Placing(row.player, name, row.kit or None, row.rating, position, **row.counts())


MODULE = Module(
    tables=[RATINGS, TIERS, PLACES],
    handlers=[
        singly(ReadStats, Stage.READ, read_stats),
        singly(ReadStreak, Stage.READ, read_streak),
        shared_read(ReadLeaderboard, read_leaderboard),
        singly(ReadKits, Stage.READ, read_kits),
    ],
)
