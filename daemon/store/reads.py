"""These are the reads that the dashboard and the commands make, beyond those of the core."""

from typing import Literal

from msgspec import Struct

from daemon.core.model.records import Identity, MatchRecord, Profile
from daemon.core.model.storage import Op

MAX_PAGE = 1000
"""One answer has at most this many rows, whatever `limit` says."""

MAX_RECENT = 10_000

Cause = Literal["match", "reversal", "admin", "import", "season", "reset"]


class RatingPoint(Struct, frozen=True):
    at: float
    rating: float
    """This is the rating after the change."""
    delta: float
    cause: Cause
    match: str | None


class AuditEntry(Struct, frozen=True):
    at: float
    actor: str
    action: str
    player: str | None
    detail: dict[str, str]
    name: str | None = None
    """This is that player's name today."""


class Suspects(Struct, frozen=True):
    """These two opponents' matches look traded. The winner is the one who won more of them."""

    winner: Identity
    loser: Identity
    signs: tuple[Literal["one-sided", "short", "ring"], ...]
    matches: int
    wins: int
    short: int
    median_seconds: float
    share_of_wins: float
    """This share, from 0 to 1, of all the winner's wins in that time was against the loser."""
    latest_matches: tuple[str, ...]
    """These are the ids of up to 20 of their matches, newest first."""


class ReadProfile(Op[Profile], frozen=True):
    """Reads a profile as `LoadProfile` does, but writes nothing."""

    player: str


class ReadRatingHistory(Op[tuple[RatingPoint, ...]], frozen=True):
    """Reads the changes to a player's rating in one kit and season, newest first."""

    player: str
    kit: str
    season: int
    offset: int
    limit: int


class ReadMatches(Op[tuple[MatchRecord, ...]], frozen=True):
    """Reads the finished, resolved and voided matches of every realm, newest first."""

    offset: int
    limit: int
    kit: str | None = None
    player: str | None = None
    server: str | None = None
    latest_only: bool = False
    """This gives up after many matches, as a search by server does, since no index has the kit."""


class ReadRecentMatches(Op[tuple[MatchRecord, ...]], frozen=True):
    """Reads one realm's open matches, and up to `MAX_RECENT` that it has closed since then."""

    realm: str
    since: float


class ReadAudit(Op[tuple[AuditEntry, ...]], frozen=True):
    """Reads the audit log, newest first. Each filter that is given narrows it."""

    offset: int
    limit: int
    player: str | None = None
    actor: str | None = None
    """This is any part of the actor, in any letter case."""
    action: str | None = None
    match: str | None = None


class SearchPlayers(Op[tuple[Identity, ...]], frozen=True):
    """Finds the players whose name or former name begins so, in the order of those names."""

    prefix: str
    offset: int
    limit: int


class ReadFormerNames(Op[tuple[str, ...]], frozen=True):
    """Reads the names that a player has given up, the latest first. They are stored case-folded."""

    player: str


class ReadKits(Op[tuple[str, ...]], frozen=True):
    """Lists the kits that have a leaderboard in that season."""

    season: int


class FindBoosting(Op[tuple[Suspects, ...]], frozen=True):
    """Finds suspects in the rated or staked matches played out since then, the worst first."""

    since: float
    min_matches: int
    offset: int
    limit: int


class Verify(Op[tuple[str, ...]], frozen=True):
    """Reads every row, and gives a sentence for each way in which the sums are wrong."""
