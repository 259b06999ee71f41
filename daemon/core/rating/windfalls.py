"""Bounds the rating that new accounts can pay a player, however many accounts there are.

Accounts are free, so a bound for each opponent does not stop a ring of them. A player's windfall is
what they have won from new accounts, less what they have lost to them in the same kit. Once it
reaches the limit, such wins pay nothing more. Rated matches against known players wear it away.

A windfall is counted in K-factors, so that the rule means the same under any rating settings.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from daemon.core.model.records import Participant

LIMIT = 1.5
"""It is worth three even wins, so a fresh server's first matches are paid in full."""
KEPT_PER_MATCH = 0.96
"""Honest play wears an undeserved rating away at about this rate too."""
_NEW_VARIANCE = 135.0**2
"""A skill is less certain than this until about four matches against different opponents."""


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


def is_new(side: Sequence[Participant]) -> bool:
    variances = [each.skill.general_variance if each.skill else 0.0 for each in side]
    return fmean(variances) > _NEW_VARIANCE


def of_match(player: Participant, from_new: float, known_weight: float) -> Windfall:
    """Takes their change against new accounts, and how much the match against others counts."""
    room = max(0.0, LIMIT - player.skill.windfall) if player.skill else LIMIT
    gained = min(from_new, room)
    return Windfall(gained, KEPT_PER_MATCH**known_weight, from_new - gained)
