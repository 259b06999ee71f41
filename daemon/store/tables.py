"""The rows of each table. The migrations say what the columns mean."""

from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import fields

from daemon.core.model.records import Counts, MatchState
from daemon.store.dialects import Kind
from daemon.store.reads import Cause

R = TypeVar("R", bound="Row")

ALL_KITS = ""
"""In place of a kit: the global board, or the lock on every kit."""
VOUCHED = -1_000_000
"""`RatingRow.owed`, for a rating that needs no placement matches."""

_KINDS: dict[object, Kind] = {int: "BIGINT", float: "FLOAT", bool: "BOOLEAN"}


def kinds_of(shape: Any) -> list[Kind]:
    """The SQL type of each column of a tuple type or a `Row`."""
    hints = get_args(shape) or [field.type for field in fields(shape)]
    return [_KINDS.get((get_args(hint) or [hint])[0], "TEXT") for hint in hints]


class Table(Generic[R]):
    """A table and the statements for its whole rows. Its first `key_length` columns are its key."""

    def __init__(self, name: str, row: type[R], key_length: int) -> None:
        self.name = name
        self.row = row
        self.fields = row.__struct_fields__
        self.key = self.fields[:key_length]
        self.columns = ", ".join(self.fields)
        self.select = f"SELECT {self.columns} FROM {name}"
        typed = ", ".join(map(" ".join, zip(self.fields, kinds_of(row), strict=True)))
        # Without a WHERE, SQLite would take ON CONFLICT for part of a join.
        self.insert = (
            f"INSERT INTO {name} ({self.columns}) SELECT * FROM each($1: {typed}) AS t WHERE TRUE"
        )
        updates = ", ".join(f"{field} = excluded.{field}" for field in self.fields[key_length:])
        action = f"UPDATE SET {updates}" if updates else "NOTHING"
        self.upsert = f"{self.insert} ON CONFLICT ({', '.join(self.key)}) DO {action}"


class Row(Struct, array_like=True, gc=False):
    pass


class CountedRow(Counts, Row, array_like=True):
    """Its last columns are the counts."""


class SeasonRow(Row):
    number: int
    started_at: float
    ended_at: float | None = None
    rotation: str | None = None
    rules: str | None = None


class LockRow(Row):
    kit: str


class PlayerRow(Row):
    player: str
    name: str = ""
    folded_name: str = ""
    seen_at: float = 0.0
    coins: int = 0
    banned: bool = False
    snapshot: str = "[]"


class MeetingRow(Row):
    player: str
    opponent: str
    at: float


class NoticeRow(Row):
    id: str
    player: str
    at: float
    serial: int
    message: str
    detail: str


class CooldownRow(Row):
    player: str
    dodges: int
    ends_at: float
    forget_at: float


class DrainRow(Row):
    realm: str
    server: str


class MatchRow(Row):
    id: str
    realm: str
    kit: str
    state: MatchState
    closed_at: float | None
    record: str


class AppearanceRow(Row):
    player: str
    closed_at: float
    match_id: str
    state: MatchState
    delta: float | None
    coins: int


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


class SkillRow(Row):
    player: str
    skill: str


class BlockRow(Row):
    player: str
    other: str


class FormerNameRow(Row):
    folded: str
    player: str


class CommandRow(Row):
    id: str
    player: str
    line: str
    realm: str | None = None
    server: str | None = None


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


class LedgerRow(Row):
    source: str
    cause: str
    player: str
    amount: int
    at: float


class AuditRow(Row):
    serial: int
    id: str
    at: float
    actor: str
    action: str
    player: str | None
    detail: str
    actor_id: str | None = None


SEASONS = Table("seasons", SeasonRow, 1)
LOCKS = Table("locks", LockRow, 1)
PLAYERS = Table("players", PlayerRow, 1)
MEETINGS = Table("meetings", MeetingRow, 2)
NOTICES = Table("notices", NoticeRow, 1)
COOLDOWNS = Table("cooldowns", CooldownRow, 1)
DRAINS = Table("drains", DrainRow, 2)
MATCHES = Table("matches", MatchRow, 1)
APPEARANCES = Table("appearances", AppearanceRow, 3)
JOURNAL = Table("journal", JournalRow, 4)
RATINGS = Table("ratings", RatingRow, 3)
TIERS = Table("tiers", TierRow, 3)
PLACES = Table("places", PlaceRow, 3)
LEDGER = Table("ledger", LedgerRow, 3)
AUDIT = Table("audit", AuditRow, 1)
SKILLS = Table("skills", SkillRow, 1)
BLOCKS = Table("blocks", BlockRow, 2)
FORMER_NAMES = Table("former_names", FormerNameRow, 2)
COMMANDS = Table("commands", CommandRow, 1)

TABLES: tuple[Table[Any], ...] = (
    SEASONS,
    LOCKS,
    PLAYERS,
    MEETINGS,
    NOTICES,
    COOLDOWNS,
    DRAINS,
    MATCHES,
    APPEARANCES,
    JOURNAL,
    RATINGS,
    TIERS,
    PLACES,
    LEDGER,
    AUDIT,
    SKILLS,
    BLOCKS,
    FORMER_NAMES,
    COMMANDS,
)
"""All that a network is. `realms` is left out: it belongs to the running daemons."""
