"""The rating journal and its sums. Every change to a rating goes through a `RatingBook`."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import msgspec
from msgspec.structs import replace

from daemon.core.model.records import COUNTS, Change, Entry, SeasonRules, Standing
from daemon.core.model.storage import SaveRating
from daemon.store.module import Module, Stage, singly
from daemon.store.ops import boards
from daemon.store.ops.audit import save_audit
from daemon.store.ops.boards import RATINGS, RatingRow
from daemon.store.ops.paging import window
from daemon.store.reads import Cause, RatingPoint, ReadRatingHistory
from daemon.store.tables import ALL_KITS, VOUCHED, CountedRow, OnErase, Table
from daemon.store.transaction import Transaction

CURRENT_SEASON = "SELECT coalesce(max(number), 1) FROM seasons"
_PLAIN_RULES = SeasonRules()


class JournalRow(CountedRow):
    player: str
    kit: str
    season: int
    serial: int
    at: float
    cause: Cause
    source: str
    delta: float | None
    rating: float | None


JOURNAL = Table("journal", JournalRow, 4, players={"player": OnErase.DELETE})


def each_count(sql: str) -> str:
    """That piece of SQL once for each count, whose column takes the place of `{}`."""
    return ", ".join(map(sql.format, COUNTS))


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
    placement_matches: int = 1


class RatingBook:
    """Some players' ratings: read at once, changed in memory, and written at once."""

    def __init__(self, rules: dict[int, SeasonRules], rows: Iterable[RatingRow]) -> None:
        self.season = max(rules)
        self._rules = rules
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
        return cls(await rules_by_season(db), rows)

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
        kit, season, start, at, cause, source, _ = posting
        player, delta = entry.player, entry.delta
        row, overall = self._edit(player, kit, season), self._edit(player, ALL_KITS, season)
        before = after = None
        if delta is not None:
            earlier = row.rating
            if earlier is None:
                row.start = start
            before = start if earlier is None else earlier
            row.rating = after = before + delta
            _count_placement(row, posting)
            rules = self._rules.get(season, _PLAIN_RULES)
            if kit not in rules.unrated:
                _move_global(overall, rules.total_from, before, after, is_new=earlier is None)
                _count_placement(overall, posting)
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
        await db.insert(JOURNAL, self._journal)
        await boards.put_rows(db, self._changed.values())
        db.announce([row.player for row in self._journal])


def _count_placement(row: RatingRow, posting: Posting) -> None:
    if posting.cause in ("match", "reversal"):
        owed = posting.placement_matches if row.owed is None else row.owed
        row.owed = owed - 1 if posting.cause == "match" else owed + 1
    else:
        row.owed = VOUCHED


def _move_global(
    overall: RatingRow, total_from: float | None, before: float, after: float, is_new: bool
) -> None:
    """Follows one kit's rating, without reading the others. `entries` counts them."""
    if total_from is not None:
        overall.rating = (total_from if overall.rating is None else overall.rating) + after - before
    elif overall.entries + is_new == 1:
        overall.rating = after
    else:
        total = (overall.rating or 0.0) * overall.entries + after - (0.0 if is_new else before)
        overall.rating = total / (overall.entries + is_new)
    overall.entries += is_new


@lru_cache(maxsize=64)
def decode_rules(text: str | None) -> SeasonRules:
    return msgspec.json.decode(text, type=SeasonRules) if text else _PLAIN_RULES


async def rules_by_season(db: Transaction) -> dict[int, SeasonRules]:
    rows = await db.rows(tuple[int, str | None], "SELECT number, rules FROM seasons")
    return {number: decode_rules(rules) for number, rules in rows} or {1: _PLAIN_RULES}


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
        if op.audit:
            await save_audit(
                db, [replace(op.audit, detail=op.audit.detail | {"was": f"{before:g}"})]
            )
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


MODULE = Module(
    tables=[JOURNAL],
    handlers=[
        singly(SaveRating, Stage.SAVE, save_rating),
        singly(ReadRatingHistory, Stage.READ, read_rating_history),
    ],
)
