"""What a mode is: a pool of one kit's tickets that proposes matches and decides nothing."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from daemon.config import Kit
from daemon.core.model.player import Player, Ticket
from daemon.core.pairing.boosting import NEVER, Guard, UnfitUntil
from daemon.core.pairing.boosting import ChooseServer as ChooseServer

LONG_WAIT_SECONDS = 60
"""A match for a ticket that has waited this long goes before any closer match."""


class Proposal(Struct, eq=False):
    tickets: tuple[Ticket, ...]
    sides: tuple[tuple[Player, ...], ...]
    gap: float = math.inf
    """Among proposals with as many players, the least gap goes first, across kits. A mode that
    does not rank by rating leaves it infinite, and is weighed by its oldest ticket."""
    server: str | None = None
    """Where it should be played if there is room; otherwise the cheapest server is taken."""
    crosses_regions: bool = False


class Reach(NamedTuple):
    """The ratings that a ticket accepts, which hold at least until `until`."""

    low: float = -math.inf
    high: float = math.inf
    until: float = math.inf


WaitReason = Literal[
    "ready",  # a match forms on the next tick
    "hold",  # a distant pair waits `seconds` for someone closer
    "gap",  # `other` comes within reach in `seconds`
    "region",  # `other` is in another region, and may be met in `seconds`
    "need-players",  # `needed` more are missing; with `seconds`, it then starts without them
    "recent-opponent",  # `other` is refused for `seconds` more
    "out-of-range",  # `other` is the nearest, and will never be within reach
    "no-fit",  # `other` is the nearest, and is refused for a block or for their ping
    "same-ip",  # `other` is the nearest, and is refused
    "alone",  # nobody else waits whom this ticket could meet
    "no-server",  # no server has room; like the next, said by the queues and never by a pool
    "pairing",  # a tick is under way, so the pool cannot be asked
]
"""Why a ticket still waits, in order from the best outlook to the worst."""
_REASONS = get_args(WaitReason)


class Wait(NamedTuple):
    reason: WaitReason
    other: Ticket | None = None
    seconds: float | None = None
    needed: int = 0


def most_hopeful(waits: Iterable[Wait]) -> Wait:
    """The wait with the best outlook, which is the one that a player is told of."""
    return min(
        waits, key=lambda it: (_REASONS.index(it.reason), it.seconds or 0), default=Wait("alone")
    )


def refusal_wait(until: float, other: Ticket, now: float) -> Wait:
    """Explains a time from `Guard.refused_until`, without telling anyone that they are blocked."""
    if isinstance(until, UnfitUntil):
        return Wait("no-fit", other) if until == NEVER else Wait("gap", other, until - now)
    return Wait("same-ip", other) if until == NEVER else Wait("recent-opponent", other, until - now)


class Pool(ABC):
    """An index over one kit's tickets. When the kit changes, a new one is given them all."""

    favours_long_waits = True
    """Whether `LONG_WAIT_SECONDS` applies. Duels in `mmr` always go closest first."""

    def __init__(self, kit: Kit, choose_server: ChooseServer) -> None:
        self.kit = kit
        self.guard = Guard(kit, choose_server)
        self.choose_server = choose_server

    @abstractmethod
    def add(self, ticket: Ticket) -> None:
        """Takes a new ticket, or an old one that comes back. No proposal is undecided then."""

    @abstractmethod
    def remove(self, ticket: Ticket) -> None:
        """Drops a ticket whose players left, or were claimed here or in another kit."""

    @abstractmethod
    def propose(self, now: float) -> Iterator[Proposal | None]:
        """The matches that have become possible since the last call. None only marks a pause.

        Called at each tick, and again within it after any `remove` or `decline`, so it must cost
        nothing when nothing is new. Proposals may overlap. By the end of the tick each one has
        been claimed, which removes its tickets, or declined. So a pool may keep back whatever is
        worse than a proposal that is still undecided.
        """

    @abstractmethod
    def decline(self, proposal: Proposal) -> None:
        """Takes back a proposal that lost a ticket or found no server. The rest still wait."""

    @abstractmethod
    def reach(self, ticket: Ticket, now: float) -> Reach: ...

    @abstractmethod
    def explain(self, ticket: Ticket, now: float) -> Wait:
        """Says why a ticket waits. /quickqueue also asks this of one that was not added."""

    @abstractmethod
    def tickets(self) -> Iterator[Ticket]:
        """Every ticket in the pool, in any order."""
