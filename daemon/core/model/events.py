"""What the core reports to logs, metrics, webhooks and replays. None of it has an address."""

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
    """Seconds, for each participant."""
    gap: float
    """Between the best and the worst side's mean rating."""


class MatchStarted(Event, frozen=True):
    match: MatchRecord


class ClaimCancelled(Event, frozen=True):
    """A found match, or a resumed one, did not start."""

    match: MatchRecord
    reason: str


class MatchSuspended(Event, frozen=True):
    """A match became unfinished."""

    match: MatchRecord


class MatchClosed(Event, frozen=True):
    """A match was finished, resolved or voided, and that is committed."""

    match: MatchRecord
    changes: tuple[Change, ...]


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
