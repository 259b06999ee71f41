"""An admin's commands, and the reply to one. A `player` is a name or a UUID."""

from typing import Literal

from msgspec import Struct


class Lock(Struct, frozen=True):
    kit: str | None = None


class Unlock(Struct, frozen=True):
    kit: str | None = None


class RotateSeason(Struct, frozen=True):
    keep: float | None = None
    """None takes `season.keep`."""
    season: int | None = None
    """The season to end. Naming it makes the command safe to repeat."""


class Drain(Struct, frozen=True):
    """No new matches go to that server until it comes back with none, or is undrained."""

    server: str
    draining: bool = True


class SetRating(Struct, frozen=True):
    player: str
    kit: str
    rating: float


class VoidMatch(Struct, frozen=True):
    match: str


class ResolveMatch(Struct, frozen=True):
    match: str


class Release(Struct, frozen=True):
    """Frees a stuck player from their queues, cooldown and match."""

    player: str


class Ban(Struct, frozen=True):
    """From rated and staked kits."""

    player: str
    banned: bool = True


class Erase(Struct, frozen=True):
    player: str


class AdjustCoins(Struct, frozen=True):
    """Deposits, or withdraws a negative amount. The same `key` again moves nothing more."""

    player: str
    amount: int
    key: str


class StartMatch(Struct, frozen=True):
    """An unrated match among players who are online and free."""

    kit: str
    sides: tuple[tuple[str, ...], ...]


AdminCommand = (
    Lock
    | Unlock
    | RotateSeason
    | Drain
    | SetRating
    | VoidMatch
    | ResolveMatch
    | Release
    | Ban
    | Erase
    | AdjustCoins
    | StartMatch
)


AdminOutcome = Literal["done", "invalid", "unknown", "conflict", "unavailable"]


class AdminReply(Struct, frozen=True):
    id: int
    outcome: AdminOutcome
    message: str
    """Plain text, in the owner's language."""
