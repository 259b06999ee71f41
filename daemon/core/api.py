"""The core's contract with whatever drives it: the daemon, a replay, the lab or a test.

    core = Core(settings, stored, now, seed)     # daemon.core.engine

    core.receive(server, message, now)           # a bridge's message
    core.handle(input, now)                      # any other input, from this file
    for _ in core.tick(now): ...                 # once a second: deadlines, then pairing
    for _ in core.draw(now): ...                 # after it: action bars, teaser, open menus
    effects = core.take_effects()                # all that built up since the last call

`now` is in Unix seconds and never goes back. Ticks fall on whole seconds, and an input's `now`
is no later than the next tick's. `core.next_wake()` is the first time at which a tick can do
anything, or None if only an input can.

Both generators yield every few milliseconds of work, and effects may be taken at any yield.
Between the steps of a `tick` may come what servers say and do, with the tick's own `now`:
`receive`, `ServerConnected` and `ServerLost`. Between the steps of a `draw` may come anything,
even a whole tick, and a draw may be skipped or abandoned.

Messages may be sent at once. Whatever must be committed before it is announced is only said
when `Committed` brings the store's answer.
"""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from daemon.config import Settings
from daemon.core.model.events import Event
from daemon.core.model.storage import Answer, Request
from plugin_protocol.messages import FromDaemon

SCOPES = frozenset({"admin", "coins"})

# An admin's commands. A `player` is a name or a UUID.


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
)


AdminOutcome = Literal["done", "invalid", "unknown", "conflict", "unavailable"]


class AdminReply(Struct, frozen=True):
    id: int
    outcome: AdminOutcome
    message: str
    """Plain text, in the owner's language."""


# Inputs.


class ServerConnected(Struct, frozen=True):
    """After the handshake. An earlier connection by that name must have been reported lost."""

    server: str
    scopes: frozenset[str] = SCOPES


class ServerLost(Struct, frozen=True):
    server: str
    silent_for: float = 0.0
    """Seconds since it was last heard."""


class Committed(Struct, frozen=True):
    answers: list[Answer]


class Failed(Struct, frozen=True):
    """The store could not do this request though it is up, which is a bug. It stays undone."""

    request: int


class StoreHealth(Struct, frozen=True):
    """While the store is down, joins are refused and the core asks little more of it."""

    up: bool


class Refresh(Struct, frozen=True):
    """Someone else wrote to the store: reloads locks, the season and those players (None: all)."""

    players: frozenset[str] | None = frozenset()


class Reconfigure(Struct, frozen=True):
    settings: Settings


class ReloadDone(Struct, frozen=True):
    """Answers a player in `Effects.reloads`, after the `Reconfigure` if the files were good."""

    player: str
    problems: tuple[str, ...] = ()


class Admin(Struct, frozen=True):
    """Answered by one `AdminReply` with this id, once what it did is committed."""

    id: int
    actor: str
    command: AdminCommand


Input = (
    ServerConnected
    | ServerLost
    | Committed
    | Failed
    | StoreHealth
    | Refresh
    | Reconfigure
    | ReloadDone
    | Admin
)


@dataclass(slots=True)
class Effects:
    messages: dict[str, list[FromDaemon]] = field(default_factory=dict)
    """By server, in order."""
    requests: list[Request] = field(default_factory=list)
    """For the store, in order. Those taken together belong in one transaction."""
    events: list[Event] = field(default_factory=list)
    replies: list[AdminReply] = field(default_factory=list)
    reloads: list[str] = field(default_factory=list)
    """Players who asked, in game, for the files to be read again."""
