"""Events that stay inside the core, since they hold live players. `events` has the public ones."""

from msgspec import Struct

from daemon.core.model.memo import Memo
from daemon.core.model.player import Player

# The network.


class Reconfigured(Struct):
    """The owner's files were reloaded, and the new settings are in force."""


class StoreRefreshed(Struct):
    """Another realm or a command wrote to the store, so copies of shared data may be stale."""

    players: frozenset[str] | None
    """The players whose stored data changed. None means everyone."""


class LocksChanged(Struct):
    """A lock or a rotation began or ended, so queues may have closed."""


class ReloadDone(Struct, frozen=True):
    """Answers someone in `Effects.reloads`, after the `Reconfigure` if the files were good."""

    player: str
    problems: tuple[str, ...] = ()
    restart_needed: tuple[str, ...] = ()
    """The changed keys that only a restart puts in force."""


class StoreRecovered(Struct):
    """The store is up again after an outage."""


class WallClockChanged(Struct):
    """The machine's clock was corrected, so dates on the calendar fall at other times."""


class ServerReported(Struct):
    """A connected server said what it hosts and whether it has a lobby."""

    server: str
    lobby_changed: bool
    """Whether it has gained or lost its lobby spawn."""


class ServerDisconnected(Struct):
    """A server's link is lost. A `PlayerGone` for each of its players came first."""

    server: str
    last_heard: float


# Players.


class PlayerLoggedIn(Struct):
    """A player has a new row in the player table. A `PlayerArrived` follows."""

    player: Player


class PlayerArrived(Struct):
    """A server reported a player: at a login, in a resync, or after a change of server."""

    player: Player
    is_login: bool
    memo: Memo | None
    """The queues and the party that this server was keeping for them."""


class PlayerChanged(Struct):
    """Something changed that pairing or the rules of a queue depend on.

    That is the player's server, state, level or permissions.
    """

    player: Player


class ProfileLoaded(Struct):
    """The player's profile was read from the store, whether or not it had changed."""

    player: Player


class ProfileChanged(Struct):
    """The player's ratings, skill, coins, ban, blocks or recent opponents changed."""

    player: Player


class PingChanged(Struct):
    """The player's ping changed. This is frequent, so it is kept apart from `PlayerChanged`."""

    player: Player


class PlayerBusy(Struct):
    """Their server says that they have begun to fight, to spectate, or to edit a kit."""

    player: Player


class PlayerInTransit(Struct):
    """They left their server, and may be on the way to another. They keep what they had."""

    player: Player


class PlayerLoggingOut(Struct):
    """They are about to be removed, and still have their party. `PlayerGone` follows."""

    player: Player


class PlayerGone(Struct):
    """They are no longer in the player table."""

    player: Player
    logged_out: bool
    """False if their server's link was lost, so that they may well come back."""


class PlayerBlocked(Struct):
    """One player has blocked another. Both are given by UUID."""

    player: str
    other: str


class PlayerErased(Struct):
    """The store has forgotten this UUID, and so must every feature."""

    player: str
