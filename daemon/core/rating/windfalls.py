"""Bounds the rating that new accounts can pay a player, however many accounts there are.

Accounts are free, so a bound for each opponent does not stop a ring of them. A player's windfall is
what they have won from new accounts, less what they have lost to them in the same kit. Once it
reaches the limit, such wins pay nothing more. Rated matches against known players wear it away.

An account is new until its skill is roughly known and it has played several different known
players, who are its references. So a ring can play among itself for ever and stay new. A fresh
server has no known players to begin with, and `Census` says how it gets them.

A windfall is counted in K-factors, so that the rule means the same under any rating settings.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from daemon.core.model.records import Belief, Participant

LIMIT = 1.5
"""It is worth three even wins, so a fresh server's first matches are paid in full."""
KEPT_PER_MATCH = 0.96
"""Honest play wears an undeserved rating away at about this rate too."""
NEW_VARIANCE = 147.0**2
"""A skill is less certain than this until about four matches against different opponents."""
REFERENCES = 5
"""It takes a gang of this many known accounts to make its spare accounts known."""
ACTIVE_DAYS = 60
"""Newcomers are not expected to meet a known player who has been away for longer."""


class Windfall(NamedTuple):
    """What one match does to a player's windfall."""

    gained: float = 0.0
    kept: float = 1.0
    withheld: float = 0.0
    """The part of the match's gain that was over the limit, and so is not paid."""

    def undone(self) -> "Windfall":
        return Windfall(-self.gained, 1 / self.kept)

    def added_to(self, by_kit: Mapping[str, float], kit: str) -> dict[str, float]:
        """Kits are kept apart, so that losses thrown in one make no room for wins in another."""
        after = {key: value * self.kept for key, value in by_kit.items()}
        after[kit] = after.get(kit, 0.0) + self.gained
        return {key: round(value, 4) for key, value in after.items() if value >= 0.01}


NO_WINDFALL = Windfall()


class Census(NamedTuple):
    """A count of the server's accounts, or of a fair sample of them."""

    known: int
    """The known accounts that have played in the last `ACTIVE_DAYS`."""
    new_today: int
    """The new accounts that have played in the last 24 hours. Those that left are no crowd."""

    def are_enough(self, references: int) -> bool:
        """Fewer references do if they and today's new accounts number half of the known ones."""
        return 2 * (self.new_today + references) >= self.known


def is_new(belief: Belief) -> bool:
    return belief.lacks_references or belief.general_variance > NEW_VARIANCE


def is_side_new(side: Sequence[Participant]) -> bool:
    """A team is new if half of it is, so that one known friend cannot escort a ring."""
    return 2 * sum([is_new(each.skill) for each in side if each.skill]) >= len(side)


def of_match(player: Participant, from_new: float, known_weight: float) -> Windfall:
    """Takes their change against new accounts, and how much the match against others counts."""
    room = max(0.0, LIMIT - player.skill.windfall) if player.skill else LIMIT
    gained = min(from_new, room)
    return Windfall(gained, KEPT_PER_MATCH**known_weight, from_new - gained)
