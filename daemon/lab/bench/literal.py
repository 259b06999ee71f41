"""Implements the pairing rules naively, as baselines for the benchmark."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from operator import attrgetter

from daemon.config import owner_plain
from daemon.core.engine import Core
from daemon.core.model.player import SEQUENCE_BITS, Ticket, points
from daemon.core.pairing.pool import Pool, Proposal, Reach, Wait

Claim = Callable[[Proposal, str], None]


class _Unsorted(Pool):
    """Holds tickets in no order."""

    held: dict[Ticket, None]

    def add(self, ticket: Ticket) -> None:
        self.held[ticket] = None

    def remove(self, ticket: Ticket) -> None:
        del self.held[ticket]

    def tickets(self) -> Iterator[Ticket]:
        return iter(self.held)

    def propose(self, now: float) -> Iterator[Proposal | None]:
        return iter(())

    def decline(self, proposal: Proposal) -> None:
        pass

    def reach(self, ticket: Ticket, now: float) -> Reach:
        return Reach()

    def explain(self, ticket: Ticket, now: float) -> Wait:
        return Wait("alone")


class LiteralPairing:
    """Replaces a core's pools, but still uses the core's own join, refusal check and claim."""

    def __init__(self, core: Core) -> None:
        self._core = core
        for queue in core.queues.by_kit.values():
            unsorted = _Unsorted(queue.kit, queue.pool.choose_server)
            unsorted.held = dict.fromkeys(queue.pool.tickets())
            queue.pool = unsorted

    def tick(self, now: float, claim: Claim) -> None:
        """Sorts each kit and walks its neighbours from left to right."""
        cheapest = self._core.servers.cheapest
        for kit, queue in self._core.queues.by_kit.items():
            elo, refused_until = queue.kit.elo, queue.pool.guard.refused_until
            base, rate = points(elo.matchmaking_base_radius), points(elo.matchmaking_expand_rate)
            most, interval = (
                points(elo.matchmaking_max_radius),
                elo.matchmaking_expand_interval_seconds,
            )
            lower = None
            for upper in sorted(queue.pool.tickets(), key=attrgetter("key")):
                if lower is not None:
                    gap = (upper.key - lower.key) >> SEQUENCE_BITS
                    in_reach = gap <= base or gap <= min(
                        most, base + rate * ((now - min(lower.since, upper.since)) // interval)
                    )
                    if in_reach and refused_until(lower, upper) <= now:
                        server = cheapest(kit, lower.members + upper.members) or ""
                        claim(Proposal((lower, upper), (lower.members, upper.members)), server)
                        lower = None
                        continue
                lower = upper


def plain_bars(core: Core, now: float) -> list[str]:
    """Builds each waiting player's action bar afresh, in plain English and not encoded."""
    config, ladder = core.settings.config, core.settings.ladder
    names = {kit.id: kit.name for kit in config.kits.values()}
    edges = [division.lowest for division in ladder.divisions[1:]]
    ranks = [owner_plain(division.label) for division in ladder.divisions]
    base, rate = config.elo.matchmaking_base_radius, config.elo.matchmaking_expand_rate
    interval, most = (
        config.elo.matchmaking_expand_interval_seconds,
        config.elo.matchmaking_max_radius,
    )
    bars = []
    for player in core.queues.waiting:
        tickets = list(player.tickets.values())
        first, more = tickets[0], len(tickets) - 3
        wait, rating = int(now - first.since), first.rating
        radius = min(most, base + rate * (wait // interval))
        kits = ", ".join([names[ticket.kit] for ticket in tickets[:3]])
        low = ranks[bisect_right(edges, rating - radius)]
        high = ranks[bisect_right(edges, rating + radius)]
        bars.append(
            f"In queue - {kits}{f' +{more}' if more > 0 else ''} - "
            f"⌚ {wait // 60:02}:{wait % 60:02} | {low} ~ {high} | /leavequeue"
        )
    return bars
