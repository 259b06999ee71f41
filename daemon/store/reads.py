"""Reads for the dashboard and the commands, beyond those that the core makes."""

from typing import Literal

from msgspec import Struct

from daemon.core.model.records import Identity, MatchRecord, Profile
from daemon.core.model.storage import Op

MAX_PAGE = 1000
"""Rows in one answer, whatever `limit` says."""

MAX_RECENT = 10_000

Cause = Literal["match", "reversal", "admin", "import", "season"]


class RatingPoint(Struct, frozen=True):
    at: float
    rating: float
    """After the change."""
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
    """That player's, today."""


class Suspects(Struct, frozen=True):
    """Two opponents whose matches look traded. The winner is the one who won more of them."""

    winner: Identity
    loser: Identity
    signs: tuple[Literal["one-sided", "short"], ...]
    matches: int
    wins: int
    short: int
    median_seconds: float
    share_of_wins: float
    """How many of all the winner's wins in that time were against the loser, from 0 to 1."""
    latest_matches: tuple[str, ...]
    """The ids of up to 20, newest first."""


class ReadProfile(Op[Profile], frozen=True):
    """As `LoadProfile`, but it writes nothing."""

    player: str


class ReadRatingHistory(Op[tuple[RatingPoint, ...]], frozen=True):
    """Newest first."""

    player: str
    kit: str
    season: int
    offset: int
    limit: int


class ReadMatches(Op[tuple[MatchRecord, ...]], frozen=True):
    """Finished, resolved and voided matches of every realm, newest first."""

    offset: int
    limit: int
    kit: str | None = None


class ReadRecentMatches(Op[tuple[MatchRecord, ...]], frozen=True):
    """One realm's open matches, and up to `MAX_RECENT` that it has closed since then."""

    realm: str
    since: float


class ReadAudit(Op[tuple[AuditEntry, ...]], frozen=True):
    """Newest first."""

    offset: int
    limit: int
    player: str | None = None


class SearchPlayers(Op[tuple[Identity, ...]], frozen=True):
    """Finds the players whose name or former name begins so, in the order of those names."""

    prefix: str
    offset: int
    limit: int


class ReadKits(Op[tuple[str, ...]], frozen=True):
    """The kits that have a leaderboard in that season."""

    season: int


class FindBoosting(Op[tuple[Suspects, ...]], frozen=True):
    """Among rated or staked matches played out since then. The worst come first."""

    since: float
    min_matches: int
    offset: int
    limit: int


class Verify(Op[tuple[str, ...]], frozen=True):
    """A sentence for each way in which the books do not add up. It reads every row."""
