"""Decides among the proposals of all kits and modes, so that each player is claimed once.

Every pool says which matches it could make. The arbiter takes the best of them all, and a pool
whose proposal lost a player proposes again, until nothing is left.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple, Protocol

from daemon.core.model.player import Player, Ticket
from daemon.core.pairing.pool import PATIENCE_SECONDS, Pool, Proposal

_DECISIONS_PER_STEP = 25


class Waitlist(Protocol):
    """Knows who has left since the tick began, as the pools do not."""

    def is_waiting(self, ticket: Ticket) -> bool: ...

    def drop_departed(self) -> dict[str, None]:
        """Takes them out of the pools. Returns the kits that lost a ticket."""


class _Bid(NamedTuple):
    """Sorts best first: the longest overdue, more players, a rated type before an unrated one,
    the closer match, then the older tickets."""

    overdue_since: float
    minus_players: int
    is_unrated_type: bool
    gap: float
    oldest: int
    newest: int
    number: int
    proposal: Proposal
    pool: Pool


class Arbiter:
    """One tick's pairing. `claim` takes the players out of every queue, if a server has room."""

    def __init__(
        self, pools: Mapping[str, Pool], waitlist: Waitlist, claim: Callable[[Proposal], bool]
    ) -> None:
        self._pools = pools
        self._waitlist = waitlist
        self._claim = claim
        self._bids: list[_Bid] = []
        self._bid_count = 0
        self._unranked: dict[Player, list[_Bid]] = {}
        """Bids without a gap, by each player whom they want."""
        self._decided_early: set[int] = set()
        self._to_ask = dict.fromkeys(pools)
        self._has_room = set(self._to_ask)

    def run(self, now: float) -> Iterator[None]:
        decisions = 0
        while True:
            self._to_ask |= self._waitlist.drop_departed()
            if self._to_ask:
                yield from self._collect(now)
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

    def _collect(self, now: float) -> Iterator[None]:
        kits, self._to_ask = self._to_ask, {}
        for kit in kits:
            if kit in self._has_room:
                pool = self._pools[kit]
                for proposal in pool.propose(now):
                    if proposal is None:
                        yield
                    else:
                        self._enter(proposal, pool, now)

    def _enter(self, proposal: Proposal, pool: Pool, now: float) -> None:
        sequences = [ticket.sequence for ticket in proposal.tickets]
        players = sum(map(len, proposal.sides))
        self._bid_count += 1
        since = min([it.since for it in proposal.tickets]) if pool.minds_patience else math.inf
        bid = _Bid(
            since if since + PATIENCE_SECONDS <= now else math.inf,
            -players,
            pool.kit.queue_type is not None and not pool.kit.rated,
            proposal.gap,
            min(sequences),
            max(sequences),
            self._bid_count,
            proposal,
            pool,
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
            if rival[:3] == bid[:3]
            and rival.oldest < bid.oldest
            and rival.number not in self._decided_early
            and self._intact(rival)
        ]
        return min(rivals, default=None)

    def _intact(self, bid: _Bid) -> bool:
        return all(map(self._waitlist.is_waiting, bid.proposal.tickets))

    def _decide(self, bid: _Bid) -> None:
        proposal, kit = bid.proposal, bid.pool.kit.id
        if self._intact(bid) and kit in self._has_room:
            if self._claim(proposal):
                return
            self._has_room.remove(kit)
        bid.pool.decline(proposal)
        self._to_ask[kit] = None
