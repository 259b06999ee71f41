"""Stores the rating journal and its sums. Every change of rating goes through a `RatingBook`."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from daemon.core.features.season.rules import for_next_season
from daemon.core.model.records import COUNTS, Change, Entry, MatchRecord, Rotation, Standing
from daemon.core.model.storage import SaveRating
from daemon.store.module import Module, Stage, singly
from daemon.store.ops import boards, global_board
from daemon.store.ops.audit import save_audit
from daemon.store.ops.boards import RATINGS, RatingRow, as_rules, rules_query
from daemon.store.ops.erased import erased_among
from daemon.store.ops.paging import window
from daemon.store.reads import Cause, RatingPoint, ReadRatingHistory
from daemon.store.tables import ALL_KITS, CountedRow, OnErase, Table
from daemon.store.transaction import Parameter, Query, Transaction

_UNPLAYED = RatingRow("", "", 0)
_ROTATION = Query(tuple[str], "SELECT rotation FROM seasons WHERE rotation IS NOT NULL", ())

decode_rotation = msgspec.json.Decoder(Rotation).decode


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
    """Repeats that piece of SQL for each count, whose column takes the place of `{}`."""
    return ", ".join(map(sql.format, COUNTS))


class Totals(CountedRow):
    """These are the sums of some rows of one player and kit."""

    player: str
    kit: str
    rating: float | None


class Posting(NamedTuple):
    """A posting says where entries go in the journal, and why."""

    kit: str
    season: int
    start: float
    """A player who has no rating yet starts from this one."""
    at: float
    cause: Cause
    source: str


class RatingBook:
    """A book reads some players' ratings at once, changes them in memory, and writes at once."""

    def __init__(
        self,
        rows: list[RatingRow],
        seasons: list[tuple[int, str | None]],
        rotations: list[tuple[str]],
    ) -> None:
        """Takes the results of `queries`."""
        self._rules = dict(as_rules(seasons))
        self.season = season = max(self._rules)
        self._rotation = decode_rotation(rotations[0][0]) if rotations else None
        if self._rotation:
            self._rules[season + 1] = for_next_season(self._rules[season], season, ())
        self.newcomers: list[str] = []
        """These players got their first row of a season."""
        self._seasons: dict[tuple[str, str], dict[int, RatingRow]] = {}
        self._changed: dict[int, RatingRow] = {}
        self._journal: list[JournalRow] = []
        for row in rows:
            self._seasons.setdefault((row.player, row.kit), {})[row.season] = row

    @classmethod
    async def open(
        cls, db: Transaction, wanted: Iterable[tuple[str, str]], since: int | None = None
    ) -> Self:
        """Reads those pairs of a player and a kit. To post in past seasons, name the earliest."""
        return cls(*await db.rows_of(*cls.queries(wanted, since)))

    @staticmethod
    def queries(wanted: Iterable[tuple[str, str]], since: int | None) -> list[Query[Any]]:
        keys = set(wanted)
        keys.update([(player, ALL_KITS) for player, _ in keys])
        sql = f"""SELECT {RATINGS.columns} FROM each($1: who TEXT, what TEXT) AS wanted
            CROSS JOIN ratings WHERE player = who AND kit = what"""
        return [Query(RatingRow, sql, (list(keys),)), rules_query(since), _ROTATION]

    def has(self, player: str, kit: str) -> bool:
        """Returns whether the player has a row for the kit in any season."""
        return (player, kit) in self._seasons

    def find(self, player: str, kit: str, season: int) -> RatingRow | None:
        return self._seasons.get((player, kit), {}).get(season)

    def rating(self, player: str, kit: str, season: int) -> float | None:
        row = self.find(player, kit, season)
        return row.rating if row else None

    def standing(self, player: str, kit: str) -> Standing:
        return standing_of(self._seasons.get((player, kit), {}).values(), self.season)

    def post(self, posting: Posting, entry: Entry) -> tuple[float | None, float | None]:
        """Journals the entry. Returns the rating before and after it, unless it moves none."""
        player, delta = entry.player, entry.delta
        kit, season, start, at, cause, source = posting
        row, overall = self._edit(player, kit, season), self._edit(player, ALL_KITS, season)
        before = after = None
        if delta is not None:
            earlier = row.rating
            if earlier is None:
                row.start = start
            before = start if earlier is None else earlier
            row.rating = after = before + delta
            _note_activity(row, cause, at)
            if global_board.counts_in(rules := self._rules[season], kit):
                global_board.move(overall, rules, row, earlier)
                _note_activity(overall, cause, at)
        row.entries += 1
        line = JournalRow(player, kit, season, row.entries, at, cause, source, delta, after)
        for count in COUNTS:
            if gain := getattr(entry, count):
                setattr(line, count, gain)
                setattr(row, count, getattr(row, count) + gain)
                setattr(overall, count, getattr(overall, count) + gain)
        self._journal.append(line)
        if self._rotation and season == self.season and after is not None:
            self._carry_again(self._rotation, posting, player, after)
        return before, after

    def _carry_again(self, rotation: Rotation, change: Posting, player: str, rating: float) -> None:
        """A rotation takes the players in turn, and never returns to one whom it has passed."""
        start = rotation.starts.get(change.kit)
        if start is not None and player <= (rotation.carried or ""):
            posting = change._replace(season=self.season + 1, start=start, cause="season")
            carried = self.rating(player, posting.kit, posting.season)
            due = start + rotation.keep * (rating - start)
            self.post(posting, Entry(player, due - (start if carried is None else carried)))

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
        await boards.put_rows(db, self._changed.values(), self._rules)
        db.announce([row.player for row in self._journal])


async def open_journals(
    db: Transaction, season: int, at: float, cause: Cause, source: str, who: str, *values: Parameter
) -> None:
    """Writes the first line of the journal for ratings that were inserted without a book.

    `who` is a SQL condition that picks their players. Its `values` are numbered from `$5`.
    """
    counts = each_count("{}")
    await db.execute(
        f"""INSERT INTO journal
            (player, kit, season, serial, at, cause, source, delta, rating, {counts})
        SELECT player, kit, season, 1, $2, $3, $4, rating - start, rating, {counts}
        FROM ratings WHERE {who} AND season + 0 = $1 AND kit <> ''""",
        *(season, at, cause, source, *values),
    )


def standing_of(seasons: Iterable[RatingRow], current: int) -> Standing:
    """Sums up a player's rows in one kit."""
    now, counts = _UNPLAYED, dict[str, int]()
    for row in seasons:
        now = row if row.season == current else now
        counts = {c: counts[c] + getattr(row, c) for c in COUNTS} if counts else row.counts()
    return Standing(now.rating, now.rated_matches, now.seeded, **counts)


def _note_activity(row: RatingRow, cause: Cause, at: float) -> None:
    """Updates the columns that decide whether the row is on its board."""
    if cause == "reversal":
        row.rated_matches -= 1
    elif cause == "reset":
        row.rated_matches, row.seeded = 0, False
    elif cause != "season":
        row.rated_matches += cause == "match"
        row.seeded |= cause != "match"
        row.active_at, row.hidden = max(row.active_at, at), False


async def reversals(
    db: Transaction, players: Sequence[str], kit: str, season: int, match: str
) -> list[Entry]:
    """Returns the entries that undo all that a match has added to these players' journals."""
    rows = await db.rows(
        Totals,
        f"""SELECT player, kit, -sum(delta), {each_count("-sum({})")}
        FROM journal WHERE player IN each($1) AND kit = $2 AND season = $3 AND source = $4
            AND cause IN ('match', 'reversal')
        GROUP BY player, kit ORDER BY player""",
        *(list(players), kit, season, match),
    )
    return [Entry(row.player, row.rating, **row.counts()) for row in rows]


async def last_results(db: Transaction, match: MatchRecord) -> tuple[Entry, ...]:
    """Returns the entries that a voided match had before it was voided."""
    rows = await db.rows(
        JournalRow,
        f"""{JOURNAL.select} WHERE player IN each($1) AND kit = $2 AND season = $3 AND source = $4
            AND cause = 'match' ORDER BY player, serial""",
        *([each.player for each in match.participants], match.kit, match.season, match.id),
    )
    return tuple({it.player: Entry(it.player, it.delta, **it.counts()) for it in rows}.values())


async def save_rating(db: Transaction, op: SaveRating) -> Change:
    if await erased_among(db, [op.player]):
        return Change(op.player, None, None, Standing())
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
