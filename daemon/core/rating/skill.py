"""The hidden skill: what a player's matches say of them, across kits and seasons.

Skill in a kit is a general part plus an offset for that kit. Each has a variance, which matches
shrink and time grows. A match is one Kalman step on Elo's curve: the surprise of its result is
shared out by variance, so a newcomer moves far and a regular little, and a win in one kit says
something of the others. All figures are rating points above a newcomer.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import msgspec

from daemon.core.model.records import Belief, Entry, MatchRecord, Participant, Position
from daemon.core.rating import meetings, windfalls
from daemon.core.rating.meetings import Meetings, Rematches
from daemon.core.rating.outcomes import (
    are_partners,
    score_against,
    share_address,
    sides_of,
    verdict_for,
)
from daemon.core.rating.windfalls import NO_WINDFALL, Windfall

GENERAL_VARIANCE = 185.0**2
OFFSET_VARIANCE = 60.0**2
"""A newcomer has these two variances, and nobody's grow past them."""
_DAY = 86400
_GROWTH_PER_SECOND = 20 / _DAY
_OFFSET_GROWTH_PER_MATCH = 3.0
_SLOPE = math.log(10) / 400
_UNPRACTISED = 60.0
"""How far under their skill a newcomer is expected to play. It fades as the variance does."""
_MARGIN_SHARE = 0.25
"""The part of a result that is the share of rounds won, and not the win itself."""
_RESOLVED_WEIGHT = 0.25
_RATING_VARIANCE = 70.0**2
"""How far a settled Elo rating strays from the true skill."""
_MATCH_VARIANCE = 4 / _SLOPE**2
"""The variance of a skill that is estimated from one even match."""
_UNCOUNTED_MATCHES = 10
"""Matches assumed behind a rating besides the known ones, since an import may bring no counts."""

LOPSIDED = 0.75
"""A match is lopsided when its favourite's chance is this or more."""
NEWCOMER = Belief(0.0, GENERAL_VARIANCE, 0.0, OFFSET_VARIANCE)

Scores = Sequence[tuple[int, int, float]]
"""Each entry is two sides, and what the first scored against the second."""


class Skill(msgspec.Struct, array_like=True, gc=False):
    """Everything that is stored about one player's skill."""

    general: float = 0.0
    variance: float = GENERAL_VARIANCE
    at: float = 0.0
    """The time of their last match. It is 0 for an estimate from ratings, which does not age."""
    offsets: dict[str, tuple[float, float]] = {}
    """The mean and the variance of each kit's offset, by the kit's key."""
    opponents: Meetings = ()
    windfalls: dict[str, float] = {}
    """What they have lately won from new accounts, by the kit's key."""
    references: list[int] | None = None
    """The tags of the known players whom they have played. Only a new account has this list."""

    def belief(self, kit: str, now: float, rating_lead: float | None = None) -> Belief:
        """Their skill in one kit.

        `rating_lead` is how far their rating there is above the start. It stands in for the offset
        until a match in that kit has taught one.
        """
        offset, offset_variance = self.offsets.get(kit) or (None, OFFSET_VARIANCE)
        if offset is None:
            trust = OFFSET_VARIANCE / (OFFSET_VARIANCE + _RATING_VARIANCE)
            offset = 0.0 if rating_lead is None else trust * (rating_lead - self.general)
        windfall = sum(self.windfalls.values(), 0.0)
        variance, is_new = self._variance_at(now), self.references is not None
        return Belief(self.general, variance, offset, offset_variance, windfall, is_new)

    def meetings_at(self, now: float) -> Meetings:
        return meetings.aged(self.opponents, int(now // _DAY - self.at // _DAY))

    def learn(self, kit: str, lesson: "Lesson", now: float) -> None:
        """Adds a lesson to today's skill, which other matches may have changed since the claim."""
        if self.references is None and self.is_new:
            self.references = []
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
        met = self.meetings_at(now)
        if lesson.is_reversal:
            self.opponents = meetings.without_match(met, lesson.opponents)
        else:
            # Otherwise spare accounts could make a newcomer forget a known friend.
            known = self.references and [*self.references, *map(meetings.tag_of, lesson.references)]
            self.opponents = meetings.with_match(met, lesson.opponents, ahead=known or ())
        if self.windfalls or lesson.windfall.gained:
            self.windfalls = lesson.windfall.added_to(self.windfalls, kit)
        self.at = max(self.at, float(int(now)))
        if self.references is not None:
            had, seen = set(self.references), set(map(meetings.tag_of, lesson.references))
            tags = had - seen if lesson.is_reversal else had | seen
            self.references = sorted(tags)[: windfalls.REFERENCES]
            if self.is_waiting and len(tags) >= windfalls.REFERENCES:
                self.references = None

    @property
    def is_new(self) -> bool:
        return self.references is not None or self.variance > windfalls.NEW_VARIANCE

    @property
    def is_waiting(self) -> bool:
        """Whether only a lack of references keeps them new."""
        return self.references is not None and self.variance <= windfalls.NEW_VARIANCE

    def _variance_at(self, now: float) -> float:
        idle = max(0.0, now - self.at) if self.at else 0.0
        return min(GENERAL_VARIANCE, self.variance + _GROWTH_PER_SECOND * idle)


class Lesson(NamedTuple):
    """What one match teaches about one player: a sum for each mean, a factor for each variance."""

    before: Belief
    general: float
    offset: float
    general_kept: float
    offset_kept: float
    opponents: Sequence[str] = ()
    references: Sequence[str] = ()
    """The known players among their opponents."""
    windfall: Windfall = NO_WINDFALL
    is_reversal: bool = False

    def undone(self) -> "Lesson":
        kept = 1 / self.general_kept, 1 / self.offset_kept
        means = -self.general, -self.offset
        windfall = self.windfall.undone()
        met = self.opponents, self.references
        return Lesson(self.before, *means, *kept, *met, windfall, is_reversal=True)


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
    """The first side's chance to beat the second. Uncertainty draws it towards a half."""
    return _chance(*_compare(one, other))


def lessons(
    sides: Sequence[Sequence[Belief]],
    scores: Scores,
    weight: float = 1.0,
    rematches: Rematches = (),
) -> list[list[Lesson]]:
    """The Kalman step: a lesson for each belief in `sides`."""
    # One placing is in all of a side's pairs, so they say less than that many matches would.
    weight /= math.sqrt(len(sides) - 1)
    pulls, insights = [0.0] * len(sides), [0.0] * len(sides)
    for one, other, score in scores:
        counted = weight * meetings.weight_among(rematches, one, other)
        lead, variance = _compare(sides[one], sides[other])
        chance = _chance(lead, variance)
        information = counted * _SLOPE**2 * chance * (1 - chance)
        damping = 1 + information * variance
        pull = counted * _SLOPE * (score - chance) / damping
        pulls[one] += pull
        pulls[other] -= pull
        insights[one] += information / damping
        insights[other] += information / damping
    return [
        [_lesson(each, pull / len(side), insight / len(side) ** 2) for each in side]
        for side, pull, insight in zip(sides, pulls, insights, strict=True)
    ]


def lessons_by_player(
    sides: Sequence[Mapping[str, Belief]],
    scores: Scores,
    rematches: Rematches,
    weight: float = 1.0,
    entries: Iterable[Entry] = (),
) -> Iterator[tuple[str, Lesson]]:
    """Each player's UUID with their lesson, which also names the opponents that it came from."""
    opponents: list[list[str]] = [[] for _ in sides]
    for one, other, _ in scores:
        opponents[one] += sides[other]
        opponents[other] += sides[one]
    known = {player for side in sides for player in side if not windfalls.is_new(side[player])}
    won = {it.player: Windfall(it.windfall, it.windfall_kept) for it in entries}
    taught = lessons([list(side.values()) for side in sides], scores, weight, rematches)
    for side, its_lessons, faced in zip(sides, taught, opponents, strict=True):
        references = [it for it in faced if it in known]
        for player, lesson in zip(side, its_lessons, strict=True) if faced else ():
            # A known player remembers only known ones, or spare accounts could push a friend out.
            met = references if player in known else faced
            yield player, Lesson(*lesson[:5], met, references, won.get(player, NO_WINDFALL))


def lessons_of(match: MatchRecord, entries: Iterable[Entry]) -> Iterator[tuple[str, Lesson]]:
    """What a closed match teaches, as each player's UUID with their lesson."""
    sides = sides_of(match)
    beliefs = [{each.player: each.skill for each in side if each.skill} for side in sides]
    if sum(map(len, beliefs)) == len(match.participants) and (scores := evidence(match, sides)):
        weight = _RESOLVED_WEIGHT if match.state == "resolved" else 1.0
        yield from lessons_by_player(beliefs, scores, match.rematches, weight, entries)


def evidence(match: MatchRecord, sides: list[list[Participant]]) -> Scores:
    """The scores that skill learns from: those between equal sides of strangers from a queue."""
    if not match.is_queued or match.one_address or verdict_for(match, 0) == "voided":
        return []
    # An untouched match is resolved by what was expected of it, which is no news.
    if (match.state == "resolved" and _is_untouched(match.position)) or len({*map(len, sides)}) > 1:
        return []
    return [
        (one, other, _with_margin(match, one, other))
        for one, other in combinations(range(len(sides)), 2)
        if not (are_partners(sides[one], sides[other]) or share_address(sides[one], sides[other]))
    ]


def _is_untouched(position: Position) -> bool:
    is_hurt = any(health < 1 for health in position.health.values())
    return not (any(position.score) or is_hurt or position.chance is not None)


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
    """The first side's expected lead in this match, and the variance of that lead."""
    lead = variance = 0.0
    for sign, side in (1, one), (-1, other):
        for each in side:
            rust = _UNPRACTISED * each.general_variance / GENERAL_VARIANCE
            lead += sign * (each.general + each.offset - rust) / len(side)
            variance += (each.general_variance + each.offset_variance) / len(side) ** 2
    return lead, variance


def _chance(lead: float, variance: float) -> float:
    exponent = _SLOPE * lead / math.sqrt(1 + _SLOPE**2 * variance * math.pi / 8)
    return 0.5 + 0.5 * math.tanh(exponent / 2)


def _lesson(belief: Belief, pull: float, insight: float) -> Lesson:
    general, offset = belief.general_variance, belief.offset_variance
    kept = 1 / (1 + general * insight), 1 / (1 + offset * insight)
    return Lesson(belief, general * pull, offset * pull, *kept)
