"""The chance of winning a two-sided match from where it was left."""

from math import comb

from msgspec.structs import replace

from daemon.core.model.records import MatchRecord
from daemon.core.rating.models import win_chance
from daemon.core.rating.outcomes import mean_strength, sides_of

_BISECTIONS = 52
"""The search halves its interval once for each bit of a float's precision."""


def race_chance(per_round: float, own_needed: int, their_needed: int) -> float:
    """The chance to win `own_needed` rounds before losing `their_needed`."""
    if own_needed <= 0 or their_needed <= 0:
        return 0.5 if own_needed <= 0 and their_needed <= 0 else float(own_needed <= 0)
    return sum(
        comb(own_needed - 1 + lost, lost) * per_round**own_needed * (1 - per_round) ** lost
        for lost in range(their_needed)
    )


def round_chance(match_chance: float, rounds_to_win: int) -> float:
    """The per-round chance at which a race from 0–0 is won with `match_chance`."""
    if rounds_to_win == 1 or match_chance == 0.5:
        return match_chance
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if race_chance(middle, rounds_to_win, rounds_to_win) < match_chance:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def position_chance(
    match_chance: float, rounds_to_win: int, score: tuple[int, int], health: tuple[float, float]
) -> float:
    own_needed, their_needed = rounds_to_win - score[0], rounds_to_win - score[1]
    if score == (0, 0) and health[0] == health[1]:
        return match_chance
    p = round_chance(match_chance, rounds_to_win)
    if own_needed <= 0 or their_needed <= 0:
        return race_chance(p, own_needed, their_needed)
    own, theirs = p * health[0], (1 - p) * health[1]
    this_round = own / (own + theirs) if own + theirs else p
    if_won = race_chance(p, own_needed - 1, their_needed)
    if_lost = race_chance(p, own_needed, their_needed - 1)
    return min(1.0, this_round * if_won + (1 - this_round) * if_lost)


def resolved(match: MatchRecord, now: float) -> MatchRecord:
    return replace(match, state="resolved", ended_at=now, chance=first_side_chance(match))


def first_side_chance(match: MatchRecord) -> float | None:
    """The first side's chance from where the match was left, or None with over two sides."""
    sides, position = sides_of(match), match.position
    if len(sides) != 2:
        return None
    if position.chance is not None:
        return position.chance
    own, theirs = (
        sum(
            position.health.get(each.player, float(each.player not in position.out))
            for each in side
        )
        / len(side)
        for side in sides
    )
    first, second = (mean_strength(match.terms, side) for side in sides)
    expected = win_chance(match.terms, first - second)
    score = (position.score[0], position.score[1])
    return position_chance(expected, match.terms.rounds_to_win, score, (own, theirs))
