"""The records of rewards, and what the rewards feature asks of the store.

A reward is one thing that one player has won: coins, a message or a console command. Its id is
worked out from what it is for, so granting it again, even after a restore, gives the same reward.
"""

from typing import Literal

from msgspec import Struct

from daemon.core.model.storage import Op, SaveAudit

RewardKind = Literal["coins", "message", "command"]
RewardState = Literal["owed", "held", "paid", "cancelled"]
"""A reward that would be owed is `held` for as long as its winner is banned."""

OFFLINE_PAGE = 20
"""Offline winners are paid this many at a time, so that no server's console is flooded."""


class Grant(Struct, frozen=True, kw_only=True):
    """What one player wins of one prize. It becomes a reward for each thing in it."""

    source: str
    """The feature that grants it, such as `season`. It is the section of its texts in `lang/`, and
    the placeholder that stands for `occasion`."""
    occasion: str
    """Which season or tournament it is for, such as `3`."""
    prize: str
    """Tells the prizes of one occasion apart. It must be the same whenever it is worked out."""
    player: str
    board: str
    """The key of the kit or leaderboard, for `{kit}` in a command."""
    title: str
    """The name of the kit or leaderboard, for `{kit}` in a message."""
    place: int
    coins: int = 0
    message: str | None = None
    commands: tuple[str, ...] = ()
    needs_login: bool = False
    """Whether the commands wait until the winner is online."""


class Reward(Struct, frozen=True, kw_only=True):
    id: str
    player: str
    name: str
    kind: RewardKind
    state: RewardState
    source: str
    occasion: str
    title: str
    place: int
    at: float
    """When it was granted."""
    coins: int
    text: str
    """The message or the command. A command's `{player}` is filled in when it is sent."""
    needs_login: bool
    server: str | None
    """The game server that was handed the command."""


class GrantRewards(Op[None], frozen=True):
    """Stores the rewards that are not stored yet, and pays their coins unless they are held.

    Ask for it in `also`, with the write that decides the winners. Delivery then follows by itself.
    """

    grants: tuple[Grant, ...]
    at: float


class RewardsChanged(Struct, frozen=True):
    """The event to announce after a commit that changed rewards, other than by `also`."""

    players: tuple[str, ...] = ()
    """The winners. Those whose profiles are being loaded again anyway may be left out."""


# Delivery.


class Recipient(Struct, frozen=True):
    player: str
    server: str | None
    """The server that is to run their commands, if one can now."""
    is_host: bool = False
    """Whether the player is on that server, so that commands which need a login may run."""
    name: str | None = None
    """Their name if they are online, in which case they can be told of their rewards."""


class Order(Struct, frozen=True):
    """A command that is ready to send."""

    server: str
    key: str
    line: str
    awaits: str | None = None
    """The winner's UUID, if it may run only while they are on that server."""


class Delivery(Struct, frozen=True):
    orders: tuple[Order, ...] = ()
    news: tuple[Reward, ...] = ()
    """The messages and coins that online recipients have not been told of."""
    balances: dict[str, int] = {}
    """The coins of everyone who was paid some, or is told of some."""
    waiting: tuple[str, ...] = ()
    """The online recipients who have commands that could not be handed out."""


class TakeRewards(Op[Delivery], frozen=True):
    """Pays what these players are owed in coins, and hands each of their commands to a server.

    No other server gets a command that was handed out, unless staff send it again.
    """

    recipients: tuple[Recipient, ...]
    at: float


class ReadOrders(Op[tuple[Order, ...]], frozen=True):
    """Reads the first of the commands that this server was handed and has not confirmed."""

    server: str


class ConfirmRewards(Op[None], frozen=True):
    """Notes that commands have run, by their keys, or that players were told, by rewards' ids."""

    keys: tuple[str, ...]


class FindOwed(Op[tuple[str, ...]], frozen=True):
    """Reads the next players, in order, who are owed something that needs no login."""

    after: str
    kinds: tuple[RewardKind, ...]


class Backlog(Struct, frozen=True):
    """What is unpaid, apart from rewards that only wait for their winner's login."""

    ready: int = 0
    """How many rewards any server could be handed."""
    held: int = 0
    handed: dict[str, int] = {}
    """How many commands each of this realm's servers has yet to confirm."""
    overdue: int = 0
    """How many rewards were granted before the time asked about, and are not held."""
    parked: dict[str, int] = {}
    """How many commands each server was handed that wait for their winners to be there."""


class ReadBacklog(Op[Backlog], frozen=True):
    overdue_before: float


# For staff.


class RewardPage(Struct, frozen=True):
    total: int
    rewards: tuple[Reward, ...]


class ReadRewards(Op[RewardPage], frozen=True):
    """Reads rewards, newest first. Each filter that is given narrows the list."""

    offset: int
    limit: int
    player: str | None = None
    state: RewardState | None = None
    source: str | None = None
    occasion: str | None = None


class RewardChange(Struct, frozen=True):
    is_made: bool
    reward: Reward | None
    """The reward as it is now, or None if there is none with that id."""


class CancelReward(Op[RewardChange], frozen=True):
    """Cancels a reward that is owed or held. A command that a server already has may still run."""

    reward: str
    audit: SaveAudit | None = None
    """It is stored if the change is made."""


class ResendReward(Op[RewardChange], frozen=True):
    """Makes a reward owed again, and free for any server. Coins are never paid a second time.

    A command that was paid gets a new key, so that it runs once more.
    """

    reward: str
    audit: SaveAudit | None = None
    """It is stored if the change is made."""
