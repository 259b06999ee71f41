"""What the season feature asks of the store."""

from msgspec import Struct

from daemon.core.model.records import Award, Prize, RealmRules, Season, Shared
from daemon.core.model.storage import Op, SaveAudit


class LockChange(Struct, frozen=True):
    is_made: bool
    """False if the lock was as asked already."""
    shared: Shared


class SaveLock(Op[LockChange], frozen=True):
    """Locks or unlocks a kit, or with None all kits. Unlocking all lifts every single lock too."""

    kit: str | None
    locked: bool
    audit: SaveAudit | None = None
    """This is stored only if a lock changes."""


class SaveRules(Op[Shared], frozen=True):
    """Stores one realm's rules, and merges all realms' into those that the season follows.

    It does nothing during a rotation, or if `rules.season` is not the current season. Large boards
    follow the change only in part, and `TendBoards` does the rest.
    """

    realm: str
    rules: RealmRules


class BeginRotation(Op[Shared], frozen=True):
    """Begins to end `season`, if it is the current one and no rotation is under way.

    `starts` and `prizes` are the asking realm's. The store adds those of other realms' kits.
    """

    season: int
    at: float
    keep: float
    starts: dict[str, float]
    prizes: tuple[Prize, ...] = ()
    ends: tuple[str, ...] = ()
    """The names of the scheduled ends that it carries out."""


class FinishRotation(Op[Shared], frozen=True):
    """Archives `season`, gives its prizes, opens the next with its ratings reset, and ends the
    rotation. With many ratings to keep it does only a share of them, and must be asked again.

    Does nothing unless that season is rotating, during a `Rework` nor, without `force`, while any
    realm has an open rated match. A rating becomes start + keep × (rating − start); with a keep
    of 0 nobody has one.
    """

    season: int
    at: float
    force: bool


class ReadSeasons(Op[tuple[Season, ...]], frozen=True):
    """Reads all seasons, newest first."""


class ReadAwards(Op[tuple[Award, ...]], frozen=True):
    """Reads who would get what if that season ended now, of these prizes and other realms'."""

    season: int
    prizes: tuple[Prize, ...]
