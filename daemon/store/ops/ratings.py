"""The rating journal and its sums. Every change to a rating goes through a `RatingBook`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from daemon.core.model.records import COUNTS, Change, Entry, Standing
from daemon.core.model.storage import SaveRating
from daemon.store.ops import boards
from daemon.store.ops.paging import window
from daemon.store.reads import Cause, RatingPoint, ReadRatingHistory
from daemon.store.tables import ALL_KITS, JOURNAL, RATINGS, CountedRow, JournalRow, RatingRow
from daemon.store.transaction import Transaction

CURRENT_SEASON = "SELECT coalesce(max(number), 1) FROM seasons"


def each_count(sql: str, separator: str = ", ") -> str:
    """That piece of SQL once for each count, whose column takes the place of `{}`."""
    return separator.join(map(sql.format, COUNTS))


class Totals(CountedRow):
    """The sums of some rows of one player and kit."""

    player: str
    kit: str
    rating: float | None


class Posting(NamedTuple):
    """Where entries go in the journal, and why."""

    kit: str
    season: int
    start: float
    """The rating that they are added to, for a player who has none."""
    at: float
    cause: Cause
    source: str


class RatingBook:
    """Some players' ratings: read at once, changed in memory, and written at once."""

    def __init__(self, season: int, rows: Iterable[RatingRow]) -> None:
        self.season = season
        self.newcomers: list[str] = []
        """Those who got their first row of a season."""
        self._seasons: dict[tuple[str, str], dict[int, RatingRow]] = {}
        self._changed: dict[int, RatingRow] = {}
        self._journal: list[JournalRow] = []
        for row in rows:
            self._seasons.setdefault((row.player, row.kit), {})[row.season] = row

    @classmethod
    async def open(cls, db: Transaction, wanted: Iterable[tuple[str, str]]) -> Self:
        """For those pairs of a player and a kit."""
        keys = set(wanted)
        keys.update([(player, ALL_KITS) for player, _ in keys])
        rows = await db.rows(
            RatingRow,
            f"""SELECT {RATINGS.columns} FROM each($1: who TEXT, what TEXT) AS wanted
            CROSS JOIN ratings WHERE player = who AND kit = what""",
            list(keys),
        )
        return cls(await current_season(db), rows)

    def find(self, player: str, kit: str, season: int) -> RatingRow | None:
        return self._seasons.get((player, kit), {}).get(season)

    def rating(self, player: str, kit: str, season: int) -> float | None:
        row = self.find(player, kit, season)
        return row.rating if row else None

    def standing(self, player: str, kit: str) -> Standing:
        rating = None
        counts: dict[str, int] = {}
        for row in self._seasons.get((player, kit), {}).values():
            if row.season == self.season:
                rating = row.rating
            counts = {c: counts[c] + getattr(row, c) for c in COUNTS} if counts else row.counts()
        return Standing(rating, **counts)

    def post(self, posting: Posting, entry: Entry) -> tuple[float | None, float | None]:
        """Journals the entry. Returns the rating before and after it, unless it moves none."""
        kit, season, start, at, cause, source = posting
        player, delta = entry.player, entry.delta
        row, overall = self._edit(player, kit, season), self._edit(player, ALL_KITS, season)
        before = after = None
        if delta is not None:
            total = (overall.rating or 0.0) * overall.entries
            if row.rating is None:
                row.start = row.rating = start
                overall.entries += 1
                total += start
            before, after = row.rating, row.rating + delta
            row.rating = after
            overall.rating = after if overall.entries == 1 else (total + delta) / overall.entries
        row.entries += 1
        gains = entry.counts()
        for count, gain in gains.items():
            if gain:
                setattr(row, count, getattr(row, count) + gain)
                setattr(overall, count, getattr(overall, count) + gain)
        self._journal.append(
            JournalRow(player, kit, season, row.entries, at, cause, source, delta, after, **gains)
        )
        return before, after

    def _edit(self, player: str, kit: str, season: int) -> RatingRow:
        seasons = self._seasons.setdefault((player, kit), {})
        row = seasons.get(season)
        if row is None:
            row = seasons[season] = RatingRow(player, kit, season)
            if kit == ALL_KITS:
                self.newcomers.append(player)
        self._changed[id(row)] = row
        return row

    async def save(self, db: Transaction) -> None:
        moves: list[boards.Move] = []
        for row in self._changed.values():
            place = None if row.rating is None else boards.place_of(row.player, row.rating)
            if place != row.place:
                moves.append((row.season, row.kit, row.place, place))
                row.place = place
        await db.insert(JOURNAL, self._journal)
        await db.put(RATINGS, self._changed.values())
        await boards.recount(db, moves)
        db.announce([row.player for row in self._journal])


async def current_season(db: Transaction) -> int:
    [(season,)] = await db.rows(tuple[int], CURRENT_SEASON)
    return season


async def reversals(
    db: Transaction, players: Sequence[str], kit: str, season: int, match: str
) -> list[Entry]:
    """The entries that undo what stands of a match."""
    rows = await db.rows(
        Totals,
        f"""SELECT player, kit, -sum(delta), {each_count("-sum({})")}
        FROM journal WHERE player IN each($1) AND kit = $2 AND season = $3 AND source = $4
            AND cause IN ('match', 'reversal')
        GROUP BY player, kit ORDER BY player""",
        *(list(players), kit, season, match),
    )
    return [Entry(row.player, row.rating, **row.counts()) for row in rows]


async def save_rating(db: Transaction, op: SaveRating) -> Change:
    book = await RatingBook.open(db, [(op.player, op.kit)])
    before = after = book.rating(op.player, op.kit, book.season)
    repeated = await db.rows(
        tuple[int],
        "SELECT 1 FROM journal WHERE player = $1 AND kit = $2 AND cause = 'admin' AND source = $3",
        *(op.player, op.kit, op.key),
    )
    if not repeated:
        posting = Posting(op.kit, book.season, op.starting_rating, op.at, "admin", op.key)
        delta = op.rating - (op.starting_rating if before is None else before)
        before, after = book.post(posting, Entry(op.player, delta))
        await book.save(db)
    return Change(op.player, before, after, book.standing(op.player, op.kit))


async def read_rating_history(db: Transaction, op: ReadRatingHistory) -> tuple[RatingPoint, ...]:
    rows = await db.rows(
        tuple[float, float, float, Cause, str | None],
        """SELECT at, rating, delta, cause, CASE WHEN cause IN ('match', 'reversal') THEN source END
        FROM journal WHERE player = $1 AND kit = $2 AND season = $3 AND delta IS NOT NULL
        ORDER BY serial DESC LIMIT $4 OFFSET $5""",
        *(op.player, op.kit, op.season, *window(op)),
    )
    return tuple(RatingPoint(*row) for row in rows)
