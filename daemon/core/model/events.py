"""What the core announces to its features, and to logs, metrics, webhooks and replays.

These events leave the core, so none holds an address or a live player. `signals` has the others.
"""

from msgspec import Struct

from daemon.core.model.records import Change, MatchRecord


class Event(Struct, frozen=True):
    at: float


class JoinRefused(Event, frozen=True):
    player: str
    name: str
    kit: str | None
    reason: str


class MatchFound(Event, frozen=True):
    match: MatchRecord
    server: str
    waits: tuple[float, ...]
    """How many seconds each participant waited in the queue, if it came from one."""
    gap: float
    """The difference between the best and the worst side's mean rating."""


class MatchStarted(Event, frozen=True):
    match: MatchRecord


class ClaimCancelled(Event, frozen=True):
    """A found match, or a resumed one, did not start."""

    match: MatchRecord
    reason: str
    leavers: tuple[str, ...] = ()
    """The UUIDs of the players who caused it."""
    dodged: bool = False
    """Whether the leavers did so by choice."""


class MatchSuspended(Event, frozen=True):
    """A match became unfinished."""

    match: MatchRecord


class MatchClosed(Event, frozen=True):
    """A match was finished, resolved or voided, and that is committed."""

    match: MatchRecord
    changes: tuple[Change, ...]
    is_correction: bool = False
    """Whether it had been closed before, as by a void or a late result."""


class CoinsChanged(Event, frozen=True):
    player: str
    balance: int


class LockChanged(Event, frozen=True):
    kit: str | None
    locked: bool


class RotationBegan(Event, frozen=True):
    season: int


class SeasonBegan(Event, frozen=True):
    season: int


class AdminActed(Event, frozen=True):
    actor: str
    action: str
    detail: dict[str, str]


class Alert(Event, frozen=True):
    """Something that the owner should fix. `message` says how."""

    code: str
    message: str
