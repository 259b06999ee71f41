"""What the staff's actions ask of the store."""

from typing import Literal

from msgspec import Struct

from daemon.core.model.admin import Effect, Role
from daemon.core.model.records import BanRecord, Identity, MatchRecord, Notice
from daemon.core.model.storage import Op, SaveAudit, Settle, Settlement

MAX_STAFF = 200
MAX_REFUNDED = 5000
"""One refund takes back at most this many wins."""

# Tokens.


class Member(Struct, frozen=True):
    """Someone who holds a named token."""

    name: str
    role: Role
    added_at: float


class SaveMember(Op[Literal["added", "exists", "full"]], frozen=True):
    member: Member
    digest: str
    audit: SaveAudit | None = None
    """It is stored if they are added."""


class DeleteMember(Op[bool], frozen=True):
    name: str
    audit: SaveAudit | None = None
    """It is stored if there was such a member."""


class ReadMembers(Op[tuple[Member, ...]], frozen=True):
    """Reads all members by name or, with `digest`, the one whose token has that hash."""

    digest: str | None = None


# Bans.


class SaveBan(Op[None], frozen=True):
    """Stores a ban, in place of any that the player has."""

    ban: BanRecord


class LiftBan(Op[bool], frozen=True):
    player: str
    audit: SaveAudit | None = None
    """It is stored if they were banned."""


class EndedBans(Struct, frozen=True):
    freed: tuple[Identity, ...]
    next_end: float | None


class EndBans(Op[EndedBans], frozen=True):
    """Lifts some of the bans whose time is up. If more are due, `next_end` has passed."""

    at: float


class ListedBan(BanRecord, frozen=True):
    """`ends_at` is null for a ban with no end. The `name` of an erased player is `?`."""

    name: str = ""


class ReadBans(Op[tuple[ListedBan, ...]], frozen=True):
    """Reads all bans, newest first, or one player's."""

    offset: int
    limit: int
    player: str | None = None


# Voids, refunds and resets.


class ChangePlan(Struct, frozen=True):
    """What an action would do to the books as they are now."""

    matches: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    past_seasons: tuple[int, ...] = ()
    """The ended seasons that its matches belong to."""
    held: tuple[str, ...] = ()
    """The wins that a teammate's refund keeps void. They are not among `matches`."""

    @property
    def has_wins(self) -> bool:
        return bool(self.matches or self.held)


class Share(Struct, frozen=True):
    """What one closed match gave one of its players."""

    player: str
    match: str
    kit: str
    season: int
    claimed_at: float
    delta: float | None
    coins: int


class StoredResult(Struct, frozen=True):
    match: MatchRecord
    shares: tuple[Share, ...]
    void: ChangePlan
    """What voiding it would do."""


class ReadResult(Op[StoredResult | None], frozen=True):
    match: str


class PlanRefund(Op[ChangePlan | None], frozen=True):
    """Plans to void a player's wins since that time. It is None if there are too many."""

    player: str
    since: float


RefundState = Literal["refunding", "refunded", "undoing", "undone"]


class UndoPlan(Struct, frozen=True):
    refund: str
    state: RefundState
    plan: ChangePlan


class PlanUndo(Op[UndoPlan | None], frozen=True):
    """Plans to undo the latest refund of a player's wins that is not undone yet."""

    player: str


class BeginRefund(Op[bool], frozen=True):
    """Notes which matches are to be voided. `AdvanceRefund` then does the work."""

    refund: str
    player: str
    matches: tuple[str, ...]
    audit: SaveAudit
    held: tuple[str, ...] = ()
    """These are void already, and stay so even if the teammate's refund is undone."""


class BeginUndo(Op[bool], frozen=True):
    """Answers False, and stores nothing, unless that refund is complete and stands."""

    refund: str
    audit: SaveAudit


class RefundTotals(Struct, frozen=True):
    who: Identity
    actor: str
    matches: int
    victims: int
    is_undone: bool


class RefundStep(Struct, frozen=True):
    closed: tuple[tuple[MatchRecord, Settlement], ...] = ()
    """The matches that this step voided or restored."""
    told: tuple[str, ...] = ()
    """The players for whom it left messages."""
    totals: RefundTotals | None = None
    """These are given once the refund is complete."""
    is_last: bool = False
    """Whether it was this step that completed it, and not an earlier one."""


class AdvanceRefund(Op[RefundStep], frozen=True):
    """Does the next small part of a refund or of its undoing. Any realm may ask, at any time."""

    refund: str
    at: float
    kit_names: dict[str, str]


class CorrectRefunded(Op[RefundStep | None], frozen=True):
    """Takes the real result of a resolved match that a refund has voided. It ignores any other.

    If the refunded player won, the match stays void, and an undo restores that result. If not, the
    match leaves the refund and counts, and the notices are stored. The answer is None if an undo
    has just restored the match, so that the result must be brought again.
    """

    result: Settle
    notices: tuple[Notice, ...]


class CheckLateResult(Op[None], frozen=True):
    """Goes with a result that corrects a match, or whose winner may be banned.

    If its winner has been banned meanwhile, this begins a refund of that win. If a refund has just
    voided the match, the whole request fails, so that the result comes again as `CorrectRefunded`.
    """

    match: str
    at: float


class FindOpenRefunds(Op[tuple[str, ...]], frozen=True):
    """Reads the ids of the refunds that `AdvanceRefund` has not completed."""


class PlanReset(Op[ChangePlan | None], frozen=True):
    """The answer is None while they are in an open match of any realm."""

    player: str


class SaveReset(Op[bool], frozen=True):
    """Puts a player's ratings of this season back to their start, and gives them a new skill.

    It answers False, and stores nothing, while they are in an open match of any realm.
    """

    key: str
    player: str
    at: float
    audits: tuple[SaveAudit, ...] = ()
