"""These are the requests that the core makes of the store. An `Op[A]` is answered with an `A`.

A request is committed whole or not at all. The store applies a batch of them in one transaction,
and the core hears the answers after the commit. The store runs a batch in stages, writes first,
and returns the answers in the order in which it ran them. So an answer is never older than the
one before it. A batch whose commit was in doubt is applied again: every write must then
change nothing more, and answer as it did the first time.
"""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from daemon.core.model.records import (
    Change,
    Cooldown,
    Entry,
    Identity,
    Leaderboard,
    MatchRecord,
    Notice,
    PastMatch,
    Placing,
    Profile,
    Shared,
)

A = TypeVar("A")

MAX_NOTICES = 20
"""One player has at most this many kept messages, and the oldest go first."""
MAX_OPPONENTS = 256
"""A profile holds at most this many recent opponents, the latest ones."""


class Op(Struct, Generic[A], frozen=True):
    pass


class Request(Struct, frozen=True):
    id: int
    op: Op[Any]
    also: tuple[Op[None], ...] = ()
    """These writes commit together with `op`, and have no answer of their own."""


class Answer(Struct, frozen=True):
    id: int
    value: Any


class SaveAudit(Op[None], frozen=True):
    """Logs an admin's action. UUIDs go only in `player` and `actor_id`, where erase finds them."""

    key: str
    at: float
    actor: str
    action: str
    player: str | None
    detail: dict[str, str]
    actor_id: str | None = None


# Matches.


class Reservation(Struct, frozen=True):
    short: tuple[str, ...]
    """These players lack the stake. If there are any, nothing was stored."""
    balances: dict[str, int]


class ReserveStakes(Op[Reservation], frozen=True):
    """Stores a claimed match and moves every stake into its pot, or does neither."""

    match: MatchRecord


class SaveMatch(Op[None], frozen=True):
    """Stores an open match. One that the store has as closed stays as it is."""

    match: MatchRecord


class NoteOpponents(Op[None], frozen=True):
    """Notes that each pair met until `at`, in a match that did not finish, for both profiles.

    A meeting may be forgotten once it is older than `forget_before`.
    """

    pairs: tuple[tuple[str, str], ...]
    at: float
    forget_before: float


class Settlement(Struct, frozen=True):
    changes: tuple[Change, ...]
    """There is one for each player whose journal changed, even if a result was replaced."""
    balances: dict[str, int]
    """A staked match gives each participant's new balance."""
    skills: dict[str, str] = {}
    """This has each skill that changed, in the form of `Profile.skill`."""


class Settle(Op[Settlement], frozen=True):
    """Closes a match: stores it, journals the entries in its season, and pays out its pot.

    A closed match changes only from resolved to finished, or from either to voided. Then its
    earlier entries and payouts are reversed first, even into debt. Any other `Settle` of a closed
    match changes nothing. A rating starts from the terms' starting rating.
    """

    match: MatchRecord
    entries: tuple[Entry, ...]
    payouts: dict[str, int]
    """The payouts add up to the pot. Stakes are returned this way too."""
    is_restored: bool = False
    """Lets a voided match count again, with the entries that it had. Only an undone refund does."""


# Players.


class SaveRating(Op[Change], frozen=True):
    """Journals the difference that makes the current season's rating `rating`.

    For a player who was erased and has not logged in since, it stores nothing and `after` is None.
    """

    key: str
    player: str
    kit: str
    rating: float
    starting_rating: float
    at: float
    audit: SaveAudit | None = None
    """This is logged with the rating that was replaced."""


class SaveCooldown(Op[None], frozen=True):
    player: str
    cooldown: Cooldown | None
    at: float


class SaveNotice(Op[None], frozen=True):
    notice: Notice


class DeleteNotices(Op[None], frozen=True):
    ids: tuple[str, ...]


class ErasePlayer(Op[bool], frozen=True):
    """Removes a player's UUID and names everywhere. Others' histories and the coins still add up.

    Answers False, and erases nothing, while they are in an open match of any realm.
    """

    player: str
    at: float
    audit: SaveAudit | None = None
    """This is logged only if the player is erased."""


class TendBoards(Op[float | None], frozen=True):
    """Does a share of a `Rework` or, once there is none, takes inactive players off the boards.

    It answers with the time at which to ask again: `at` while more remains, and None for never.
    """

    at: float


# Servers.


class SaveDrain(Op[None], frozen=True):
    server: str
    draining: bool


# Reads.


class LoadShared(Op[Shared], frozen=True):
    pass


class LoadProfile(Op[Profile], frozen=True):
    """Loads a player's profile as they log in, and notes their current name."""

    player: str
    name: str
    at: float
    rated_since: float | None = None
    """`Profile.rated_at` lists their rated matches from this time on."""
    met_since: float | None = None
    """`Profile.opponents` has those whom they have met in a finished match from this time on."""


class LoadMatch(Op[MatchRecord | None], frozen=True):
    match: str


class FindPlayer(Op[tuple[Identity, ...]], frozen=True):
    """Finds the players who fit best, by `names.best_holders`. There may be several."""

    query: str


class ReadStats(Op[tuple[Placing, ...]], frozen=True):
    """Reads a player's global row in a season, if any, and then each kit that they played."""

    player: str
    season: int


class ReadStreak(Op[int], frozen=True):
    """Counts a player's wins since their last loss or draw in that season."""

    player: str
    season: int


class ReadLeaderboard(Op[Leaderboard], frozen=True):
    season: int
    kit: str | None
    offset: int
    limit: int


class ReadHistory(Op[tuple[PastMatch, ...]], frozen=True):
    """Reads a player's finished, resolved and voided matches, newest first."""

    player: str
    offset: int
    limit: int
