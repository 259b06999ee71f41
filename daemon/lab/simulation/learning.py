"""`kitqueue simulate --learn`: ratings and skill are learnt by play, from a cold start.

It runs the daemon's own rating and skill formulas, but no queue: each match is one player's, with
the nearest of a few others who wait. That makes many seasons quick, and says nothing of waits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from statistics import correlation, fmean, linear_regression
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.model.records import MatchRecord, Participant, Position
from daemon.core.rating.estimates import as_rating
from daemon.core.rating.models import points_per_skill, terms_of
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.skill import LOPSIDED, Skill, lessons_of
from daemon.errors import KitqueueError
from daemon.lab.simulation.fights import Odds
from daemon.lab.simulation.population import KIT_SPREAD, SKILL_SPREAD

SEASONS = 6
"""The first two are not measured."""
_OTHERS_WAITING = 6
_MEDIAN_CAREER, _CAREER_SPREAD = 60, 1.2
_PARTY_SHARE = 0.3
_CHEAT_SHARE = 0.03
_SEASON_SECONDS = 30 * 86400

PairBy = Literal["rating", "skill"]
Habit = Literal["honest", "thrower", "booster", "feeder"]
"""A thrower loses every unrated match. A booster queues together with a second account, the
feeder, which loses whenever they meet."""


class Course(Struct, frozen=True):
    """All that a run depends on."""

    kits: tuple[Kit, ...]
    kits_each: int
    players: int
    matches: int
    keep: float
    """Of a rating's lead, at each season's end. 1 is as if there were no seasons."""
    cheats: bool
    seed: int


class Learnt(Struct, frozen=True):
    pair_by: PairBy
    lopsided: float
    """The share of matches whose favourite's true chance was 75% or more."""
    ladder: float | None
    """The rank correlation of rating and true skill at a season's end, averaged over the kits."""
    gains: dict[str, float]
    """By habit: the rating above that of honest players with the same true skill."""


@dataclass(slots=True, eq=False)
class _Person:
    name: str
    talent: float
    games_left: float
    habit: Habit
    feeder: "_Person | None" = None
    leads: dict[str, float] = field(default_factory=dict)
    ratings: dict[str, float] = field(default_factory=dict)
    experience: dict[str, int] = field(default_factory=dict)
    skill: Skill = field(default_factory=Skill)

    def rating(self, kit: Kit) -> float:
        return self.ratings.get(kit.id, kit.elo.starting_rating)


def learn(course: Course, pair_by: PairBy) -> Learnt:
    return _School(course, pair_by).run()


class _School:
    def __init__(self, course: Course, pair_by: PairBy) -> None:
        self._course, self._pair_by, self._rng = course, pair_by, Random(course.seed)
        self._terms = {
            it.id: replace(terms_of(it), by_skill=pair_by == "skill") for it in course.kits
        }
        self._now, self._born = 0.0, 0
        self._people = [self._newcomer() for _ in range(course.players)]
        self._seat_of = {person: seat for seat, person in enumerate(self._people)}
        self._seats: dict[str, list[int]] = {kit.id: [] for kit in course.kits}
        loadouts = list(dict.fromkeys(kit.loadout for kit in course.kits))
        for seat in range(course.players):
            chosen = self._rng.sample(loadouts, min(course.kits_each, len(loadouts)))
            for kit in course.kits:
                if kit.loadout in chosen:
                    self._seats[kit.id].append(seat)

    def run(self) -> Learnt:
        course = self._course
        kits = [kit for kit in course.kits if len(self._seats[kit.id]) >= kit.players]
        if not kits:
            raise KitqueueError("No kit has players enough for a match. Raise --players.")
        lopsided, ladders = list[bool](), list[float]()
        gains: dict[str, list[float]] = {}
        for season in range(SEASONS):
            played = [self._play(self._rng.choice(kits)) for _ in range(course.matches // SEASONS)]
            for kit in kits if season >= SEASONS // 3 else ():
                ladders += self._judge_ladder(kit, gains)
            lopsided += played if season >= SEASONS // 3 else ()
            self._rotate()
        means = {habit: round(fmean(each), 1) for habit, each in sorted(gains.items())}
        return Learnt(self._pair_by, fmean(lopsided), fmean(ladders) if ladders else None, means)

    def _newcomer(self, habit: Habit | None = None) -> _Person:
        rng, self._born = self._rng, self._born + 1
        if habit is None:
            cheats = self._course.cheats and rng.random() < 2 * _CHEAT_SHARE
            habit = ("thrower" if rng.random() < 0.5 else "booster") if cheats else "honest"
        career = _MEDIAN_CAREER * rng.lognormvariate(0, _CAREER_SPREAD)
        person = _Person(str(self._born), rng.gauss(0, SKILL_SPREAD), career, habit)
        person.feeder = self._newcomer("feeder") if habit == "booster" else None
        return person

    def _truth(self, person: _Person, kit: Kit) -> float:
        if kit.loadout not in person.leads:
            person.leads[kit.loadout] = person.talent + self._rng.gauss(0, KIT_SPREAD)
        return person.leads[kit.loadout] * points_per_skill(kit.elo.model, kit.rounds_to_win)

    def _strength(self, person: _Person, kit: Kit) -> float:
        if self._pair_by == "rating":
            return person.rating(kit)
        return as_rating(kit, person.skill.belief(kit.loadout, self._now), person.rating(kit))

    def _sides(self, kit: Kit) -> list[list[_Person]]:
        """In a team kit, some come with a friend, who is neither picked nor parted from them."""
        seats, rng = self._seats[kit.id], self._rng
        drawn = rng.sample(seats, min(len(seats), 1 + _OTHERS_WAITING * (kit.players - 1)))
        first, *waiting = (self._people[seat] for seat in drawn)
        sides: list[list[_Person]] = [[] for _ in range(kit.players // kit.team_size)]
        if kit.team_size > 1 and rng.random() < _PARTY_SHARE:
            sides[0] += first, waiting.pop()
        waiting += [first.feeder] if first.feeder else []
        strengths = {each: self._strength(each, kit) for each in (first, *sides[0], *waiting)}
        waiting.sort(key=lambda each: abs(strengths[each] - strengths[first]))
        solos = (waiting if sides[0] else [first, *waiting])[: kit.players - len(sides[0])]
        for solo in sorted(solos, key=strengths.__getitem__, reverse=True):
            with_room = (side for side in sides if len(side) < kit.team_size)
            min(with_room, key=lambda side: sum(map(strengths.__getitem__, side))).append(solo)
        return sides

    def _play(self, kit: Kit) -> bool:
        """Returns whether it was lopsided."""
        self._now += _SEASON_SECONDS * SEASONS / self._course.matches
        sides = self._sides(kit)
        odds = Odds(kit, [fmean([self._truth(each, kit) for each in side]) for side in sides])
        order = sorted(
            odds.order(self._rng), key=lambda side: any(_throws(it, kit) for it in sides[side])
        )
        people = {each.name: each for side in sides for each in side}
        match = self._record(kit, sides, tuple(1 + order.index(side) for side in range(len(sides))))
        for entry in entries_for(match) if kit.rated else ():
            person = people[entry.player]
            person.ratings[kit.id] = person.rating(kit) + (entry.delta or 0.0)
            person.experience[kit.id] = person.experience.get(kit.id, 0) + entry.experience
        for name, lesson in lessons_of(match):
            people[name].skill.learn(kit.loadout, lesson, self._now)
        for person in people.values():
            person.games_left -= 1
            if person.games_left <= 0 and (seat := self._seat_of.pop(person, None)) is not None:
                self._people[seat] = self._newcomer()
                self._seat_of[self._people[seat]] = seat
        return odds.favourite >= LOPSIDED

    def _record(
        self, kit: Kit, sides: list[list[_Person]], placings: tuple[int, ...]
    ) -> MatchRecord:
        participants = tuple(
            Participant(
                *(each.name, each.name, side, each.rating(kit), each.experience.get(kit.id, 0)),
                skill=each.skill.belief(kit.loadout, self._now),
            )
            for side, members in enumerate(sides)
            for each in members
        )
        terms, position = self._terms[kit.id], Position((0,) * len(sides))
        return MatchRecord(
            "", kit.id, 1, "finished", terms, participants, position, self._now, placings=placings
        )

    def _judge_ladder(self, kit: Kit, gains: dict[str, list[float]]) -> Iterator[float]:
        ranked = [person for person in self._people if kit.id in person.ratings]
        honest = [person for person in ranked if person.habit == "honest"]
        truths, ratings = [self._truth(it, kit) for it in honest], [it.rating(kit) for it in honest]
        if len(set(ratings)) > 2:
            yield correlation(_ranks(truths), _ranks(ratings))
            slope, base = linear_regression(truths, ratings)
            for cheat in (person for person in ranked if person.habit != "honest"):
                gain = cheat.rating(kit) - base - slope * self._truth(cheat, kit)
                gains.setdefault(cheat.habit, []).append(gain)

    def _rotate(self) -> None:
        keep, starts = (
            self._course.keep,
            {it.id: it.elo.starting_rating for it in self._course.kits},
        )
        for person in (each for it in self._people for each in (it, it.feeder) if each):
            kept = person.ratings.items() if keep else ()
            person.ratings = {kit: starts[kit] + keep * (it - starts[kit]) for kit, it in kept}


def _throws(person: _Person, kit: Kit) -> bool:
    return person.habit == "feeder" or (person.habit == "thrower" and not kit.rated)


def _ranks(values: Sequence[float]) -> list[int]:
    places = {
        index: place
        for place, index in enumerate(sorted(range(len(values)), key=values.__getitem__))
    }
    return [places[index] for index in range(len(values))]
