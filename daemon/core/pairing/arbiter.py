"""Decides among the proposals of all kits and modes, so that each player is claimed once."""

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from daemon.core.model.player import Player
from daemon.core.pairing.pool import Proposal
from daemon.core.queues.board import Board, KitQueue
from daemon.core.world import World

_DECISIONS_PER_STEP = 25


class _Bid(NamedTuple):
    """Sorts best first: more players, then the closer match, then the older tickets."""

    minus_players: int
    gap: float
    oldest: int
    newest: int
    number: int
    proposal: Proposal
    queue: KitQueue


class Arbiter:
    """One tick's pairing. `claim` takes the players out of every queue."""

    def __init__(self, world: World, board: Board, claim: Callable[[Proposal, str], None]) -> None:
        self._world = world
        self._board = board
        self._claim = claim
        self._bids: list[_Bid] = []
        self._bid_count = 0
        self._unranked: dict[Player, list[_Bid]] = {}
        """Bids without a gap, by each player whom they want."""
        self._decided_early: set[int] = set()
        self._to_ask = {
            kit: None
            for kit, queue in board.queues.items()
            if queue.players and world.servers.any_room(kit, world.now)
        }
        self._has_room = set(self._to_ask)

    def run(self) -> Iterator[None]:
        with self._board.pairing():
            yield from self._decide_all()

    def _decide_all(self) -> Iterator[None]:
        decisions = 0
        while True:
            self._to_ask |= self._board.drop_departed()
            if self._to_ask:
                yield from self._collect()
                continue
            if not self._bids:
                return
            bid = heappop(self._bids)
            if bid.number in self._decided_early:
                continue
            if self._unranked and (rival := self._older_rival(bid)):
                heappush(self._bids, bid)
                self._decided_early.add(rival.number)
                bid = rival
            self._decide(bid)
            decisions += 1
            if decisions % _DECISIONS_PER_STEP == 0:
                yield

    def _collect(self) -> Iterator[None]:
        kits, self._to_ask = self._to_ask, {}
        for kit in kits:
            if kit in self._has_room:
                queue = self._board.queues[kit]
                for proposal in queue.pool.propose(self._world.now):
                    if proposal is None:
                        yield
                    else:
                        self._enter(proposal, queue)

    def _enter(self, proposal: Proposal, queue: KitQueue) -> None:
        sequences = [ticket.sequence for ticket in proposal.tickets]
        players = sum(map(len, proposal.sides))
        self._bid_count += 1
        bid = _Bid(
            -players, proposal.gap, min(sequences), max(sequences), self._bid_count, proposal, queue
        )
        heappush(self._bids, bid)
        if proposal.gap == math.inf:
            for ticket in proposal.tickets:
                self._unranked.setdefault(ticket.members[0], []).append(bid)

    def _older_rival(self, bid: _Bid) -> _Bid | None:
        """Gaps cannot be compared across modes, so there the oldest ticket wins."""
        if bid.gap == math.inf or not self._intact(bid):
            return None
        rivals = [
            rival
            for ticket in bid.proposal.tickets
            for rival in self._unranked.get(ticket.members[0], ())
            if rival.minus_players == bid.minus_players
            and rival.oldest < bid.oldest
            and rival.number not in self._decided_early
            and self._intact(rival)
        ]
        return min(rivals, default=None)

    def _intact(self, bid: _Bid) -> bool:
        return all(map(self._board.holds, bid.proposal.tickets))

    def _decide(self, bid: _Bid) -> None:
        proposal, kit = bid.proposal, bid.queue.kit.id
        if self._intact(bid) and kit in self._has_room:
            if server := self._server_for(kit, proposal):
                self._claim(proposal, server)
                return
            self._has_room.remove(kit)
        bid.queue.pool.decline(proposal)
        self._to_ask[kit] = None

    def _server_for(self, kit: str, proposal: Proposal) -> str | None:
        world = self._world
        wanted = world.servers.connected.get(proposal.server or "")
        if wanted and wanted.has_room(kit, world.now):
            return wanted.name
        return world.cheapest_server(kit, [player for side in proposal.sides for player in side])
