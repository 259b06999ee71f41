"""The table of who waits for which kit.

A place in a queue is a ticket on the player's row, and each kit's pool is an index of those
tickets. Two kinds of place are in no pool. A *held* one belongs to a player whose match is found,
in case it never starts. A *pending* one waits for its players to be ready: a party member who is
busy, someone between two servers, or stats that are still loading.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from msgspec import Struct

from daemon.config import Kit
from daemon.core.features.party.state import Parties
from daemon.core.features.queue.choices import choice_of, write_choice
from daemon.core.model.player import Activity, Player, Ticket
from daemon.core.pairing import new_pool
from daemon.core.pairing.pool import Pool, Wait
from daemon.core.rating.estimates import as_rating, belief_in
from daemon.core.state.clock import Clock, Timer
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import Action

_ESTIMATE_WEIGHT = 0.1
"""How much the newest wait counts in the running estimate."""


@dataclass(slots=True, eq=False)
class KitQueue:
    kit: Kit
    pool: Pool
    players: int = 0
    estimate: float | None = None
    """How many seconds those who were matched lately had waited."""
    chosen_after: int = 0
    """Places up to this sequence number were taken when less was at stake here."""


class Place(Struct, frozen=True, gc=False):
    """A player's claim to wait in one queue, while they have no ticket for it."""

    since: float | None
    """When the wait began, or None if it is yet to begin."""
    sequence: int


class HeldPlaces(Struct, eq=False):
    match: str
    places: dict[str, Place]
    members: Sequence[str]
    """The UUIDs of the player or the party whose places these are."""


@dataclass(slots=True, eq=False)
class PendingJoin:
    timer: Timer
    kits: dict[str, Place] = field(default_factory=dict)


def places_of(tickets: Iterable[Ticket]) -> dict[str, Place]:
    return {ticket.kit: Place(ticket.since, ticket.sequence) for ticket in tickets}


class Queues:
    def __init__(
        self,
        clock: Clock,
        settings: LiveSettings,
        players: Players,
        parties: Parties,
        servers: Servers,
    ) -> None:
        self._clock, self._settings, self._servers = clock, settings, servers
        self._players, self._parties = players, parties
        self._sequence = 0
        self.by_kit = {kit.id: self._new_queue(kit) for kit in settings.kits.values()}
        self._configured = settings.kits
        """The kits as of the last reload. `by_kit` may also hold some that it removed."""
        self.waiting: dict[Player, None] = {}
        """Everyone in any queue, in the order in which they came."""
        self.pending: dict[str, PendingJoin] = {}
        """The joins that wait for someone to be ready, by the leader's UUID."""
        self.held: dict[Player, HeldPlaces] = {}
        """The places from before each found match, by the player or the party's leader."""
        self._pairing = False
        self._joined: dict[Ticket, None] = {}
        self._departed: list[Ticket] = []
        """The tickets that came and went during a pairing, and that the pools have not heard of."""
        self._refilling: dict[Pool, set[Ticket]] = {}
        """The new pools of a reload, with the tickets that each has been given so far."""

    def draft(
        self, kit: Kit, members: tuple[Player, ...], since: float, sequence: int | None = None
    ) -> Ticket:
        """A ticket that is in no queue yet."""
        sequence = self.next_sequence() if sequence is None else sequence
        return Ticket(kit.id, members, sequence, since, self._mean_rating(members, kit))

    def next_sequence(self) -> int:
        self._sequence += 1
        return self._sequence

    def has_same_terms(self, kit: str, sequence: int) -> bool:
        """Whether a queue exists, and has no more at stake than when this place was taken."""
        return kit in self._settings.kits and sequence > self.by_kit[kit].chosen_after

    def choices(self, places: Iterable[tuple[str, Place | Ticket]]) -> dict[str, float]:
        """When each wait began, under its choice. This is the form that outlives the daemon."""
        choices = {}
        for kit, place in places:
            if place.since is not None and self.has_same_terms(kit, place.sequence):
                choices[write_choice(self.by_kit[kit].kit)] = place.since
        return choices

    def strength(self, player: Player, kit: Kit) -> float:
        """The number that the kit pairs a player by: their rating, or their skill."""
        if kit.elo.pair_by == "rating":
            return player.rating(kit)
        belief = belief_in(kit, player.profile, self._settings.kits, self._clock.now)
        return as_rating(kit, belief, player.rating(kit))

    def add(self, ticket: Ticket) -> None:
        self.by_kit[ticket.kit].players += len(ticket.members)
        self._index(ticket)
        for member in ticket.members:
            if not member.tickets:
                self._players.set_activity(member, Activity.QUEUED)
                self.waiting[member] = None
            member.tickets[ticket.kit] = ticket
            self._players.changed[member] = None

    def remove(self, ticket: Ticket) -> None:
        self.by_kit[ticket.kit].players -= len(ticket.members)
        self._unindex(ticket)
        for member in ticket.members:
            del member.tickets[ticket.kit]
            if not member.tickets:
                if member.activity is Activity.QUEUED:
                    self._players.set_activity(member, Activity.IDLE)
                del self.waiting[member]
            self._players.changed[member] = None

    def remove_all(self, player: Player) -> list[Ticket]:
        """Takes a player, with their party, out of every queue. Returns what they held."""
        tickets = list(player.tickets.values())
        for ticket in tickets:
            self.remove(ticket)
        return tickets

    def note_wait(self, queue: KitQueue, seconds: float) -> None:
        earlier = seconds if queue.estimate is None else queue.estimate
        queue.estimate = earlier + _ESTIMATE_WEIGHT * (seconds - earlier)

    def kit_of(self, ticket: Ticket) -> Kit:
        """This also works just after a reload that removed the kit."""
        return self.by_kit[ticket.kit].kit

    def kits_of(self, player: Player) -> list[str]:
        """The queues that the player waits in, or will once their party is ready."""
        pending = self.pending.get(self._parties.leader_of(player.id))
        return [*player.tickets, *pending.kits] if pending else [*player.tickets]

    # Held and pending places.

    def hold(
        self, leader: Player, match: str, places: dict[str, Place], members: Sequence[str]
    ) -> None:
        self.held[leader] = HeldPlaces(match, places, members)
        self._players.touch(leader)

    def drop_held(self, leader: Player, kit: str) -> None:
        self.held[leader].places.pop(kit, None)

    def take_held(self, leader: Player) -> HeldPlaces | None:
        if held := self.held.pop(leader, None):
            self._players.touch(leader)
        return held

    def add_pending(
        self, leader: Player, kits: Mapping[str, Place], seconds: float, give_up: Action
    ) -> None:
        """The time runs from the first of a leader's pending places."""
        if leader.id not in self.pending:
            self.pending[leader.id] = PendingJoin(self._clock.after(seconds, give_up))
        self.pending[leader.id].kits.update(kits)
        self._players.touch(leader)

    def drop_pending(self, leader: Player, kit: str) -> bool:
        pending = self.pending.get(leader.id)
        if pending is None or kit not in pending.kits:
            return False
        del pending.kits[kit]
        self._players.touch(leader)
        if not pending.kits:
            self.take_pending(leader.id)
        return True

    def take_pending(self, leader: str) -> dict[str, Place]:
        pending = self.pending.pop(leader, None)
        if pending is None:
            return {}
        pending.timer.cancel()
        if player := self._players.get(leader):
            self._players.touch(player)
        return pending.kits

    # The pools.

    def is_waiting(self, ticket: Ticket) -> bool:
        """Whether it still waits as its pool knows it."""
        return ticket.members[0].tickets.get(ticket.kit) is ticket and ticket not in self._joined

    @contextmanager
    def pairing(self) -> Iterator[None]:
        """Keeps the pools still for a tick, so that players can be answered in the middle of one.

        Whoever joins meanwhile is in the next tick. Whoever leaves is out at `drop_departed`.
        """
        self._pairing = True
        yield  # No `finally`: a core whose tick was cut short is dropped, and must run no more.
        self.drop_departed()
        self._pairing, joined, self._joined = False, self._joined, {}
        self._rerate(joined)

    def drop_departed(self) -> dict[str, None]:
        """Returns the kits that lost a ticket."""
        departed, self._departed = self._departed, []
        for ticket in departed:
            self.by_kit[ticket.kit].pool.remove(ticket)
        return dict.fromkeys([ticket.kit for ticket in departed])

    def reindex(self, tickets: Iterable[Ticket]) -> None:
        """Sorts tickets in again after a change to their players. Each keeps its wait."""
        for ticket in tickets:
            self._unindex(ticket)
            self._rerate([ticket])
            for member in ticket.members:
                self._players.touch(member)

    def explain(self, ticket: Ticket) -> Wait:
        if not self._servers.any_room(self.kit_of(ticket).loadout):
            return Wait("no-server")
        if self._pairing or self._refilling:
            return Wait("pairing")
        return self.by_kit[ticket.kit].pool.explain(ticket, self._clock.now)

    def reconfigure(self, _: object) -> None:
        """Gives each changed kit a new pool, and moves the tickets over in slices.

        A removed kit keeps its queue while anyone is still in it. Skill is estimated from every
        kit, so a kit that pairs by it changes with any other.
        """
        earlier, self.by_kit = self.by_kit, {}
        any_changed, self._configured = self._configured != self._settings.kits, self._settings.kits
        changed: dict[Pool, set[Ticket]] = {}
        for kit in self._settings.kits.values():
            queue = self.by_kit[kit.id] = earlier.get(kit.id) or self._new_queue(kit)
            if not choice_of(queue.kit).covers(kit):
                queue.chosen_after = self._sequence
            if queue.kit != kit or (any_changed and kit.elo.pair_by == "skill"):
                queue.kit, queue.pool = kit, self._new_pool(kit)
                changed[queue.pool] = set()
        self.by_kit |= {kit: queue for kit, queue in earlier.items() if queue.players}
        if changed:
            self._refilling |= changed
            self._clock.for_each(self.waiting, self._move_over, partial(self._refilled, changed))

    def _move_over(self, player: Player) -> None:
        self._rerate([it for it in player.tickets.values() if not self._is_in_pool(it)])

    def _refilled(self, pools: Iterable[Pool]) -> None:
        for pool in pools:
            del self._refilling[pool]

    def _is_in_pool(self, ticket: Ticket) -> bool:
        moved = self._refilling.get(self.by_kit[ticket.kit].pool)
        return moved is None or ticket in moved

    def _index(self, ticket: Ticket) -> None:
        if self._pairing:
            self._joined[ticket] = None
            return
        pool = self.by_kit[ticket.kit].pool
        pool.add(ticket)
        if pool in self._refilling:
            self._refilling[pool].add(ticket)

    def _unindex(self, ticket: Ticket) -> None:
        if ticket in self._joined:
            del self._joined[ticket]
        elif self._pairing:
            self._departed.append(ticket)
        elif self._is_in_pool(ticket):
            self.by_kit[ticket.kit].pool.remove(ticket)

    def _rerate(self, tickets: Iterable[Ticket]) -> None:
        """Indexes them at today's ratings. While pairing, a pool may still hold the old key."""
        for ticket in tickets:
            if not self._pairing:
                ticket.rerate(self._mean_rating(ticket.members, self.kit_of(ticket)))
            self._index(ticket)

    def _mean_rating(self, members: tuple[Player, ...], kit: Kit) -> float:
        if len(members) == 1:
            return self.strength(members[0], kit)
        return sum(self.strength(member, kit) for member in members) / len(members)

    def _new_queue(self, kit: Kit) -> KitQueue:
        """A place may be held for an earlier queue with this id, whose terms are not known."""
        at_stake = kit.rated or kit.stake
        return KitQueue(kit, self._new_pool(kit), chosen_after=self._sequence if at_stake else 0)

    def _new_pool(self, kit: Kit) -> Pool:
        return new_pool(kit, partial(self._servers.cheapest, kit.loadout))
