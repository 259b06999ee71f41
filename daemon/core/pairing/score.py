"""The PriorityScore, and the range that a search covers as it waits."""

from daemon.config import Kit, PriorityScore
from daemon.core.model.player import Player, Ticket, points
from daemon.core.pairing.boosting import NEVER
from daemon.core.pairing.kdtree import Point


def player_score(kit: Kit, player: Player) -> float:
    weights, standing = kit.priority_score, player.standing(kit.id)
    games = standing.wins + standing.losses + standing.draws
    return (
        weights.level_weight * player.level
        + weights.kd_weight * standing.kills / (standing.deaths or 1)
        + weights.win_rate_weight * standing.wins / (games or 1)
    )


def ticket_score(kit: Kit, ticket: Ticket) -> float:
    return sum([player_score(kit, player) for player in ticket.members]) / len(ticket.members)


def position(kit: Kit, ticket: Ticket) -> Point:
    """A ticket's point in the tree: its score, and its ping if that has a weight.

    Both are whole `points`, so that a distance of exactly the range qualifies.
    """
    score = float(points(ticket_score(kit, ticket)))
    if not kit.priority_score.ping_weight:
        return (score,)
    ping = sum([player.ping for player in ticket.members]) / len(ticket.members)
    return (score, float(points(kit.priority_score.ping_weight * ping)))


class Widening:
    """The range in `points`: slow steps at first, then fast ones without end."""

    def __init__(self, rules: PriorityScore) -> None:
        self._interval = rules.widen_interval_seconds
        self._base = points(rules.base_range)
        self._slow, self._slow_steps = points(rules.slow_widen), rules.slow_steps
        self._fast = points(rules.fast_widen)

    def range(self, since: float, now: float) -> int:
        steps = max(0, int((now - since) // self._interval))
        slow_steps = min(steps, self._slow_steps)
        return self._base + self._slow * slow_steps + self._fast * (steps - slow_steps)

    def covers_at(self, distance: float, since: float) -> float:
        """When the range first spans `distance`, or `NEVER`."""
        missing = distance - self._base
        if missing <= 0:
            return since
        if missing <= self._slow * self._slow_steps:
            return since + -(-missing // self._slow) * self._interval
        if not self._fast:
            return NEVER
        fast_steps = -((self._slow * self._slow_steps - missing) // self._fast)
        return since + (self._slow_steps + fast_steps) * self._interval
