"""Decides among the proposals of all kits and modes, so that each player is claimed once.

Every pool says which matches it could make. The arbiter takes the best of them all, and a pool
whose proposal lost a player proposes again, until nothing is left.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple, Protocol

from daemon.core.model.player import Player, Ticket
from daemon.core.pairing.pool import LONG_WAIT_SECONDS, Pool, Proposal

_DECISIONS_PER_STEP = 25


class Waitlist(Protocol):
    """The queues as they are now. The pools learn of a departure only at `drop_departed`."""

    def is_waiting(self, ticket: Ticket) -> bool: ...

    def drop_departed(self) -> dict[str, None]:
        """Takes the tickets that left out of their pools. Returns the kits that lost one."""


class _Bid(NamedTuple):
    """A proposal in a form that sorts the best first. The fields are the tie-breaks, in order."""

    overdue_since: float
    """When its oldest ticket joined if that is a long wait ago, and otherwise infinity."""
    crosses_regions: bool
    minus_players: int
    is_unrated_type: bool
    gap: float
    oldest: int
    newest: int
    number: int
    proposal: Proposal
    pool: Pool


_BEFORE_GAP = _Bid._fields.index("gap")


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
        """The bids of modes that have no gap, under each player whom they want."""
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
        since = min([it.since for it in proposal.tickets]) if pool.favours_long_waits else math.inf
        bid = _Bid(
            since if since + LONG_WAIT_SECONDS <= now else math.inf,
            proposal.crosses_regions,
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
        """Finds an older bid of a mode without gaps that wants the same player, and so wins."""
        if bid.gap == math.inf or not self._intact(bid):
            return None
        rivals = [
            rival
            for ticket in bid.proposal.tickets
            for rival in self._unranked.get(ticket.members[0], ())
            if rival[:_BEFORE_GAP] == bid[:_BEFORE_GAP]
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
