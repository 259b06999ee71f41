"""A match in the making: the tickets taken so far, and whether another can join them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Set
from operator import attrgetter

from daemon.config import Kit
from daemon.core.model.player import Player, Ticket
from daemon.core.pairing.boosting import NEVER, Guard, household
from daemon.core.pairing.sides import Block, fit, split

CROWD = 8
"""More tickets than this on one address are a crowd, which searches take short cuts around."""
_SEQUENCE = attrgetter("sequence")


def home(guard: Guard, player: Player) -> int | None:
    """Equal for players whom this kit refuses as opponents by address. None matches nobody."""
    if player.address is not None and guard.same_address(player, player):
        return household(player.address)
    return None


def most_seated(players_by_home: Mapping[Hashable, int], team_size: int) -> int:
    """How many of these players one match could hold, since a household fills one side at most."""
    return sum(
        count if place is None else min(count, team_size)
        for place, count in players_by_home.items()
    )


def most_skips(kit: Kit) -> int:
    """How many who do not fit one search steps over, besides those on a ruled-out address."""
    return max(256, 32 * kit.players)


class Lineup:
    """Anti-boosting keeps opponents apart, so tickets that it refuses can only be team-mates."""

    __slots__ = (
        *("_blocks", "_guard", "_homes", "_ids", "_is_picky", "_kit"),
        *("changes_at", "closed", "refusal", "size", "tickets"),
    )

    def __init__(self, kit: Kit, guard: Guard) -> None:
        self._kit = kit
        self._guard = guard
        self.tickets: list[Ticket] = []
        self.size = 0
        self.closed: set[int | None] = set()
        """Households from which nobody more can join."""
        self.changes_at = NEVER
        """When the first refusal that was met runs out."""
        self.refusal: tuple[float, Ticket] | None = None
        """Of the tickets that anti-boosting kept out, the one that is free soonest, and when."""
        self._homes: set[int | None] = set()
        self._ids: set[str] = set()
        self._is_picky = False
        self._blocks: list[Block] = []

    @property
    def full(self) -> bool:
        return self.size == self._kit.players

    @property
    def has_opponents(self) -> bool:
        return (self.size if self._kit.team_size == 1 else len(self._blocks)) > 1

    def copy(self) -> Lineup:
        twin = Lineup(self._kit, self._guard)
        twin.tickets, twin.size, twin._blocks = self.tickets[:], self.size, self._blocks
        twin.closed, twin._homes, twin._ids = set(self.closed), set(self._homes), set(self._ids)
        twin.changes_at, twin._is_picky = self.changes_at, self._is_picky
        return twin

    def add(self, ticket: Ticket, now: float) -> bool:
        """Takes the ticket if it fits."""
        kit, members = self._kit, ticket.members
        if self.size + len(members) > kit.players:
            return False
        # A quick look spares most tickets the guard's check against each one taken.
        self._is_picky = self._is_picky or any(map(self._guard.is_picky, members))
        homes, may_clash = [], self._is_picky
        for player in members:
            if (place := home(self._guard, player)) is not None:
                homes.append(place)
            opponents = player.profile.opponents if player.profile else None
            if place in self._homes or (opponents and not opponents.keys().isdisjoint(self._ids)):
                may_clash = True
        refusals = self._refusals(ticket, now) if may_clash else {}
        if kit.team_size == 1 and not refusals:
            self.closed.update(homes)
        elif kit.team_size == 1 or not self._join_a_side(ticket, refusals.keys()):
            until = max(refusals.values(), default=None)
            if until is not None and (self.refusal is None or until < self.refusal[0]):
                self.refusal = (until, ticket)
            return False
        self.tickets.append(ticket)
        self.size += len(members)
        self._homes.update(homes)
        for player in members:
            self._ids.add(player.id)
        return True

    def sides(self) -> tuple[tuple[Player, ...], ...]:
        """Oldest ticket first, within a side and among the sides."""
        kit = self._kit
        if kit.team_size == 1:
            tickets = sorted(self.tickets, key=_SEQUENCE)
            return tuple([(player,) for ticket in tickets for player in ticket.members])
        sides = [
            sorted([ticket for block in side for ticket in block.tickets], key=_SEQUENCE)
            for side in split(self._blocks, kit.players // kit.team_size, kit.team_size)
        ]
        sides.sort(key=lambda side: side[0].sequence)
        return tuple(tuple(p for ticket in side for p in ticket.members) for side in sides)

    def _refusals(self, ticket: Ticket, now: float) -> dict[Ticket, float]:
        refusals = {}
        for taken in self.tickets:
            if (until := self._guard.refused_until(ticket, taken)) > now:
                refusals[taken] = until
                self.changes_at = min(self.changes_at, until)
        return refusals

    def _join_a_side(self, ticket: Ticket, refused: Set[Ticket]) -> bool:
        kit = self._kit
        mates, others = [ticket], []
        for block in self._blocks:
            if refused.isdisjoint(block.tickets):
                others.append(block)
            else:
                mates += block.tickets
        block = Block.of(*mates)
        blocks = [*others, block]
        if block.size > 1 and not fit(blocks, kit.players // kit.team_size, kit.team_size):
            return False
        self._blocks = blocks
        if block.size == kit.team_size:
            self.closed |= {home(self._guard, p) for mate in mates for p in mate.members} - {None}
        return True
