"""Every kit's queue: puts tickets into the player table and the pools, and takes them out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from daemon.config import Kit
from daemon.core.model.player import Activity, Player, Ticket
from daemon.core.pairing import new_pool
from daemon.core.pairing.pool import Pool, Wait
from daemon.core.world import World

_ESTIMATE_WEIGHT = 0.1
"""Of the newest wait in the running estimate."""


@dataclass(slots=True, eq=False)
class KitQueue:
    kit: Kit
    pool: Pool
    players: int = 0
    estimate: float | None = None
    """Seconds that those matched lately had waited."""

    def note_wait(self, seconds: float) -> None:
        earlier = seconds if self.estimate is None else self.estimate
        self.estimate = earlier + _ESTIMATE_WEIGHT * (seconds - earlier)


def _mean_rating(members: tuple[Player, ...], kit: Kit) -> float:
    if len(members) == 1:
        return members[0].rating(kit)
    return sum(member.rating(kit) for member in members) / len(members)


class Board:
    def __init__(self, world: World) -> None:
        self._world = world
        self._sequence = self._turns = 0
        self.queues = {kit.id: self._new_queue(kit) for kit in world.config.kits.values()}
        self.waiting: dict[Player, int] = {}
        """Everyone in any queue, in the order in which they began to wait, and its number."""
        self._pairing = False
        self._joined: dict[Ticket, None] = {}
        self._departed: list[Ticket] = []
        """While pairing: what the player table has and the pools have not been told yet."""

    def draft(
        self, kit: Kit, members: tuple[Player, ...], since: float, sequence: int | None = None
    ) -> Ticket:
        """A ticket that is in no queue yet."""
        if sequence is None:
            self._sequence = sequence = self._sequence + 1
        return Ticket(kit.id, members, sequence, since, _mean_rating(members, kit))

    def add(self, ticket: Ticket) -> None:
        self.queues[ticket.kit].players += len(ticket.members)
        self._index(ticket)
        for member in ticket.members:
            if not member.tickets:
                member.become(Activity.QUEUED)
                self._turns = self.waiting[member] = self._turns + 1
            member.tickets[ticket.kit] = ticket
            self._world.touched[member] = None

    def remove(self, ticket: Ticket) -> None:
        self.queues[ticket.kit].players -= len(ticket.members)
        self._unindex(ticket)
        for member in ticket.members:
            del member.tickets[ticket.kit]
            if not member.tickets:
                member.become(Activity.IDLE)
                del self.waiting[member]
            self._world.touched[member] = None

    def remove_all(self, player: Player) -> list[Ticket]:
        """Takes a player, with their party, out of every queue. Returns what they held."""
        tickets = list(player.tickets.values())
        for ticket in tickets:
            self.remove(ticket)
        return tickets

    def holds(self, ticket: Ticket) -> bool:
        """Whether it still waits as its pool knows it."""
        return ticket.members[0].tickets.get(ticket.kit) is ticket and ticket not in self._joined

    @contextmanager
    def pairing(self) -> Iterator[None]:
        """Keeps the pools still for a tick, so that players can be answered in the middle of one.

        Whoever joins meanwhile is in the next tick. Whoever leaves is out at `drop_departed`.
        """
        self._pairing = True
        try:
            yield
        finally:
            self.drop_departed()
            self._pairing, joined, self._joined = False, self._joined, {}
            self._rerate(joined)

    def drop_departed(self) -> dict[str, None]:
        """Returns the kits that lost a ticket."""
        departed, self._departed = self._departed, []
        for ticket in departed:
            self.queues[ticket.kit].pool.remove(ticket)
        return dict.fromkeys([ticket.kit for ticket in departed])

    def reindex(self, tickets: Iterable[Ticket]) -> None:
        """For when what a pool sorts or refuses by has changed. Each keeps its wait."""
        for ticket in tickets:
            self._unindex(ticket)
            self._rerate([ticket])
            for member in ticket.members:
                self._world.touch(member)

    def explain(self, ticket: Ticket) -> Wait:
        world = self._world
        if not world.servers.any_room(ticket.kit, world.now):
            return Wait("no-server")
        if self._pairing:
            return Wait("pairing")
        return self.queues[ticket.kit].pool.explain(ticket, world.now)

    def reconfigure(self) -> None:
        """Gives each changed kit a new pool with the same tickets. Removed kits must be empty."""
        earlier, self.queues = self.queues, {}
        for kit in self._world.config.kits.values():
            queue = self.queues[kit.id] = earlier.get(kit.id) or self._new_queue(kit)
            if queue.kit != kit:
                tickets = sorted(queue.pool.tickets(), key=attrgetter("sequence"))
                for ticket in tickets:
                    queue.pool.remove(ticket)
                queue.kit, queue.pool = kit, self._new_pool(kit)
                self._rerate(tickets)

    def _index(self, ticket: Ticket) -> None:
        if self._pairing:
            self._joined[ticket] = None
        else:
            self.queues[ticket.kit].pool.add(ticket)

    def _unindex(self, ticket: Ticket) -> None:
        if not self._pairing:
            self.queues[ticket.kit].pool.remove(ticket)
        elif ticket in self._joined:
            del self._joined[ticket]
        else:
            self._departed.append(ticket)

    def _rerate(self, tickets: Iterable[Ticket]) -> None:
        """Indexes them at today's ratings. While pairing, a pool may still hold the old key."""
        for ticket in tickets:
            if not self._pairing:
                ticket.rerate(_mean_rating(ticket.members, self.queues[ticket.kit].kit))
            self._index(ticket)

    def _new_queue(self, kit: Kit) -> KitQueue:
        return KitQueue(kit, self._new_pool(kit))

    def _new_pool(self, kit: Kit) -> Pool:
        return new_pool(kit, partial(self._world.cheapest_server, kit.id))
