"""The hidden skill: what a player's matches say of them, across kits and seasons.

Skill in a kit is a general part plus an offset for that kit. Each has a variance, which matches
shrink and time grows. A match is one Kalman step on Elo's curve: the surprise of its result is
shared out by variance, so a newcomer moves far and a regular little, and a win in one kit says
something of the others. All figures are rating points above a newcomer.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import msgspec

from daemon.core.model.records import Belief, MatchRecord, Participant
from daemon.core.rating.outcomes import are_partners, score_against, sides_of, verdict_for

GENERAL_VARIANCE = 170.0**2
OFFSET_VARIANCE = 60.0**2
"""A newcomer's. No variance grows past these."""
_GROWTH_PER_SECOND = 20 / 86400
_OFFSET_GROWTH_PER_MATCH = 3.0
_SLOPE = math.log(10) / 400
_MARGIN_SHARE = 0.25
"""How much of a result is the share of rounds won, and not the win itself."""
_RESOLVED_WEIGHT = 0.25
_RATING_VARIANCE = 70.0**2
"""How far a settled Elo rating strays from the truth."""
_MATCH_VARIANCE = 4 / _SLOPE**2
"""What one even match leaves unknown."""
_UNCOUNTED_MATCHES = 10
"""Taken to stand behind a rating, besides those known: an import may bring no counts."""

LOPSIDED = 0.75
"""A favourite's chance from which a match counts as no contest."""
NEWCOMER = Belief(0.0, GENERAL_VARIANCE, 0.0, OFFSET_VARIANCE)


class Skill(msgspec.Struct, array_like=True, gc=False):
    """All that is kept of one player."""

    general: float = 0.0
    variance: float = GENERAL_VARIANCE
    at: float = 0.0
    """When `variance` was true. 0 for an estimate from ratings, which does not age."""
    offsets: dict[str, tuple[float, float]] = {}
    """A mean and a variance, by the kit's key."""

    def belief(self, kit: str, now: float, rating_lead: float | None = None) -> Belief:
        """`rating_lead` is their rating there above the start, for a kit that taught nothing."""
        offset, offset_variance = self.offsets.get(kit) or (None, OFFSET_VARIANCE)
        if offset is None:
            trust = OFFSET_VARIANCE / (OFFSET_VARIANCE + _RATING_VARIANCE)
            offset = 0.0 if rating_lead is None else trust * (rating_lead - self.general)
        return Belief(self.general, self._variance_at(now), offset, offset_variance)

    def learn(self, kit: str, lesson: "Lesson", now: float) -> None:
        """Adds to what is known by now, which other matches may have changed since the claim."""
        offset, variance = self.offsets.get(kit) or (lesson.before.offset, OFFSET_VARIANCE)
        variance = variance * lesson.offset_kept + _OFFSET_GROWTH_PER_MATCH
        self.offsets[kit] = (
            round(offset + lesson.offset, 2),
            round(min(OFFSET_VARIANCE, variance), 1),
        )
        self.general = round(self.general + lesson.general, 2)
        self.variance = round(
            min(GENERAL_VARIANCE, self._variance_at(now) * lesson.general_kept), 1
        )
        self.at = max(self.at, float(int(now)))

    def _variance_at(self, now: float) -> float:
        idle = max(0.0, now - self.at) if self.at else 0.0
        return min(GENERAL_VARIANCE, self.variance + _GROWTH_PER_SECOND * idle)


class Lesson(NamedTuple):
    """What one match changes for one player: each mean by a sum, each variance by a factor."""

    before: Belief
    general: float
    offset: float
    general_kept: float
    offset_kept: float

    def undone(self) -> "Lesson":
        kept = 1 / self.general_kept, 1 / self.offset_kept
        return Lesson(self.before, -self.general, -self.offset, *kept)


_decode = msgspec.json.Decoder(Skill).decode


def unpack(text: str) -> Skill:
    return _decode(text) if text else Skill()


def pack(skill: Skill) -> str:
    return msgspec.json.encode(skill).decode()


def from_ratings(kits: Iterable[tuple[float, int]]) -> Skill:
    """A first estimate, from each kit's rating above the start and the matches behind it."""
    precision, weighted = 1 / GENERAL_VARIANCE, 0.0
    total = 0.0
    for lead, matches in kits:
        noise = _RATING_VARIANCE + _MATCH_VARIANCE / (matches + _UNCOUNTED_MATCHES)
        total += 1 / (noise + OFFSET_VARIANCE)
        weighted += lead / (noise + OFFSET_VARIANCE)
    # Elo has drawn the ratings towards the start already, so the mean is not drawn there again.
    return (
        Skill(round(weighted / total, 2), round(1 / (precision + total), 1)) if total else Skill()
    )


def win_chance(one: Sequence[Belief], other: Sequence[Belief]) -> float:
    """The first side's. Doubt draws it towards a half."""
    return _chance(*_compare(one, other))


def lessons(
    sides: Sequence[Sequence[Belief]], scores: Iterable[tuple[int, int, float]], weight: float = 1.0
) -> list[list[Lesson]]:
    """By side. Each of `scores` is two sides, and what the first scored against the second."""
    # One placing is in all of a side's pairs, so they say less than that many matches would.
    weight /= math.sqrt(len(sides) - 1)
    pulls, insights = [0.0] * len(sides), [0.0] * len(sides)
    for one, other, score in scores:
        lead, variance = _compare(sides[one], sides[other])
        chance = _chance(lead, variance)
        information = weight * _SLOPE**2 * chance * (1 - chance)
        damping = 1 + information * variance
        pull = weight * _SLOPE * (score - chance) / damping
        pulls[one] += pull
        pulls[other] -= pull
        insights[one] += information / damping
        insights[other] += information / damping
    return [
        [_lesson(each, pull / len(side), insight / len(side) ** 2) for each in side]
        for side, pull, insight in zip(sides, pulls, insights, strict=True)
    ]


def lessons_of(match: MatchRecord) -> Iterator[tuple[str, Lesson]]:
    """By player."""
    sides = sides_of(match)
    beliefs = [[each.skill for each in side if each.skill] for side in sides]
    if sum(map(len, beliefs)) == len(match.participants) and (scores := evidence(match, sides)):
        taught = lessons(beliefs, scores, _RESOLVED_WEIGHT if match.state == "resolved" else 1.0)
        for side, its_lessons in zip(sides, taught, strict=True):
            for each, lesson in zip(side, its_lessons, strict=True):
                yield each.player, lesson


def evidence(match: MatchRecord, sides: list[list[Participant]]) -> list[tuple[int, int, float]]:
    """The scores for `lessons`. Only a queued match between even sides of strangers has any."""
    position = match.position
    if match.challenge or match.one_address or verdict_for(match, 0) == "voided":
        return []
    has_position = any(position.score) or position.health or position.chance is not None
    # Without one, the chance that it was resolved by is only what the ratings expected.
    if (match.state == "resolved" and not has_position) or len(set(map(len, sides))) > 1:
        return []
    return [
        (one, other, _with_margin(match, one, other))
        for one, other in combinations(range(len(sides)), 2)
        if not are_partners(sides[one], sides[other])
    ]


def _with_margin(match: MatchRecord, one: int, other: int) -> float:
    score, rounds = score_against(match, one, other), match.position.score
    if (
        len(rounds) > 2
        or match.state == "resolved"
        or max(rounds) < max(2, match.terms.rounds_to_win)
    ):
        return score
    return score + _MARGIN_SHARE * (rounds[one] / sum(rounds) - score)


def _compare(one: Sequence[Belief], other: Sequence[Belief]) -> tuple[float, float]:
    lead = variance = 0.0
    for sign, side in (1, one), (-1, other):
        for each in side:
            lead += sign * (each.general + each.offset) / len(side)
            variance += (each.general_variance + each.offset_variance) / len(side) ** 2
    return lead, variance


def _chance(lead: float, variance: float) -> float:
    exponent = _SLOPE * lead / math.sqrt(1 + _SLOPE**2 * variance * math.pi / 8)
    return 0.5 + 0.5 * math.tanh(exponent / 2)


def _lesson(belief: Belief, pull: float, insight: float) -> Lesson:
    general, offset = belief.general_variance, belief.offset_variance
    kept = 1 / (1 + general * insight), 1 / (1 + offset * insight)
    return Lesson(belief, general * pull, offset * pull, *kept)
