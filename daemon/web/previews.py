"""What resolving or voiding a match would do, for an admin to see before confirming it."""

from typing import Literal

from msgspec import Struct

from daemon.core.model.records import OPEN_STATES, MatchRecord
from daemon.core.rating.evaluator import resolved
from daemon.core.rating.outcomes import entries_for, score_against
from daemon.core.rating.stakes import payouts_for

Repair = Literal["resolve", "void"]


class RepairEffect(Struct, frozen=True):
    """`coins` would be paid to them, or taken if negative. `chance` is their side's."""

    player: str
    name: str
    chance: float | None
    rating_change: float | None
    coins: int


class RepairPreview(Struct, frozen=True):
    """A match of more than two sides has no chances: resolved, it counts for nothing."""

    stake: int
    players: list[RepairEffect]


def preview(match: MatchRecord, repair: Repair) -> RepairPreview:
    stake, is_open = match.terms.stake, match.state in OPEN_STATES
    judged = resolved(match, 0.0) if repair == "resolve" else match
    deltas = {entry.player: entry.delta for entry in entries_for(judged)}
    paid = payouts_for(judged)
    effects = []
    for each in match.participants:
        delta, coins = deltas.get(each.player), paid.get(each.player, 0)
        if repair == "void" and not is_open:
            delta, coins = delta and -delta, stake - coins
        chance = None if judged.chance is None else score_against(judged, each.side, 1 - each.side)
        effects.append(RepairEffect(each.player, each.name, chance, delta, coins))
    return RepairPreview(stake, effects)
