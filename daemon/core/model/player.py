"""A row of the player table, and the tickets that it holds. Only `state/` changes a row."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum

from daemon.config import Kit, Voice
from daemon.core.model.records import Profile, Standing
from plugin_protocol.messages import Platform, PlayerState

POINT = 1_000_000
"""Ratings are compared in whole millionths, so that a gap of exactly the radius qualifies."""
SEQUENCE_BITS = 48
SEQUENCE_MASK = (1 << SEQUENCE_BITS) - 1


class Activity(StrEnum):
    IDLE = "idle"
    QUEUED = "queued"
    CLAIMED = "claimed"
    FIGHTING = "fighting"


FREE_STATES = frozenset({"available", "pvp-zone"})
_NEWCOMER = Standing()


@dataclass(slots=True, eq=False)
class Region:
    """Where a server is. All the servers and players of one region share this object."""

    name: str | None = None
    """This is None for servers that report no region."""
    distances: dict[str, int] = field(default_factory=dict)
    """The ping that is added on the way to each server of another region."""


NO_REGION = Region()


@dataclass(slots=True, eq=False)
class Player:
    id: str
    name: str
    server: str | None
    """This is None while they are on the way from one server to another."""
    voice: Voice
    locale: str = ""
    address: int | None = None
    """Their IP address as a number, so that every spelling of it is equal."""
    platform: Platform = "pc"
    level: int = 0
    ping: int = 0
    pings: dict[str, int] | None = None
    region: Region = NO_REGION
    """The region of the server where their ping was measured."""
    permissions: frozenset[str] | None = None
    state: PlayerState = "available"
    """What their server says that they are doing. `activity` is what the daemon has them do."""
    activity: Activity = Activity.IDLE
    in_match: bool = False
    """Whether that is to be claimed or to fight."""
    idle_since: float = math.inf
    """When they left their last queue or match. It is infinite during one, and before the first."""
    profile: Profile | None = None
    """Their stored ratings, coins and blocks. This is None until they are loaded."""
    tickets: dict[str, Ticket] = field(default_factory=dict)
    """Their place in each queue, in join order. The members of a party hold the same ones."""
    travel_until: float = 0.0
    """They were sent to another server, so until this time a quit is no logout."""
    memo_hash: int | None = None
    """The hash of the memo that their server was last told to remember."""
    teaser_voice: Voice | None = None
    """The language and colours in which this player is shown the teaser."""
    hotbar: object = None
    """The lobby items that their server was last told to give them."""

    @property
    def free(self) -> bool:
        return self.state in FREE_STATES and not self.in_match

    @property
    def is_ready(self) -> bool:
        """Whether they could enter a queue just now."""
        return self.free and self.profile is not None and self.server is not None

    def is_sent_away(self, now: float) -> bool:
        """Whether their server was told to move them, and that may still happen."""
        return self.travel_until > now

    def standing(self, kit: str) -> Standing:
        return self.profile.standings.get(kit, _NEWCOMER) if self.profile else _NEWCOMER

    def rating(self, kit: Kit) -> float:
        rating = self.standing(kit.id).rating
        return kit.elo.starting_rating if rating is None else rating

    def has_blocked(self, other: Player) -> bool:
        blocked = self.profile.blocked if self.profile else ()
        return any(each.player == other.id for each in blocked) if blocked else False

    def latency(self, server: str) -> int:
        """A ping that a bridge reported, or else their own plus the distance to that region."""
        if self.pings and server in self.pings:
            return self.pings[server]
        return self.ping + self.region.distances.get(server, 0)


def points(rating: float) -> int:
    return round(rating * POINT)


class Ticket:
    """A place in one queue, held by a solo player or by a party with its leader first."""

    __slots__ = ("above", "below", "key", "kit", "members", "since")

    def __init__(
        self, kit: str, members: tuple[Player, ...], sequence: int, since: float, rating: float
    ) -> None:
        self.kit = kit
        self.members = members
        self.since = since
        self.key = points(rating) << SEQUENCE_BITS | sequence
        """One number that sorts as (rating, sequence) does, and compares twice as fast."""
        # Only `DuelPool` links tickets. Separate nodes would add a tenth to the memory.
        self.below: Ticket | None = None
        self.above: Ticket | None = None

    @property
    def sequence(self) -> int:
        """A unique number, which is lower for an older ticket."""
        return self.key & SEQUENCE_MASK

    @property
    def rating(self) -> float:
        """The members' mean rating or, in a kit that pairs by skill, their mean skill."""
        return (self.key >> SEQUENCE_BITS) / POINT

    def rerate(self, rating: float) -> None:
        """Changes the key, which is safe only while the ticket is out of its pool."""
        self.key = points(rating) << SEQUENCE_BITS | self.sequence
