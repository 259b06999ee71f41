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

`tick` may be given the `most` matches to find, so that an overloaded daemon finishes what it has
begun while the rest keep waiting.

Both generators yield every few milliseconds of work, and effects may be taken at any yield.
Between the steps of a `tick` may come what servers say and do, with the tick's own `now`:
`receive`, `ServerConnected` and `ServerLost`. Between the steps of a `draw` may come anything,
even a whole tick, and a draw may be skipped or abandoned.

Messages may be sent at once. Whatever must be committed before it is announced is only said
when `Committed` brings the store's answer. After an exception, the core's state is unknown: drop
it, and build another from the store.
"""

from msgspec import Struct  # noqa: I001

from daemon.config import Settings
from daemon.config.models import SCOPES
from daemon.core.features.challenge.actions import StartMatch as StartMatch
from daemon.core.features.coins.actions import Deposit as Deposit, Withdraw as Withdraw
from daemon.core.features.season.actions import (
    Lock as Lock,
    RotateSeason as RotateSeason,
    Unlock as Unlock,
)
from daemon.core.features.staff.actions import (
    Ban as Ban,
    Drain as Drain,
    Erase as Erase,
    Refund as Refund,
    Release as Release,
    Reset as Reset,
    UndoRefund as UndoRefund,
    ResolveMatch as ResolveMatch,
    SetRating as SetRating,
    Unban as Unban,
    Undrain as Undrain,
    VoidMatch as VoidMatch,
)
from daemon.core.model.admin import AdminCommand as AdminCommand, AdminReply as AdminReply
from daemon.core.model.signals import ReloadDone as ReloadDone
from daemon.core.model.storage import Answer
from daemon.core.state.outbox import Effects as Effects

SLICE_SECONDS = 0.002
"""A daemon drives the core this long before it lets its event loop run again.

Each of SQLite's statements waits for two turns of the loop, so longer slices slow every commit."""


class ServerConnected(Struct, frozen=True):
    """A game server has completed its handshake, and replaces any earlier one of that name."""

    server: str
    scopes: frozenset[str] = frozenset(SCOPES)


class ServerLost(Struct, frozen=True):
    server: str
    silent_for: float = 0.0
    """Seconds since it was last heard."""


class ServerRefused(Struct, frozen=True):
    """A connection under this server's name was refused for a wrong secret."""

    server: str


class Committed(Struct, frozen=True):
    answers: list[Answer]


class Failed(Struct, frozen=True):
    """The store is up, but could not do this request. None of it was stored."""

    request: int


class StoreHealth(Struct, frozen=True):
    """While the store is down, joins are refused and the core asks little more of it."""

    up: bool


class Refresh(Struct, frozen=True):
    """Someone else wrote to the store: reloads locks, the season and those players (None: all)."""

    players: frozenset[str] | None = frozenset()


class ClockCorrected(Struct, frozen=True):
    """The machine's clock is now this many seconds ahead of `now`, which never jumps."""

    ahead: float


class Reconfigure(Struct, frozen=True):
    settings: Settings


class Admin(Struct, frozen=True):
    """Answered by one `AdminReply` with this id, once what it did is committed."""

    id: int
    actor: str
    command: AdminCommand


class CoreFault(Struct, frozen=True):
    """Earlier cores kept failing on an input. The owner is warned of that `until` then."""

    message: str
    until: float
    server: str | None = None
    match: str | None = None
    """The match whose result is being skipped, so that its players can be freed."""


Input = (
    ServerConnected
    | ServerLost
    | ServerRefused
    | Committed
    | Failed
    | StoreHealth
    | Refresh
    | ClockCorrected
    | Reconfigure
    | ReloadDone
    | Admin
    | CoreFault
)
