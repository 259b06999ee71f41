"""A match in the making: the tickets taken so far, and whether another can join them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Set
from operator import attrgetter

from daemon.config import Kit
from daemon.core.model.player import Player, Ticket
from daemon.core.pairing.boosting import NEVER, Guard, household
from daemon.core.pairing.sides import Block, fit, split

CROWD = 8
"""More tickets than this on one address are a crowd. Searches skip a crowd as a whole."""
_SEQUENCE = attrgetter("sequence")


def household_of(guard: Guard, player: Player) -> int | None:
    """The player's household if this kit keeps households apart, and otherwise None."""
    if player.address is not None and guard.same_address(player, player):
        return household(player.address)
    return None


def most_seated(players_by_household: Mapping[Hashable, int], team_size: int) -> int:
    """How many of these players one match could hold, since a household fills one side at most."""
    return sum(
        count if address is None else min(count, team_size)
        for address, count in players_by_household.items()
    )


def most_skips(kit: Kit) -> int:
    """How many unfitting tickets a search may step over, besides those of a closed household."""
    return max(256, 32 * kit.players)


class Lineup:
    """The tickets of one match so far. Two that may not be opponents can still be team-mates."""

    __slots__ = (
        *("_blocks", "_guard", "_households", "_ids", "_has_other_refusals", "_kit"),
        *("changes_at", "closed", "refusal", "size", "tickets"),
    )

    def __init__(self, kit: Kit, guard: Guard) -> None:
        self._kit = kit
        self._guard = guard
        self.tickets: list[Ticket] = []
        self.size = 0
        self.closed: set[int | None] = set()
        """The households from which nobody more can join."""
        self.changes_at = NEVER
        """The time at which the first of the refusals met so far runs out."""
        self.refusal: tuple[float, Ticket] | None = None
        """The refused ticket that will be allowed soonest, as that time and the ticket."""
        self._households: set[int | None] = set()
        self._ids: set[str] = set()
        self._has_other_refusals = False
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
        twin.closed, twin._households, twin._ids = (
            set(self.closed),
            set(self._households),
            set(self._ids),
        )
        twin.changes_at, twin._has_other_refusals = self.changes_at, self._has_other_refusals
        return twin

    def add(self, ticket: Ticket, now: float) -> bool:
        """Takes the ticket if it fits."""
        kit, members = self._kit, ticket.members
        if self.size + len(members) > kit.players:
            return False
        # A quick look spares most tickets the guard's check against each one taken.
        self._has_other_refusals = self._has_other_refusals or any(
            map(self._guard.has_other_refusals, members)
        )
        households, may_clash = [], self._has_other_refusals
        for player in members:
            if (address := household_of(self._guard, player)) is not None:
                households.append(address)
            opponents = player.profile.opponents if player.profile else None
            if address in self._households or (
                opponents and not opponents.keys().isdisjoint(self._ids)
            ):
                may_clash = True
        refusals = self._refusals(ticket, now) if may_clash else {}
        if kit.team_size == 1 and not refusals:
            self.closed.update(households)
        elif kit.team_size == 1 or not self._join_a_side(ticket, refusals.keys()):
            until = max(refusals.values(), default=None)
            if until is not None and (self.refusal is None or until < self.refusal[0]):
                self.refusal = (until, ticket)
            return False
        self.tickets.append(ticket)
        self.size += len(members)
        self._households.update(households)
        for player in members:
            self._ids.add(player.id)
        return True

    def sides(self) -> tuple[tuple[Player, ...], ...]:
        """Splits the players into sides, with the oldest tickets first."""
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
            self.closed |= {
                household_of(self._guard, p) for mate in mates for p in mate.members
            } - {None}
        return True
