"""`kitqueue simulate --learn`: seasons in which ratings and skill are learnt from a cold start.

The residents of a `Town` make up the same `SimulatedCrowd` as in any other simulation, so one run
gives both the waits and the evenness of the matches.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import correlation, fmean, linear_regression
from typing import Literal

from msgspec import Struct

from daemon.config import Kit, Settings
from daemon.core import api
from daemon.errors import KitqueueError
from daemon.lab.network import Network
from daemon.lab.simulation.cheats import STRATEGIES, farm
from daemon.lab.simulation.crowd import SimulatedCrowd
from daemon.lab.simulation.measures import Summary, by_cohort, summarise
from daemon.lab.simulation.setup import for_trial
from daemon.lab.simulation.town import Town
from daemon.lab.simulation.trial import LEAST_MEASURED_SECONDS, Plan

SEASONS = 6
_UNMEASURED_SEASONS = 2
_THROWER_SHARE = 0.03
_GANGS_A_SEASON = 3
"""For each strategy."""
_MOST_SECONDS_A_MATCH = 600
"""A season ends early in a lobby where matches are rarer than this."""
_ROTATION_SECONDS = 10

PairBy = Literal["rating", "skill"]


@dataclass(frozen=True)
class Course:
    """Everything that a run depends on. The plan's `joins` plays no part."""

    plan: Plan
    players: int
    matches: int
    cheats: bool
    pair_by: PairBy = "skill"


class Learnt(Struct, frozen=True):
    pair_by: PairBy
    lopsided: float
    """The share of matches whose favourite's true chance was 75% or more."""
    mean_wait: float
    ladder: float | None
    """The rank correlation of rating and true skill at a season's end, averaged over the kits."""
    gains: dict[str, float]
    """The mean rating that each way of cheating gained over honest play."""
    everyone: Summary
    cohorts: dict[str, Summary]


def learn(course: Course) -> Learnt:
    plan = course.plan
    settings = _paired_by(for_trial(plan.settings, plan.kits), course.pair_by)
    with Network(settings, seed=plan.seed, draw=False) as network:
        return _Seasons(course, network).play()


class _Seasons:
    def __init__(self, course: Course, network: Network) -> None:
        plan, throwers = course.plan, _THROWER_SHARE if course.cheats else 0
        self._course, self._network = course, network
        self._town = Town(network, course.players, plan.kits_at_once, throwers, plan.seed)
        fight_seconds = plan.population.fight_seconds
        self._crowd = SimulatedCrowd(network, self._town, fight_seconds, plan.regions, plan.seed)
        self._rng = Random(f"{plan.seed}/cheats")
        self._ladders: list[float] = []
        self._gains: dict[str, list[float]] = {}

    def play(self) -> Learnt:
        for season in range(SEASONS):
            self._play_season()
            if season < _UNMEASURED_SEASONS:
                self._crowd.joins.clear()
            else:
                for kit in self._network.settings.config.kits.values():
                    self._judge_ladder(kit)
                self._let_gangs_farm()
            self._rotate()
        everyone = summarise(self._crowd.joins)
        if everyone.lopsided is None or everyone.wait is None:
            online = self._course.plan.online
            raise KitqueueError(f"No match formed with {online} players online. Raise --online.")
        return Learnt(
            self._course.pair_by,
            everyone.lopsided,
            everyone.wait.mean,
            round(fmean(self._ladders), 4) if self._ladders else None,
            {name: round(fmean(gains), 1) for name, gains in self._gains.items()},
            everyone,
            by_cohort(self._crowd.joins),
        )

    def _play_season(self) -> None:
        crowd, first = self._crowd, self._crowd.matches

        def goes_on() -> bool:
            seconds, played = crowd.measured_seconds, crowd.matches - first
            is_stalled = seconds > (played + 1) * _MOST_SECONDS_A_MATCH
            is_due = played >= self._course.matches / SEASONS and seconds >= LEAST_MEASURED_SECONDS
            return not (is_due or is_stalled)

        crowd.open(self._course.plan.online)
        crowd.play_while(goes_on)
        crowd.close()

    def _judge_ladder(self, kit: Kit) -> None:
        """Notes how well ratings sort the honest, and where throwers stand beside their equals."""
        residents = self._town.residents.values()
        ranked = [it for it in residents if kit.id in it.ratings and not it.has_farmed]
        honest = [it for it in ranked if not it.throws_unrated]
        leads = [it.leads[kit.loadout] for it in honest]
        ratings = [it.ratings[kit.id] for it in honest]
        if len(set(ratings)) > 2:
            self._ladders.append(correlation(_ranks(leads), _ranks(ratings)))
            slope, base = linear_regression(leads, ratings)
            for thrower in (it for it in ranked if it.throws_unrated):
                gain = thrower.ratings[kit.id] - base - slope * thrower.leads[kit.loadout]
                self._gains.setdefault("thrower", []).append(gain)

    def _let_gangs_farm(self) -> None:
        for name, strategy in STRATEGIES.items() if self._course.cheats else ():
            for _ in range(_GANGS_A_SEASON):
                if (gain := farm(self._network, self._town, strategy, self._rng)) is not None:
                    self._gains.setdefault(name, []).append(gain)

    def _rotate(self) -> None:
        self._network.admin(api.RotateSeason())
        self._network.advance(_ROTATION_SECONDS)
        for resident in self._town.residents.values():
            resident.ratings.clear()


def _paired_by(settings: Settings, pair_by: PairBy) -> Settings:
    kits = {
        key: kit.model_copy(update={"elo": kit.elo.model_copy(update={"pair_by": pair_by})})
        for key, kit in settings.config.kits.items()
    }
    return replace(settings, config=settings.config.model_copy(update={"kits": kits}))


def _ranks(values: Sequence[float]) -> list[int]:
    order = sorted(range(len(values)), key=values.__getitem__)
    places = {index: place for place, index in enumerate(order)}
    return [places[index] for index in range(len(values))]
