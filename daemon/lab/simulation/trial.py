"""Runs one simulation in which each player joins once, with a rating near their true skill."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from daemon.config import Settings
from daemon.config.models import MAX_KITS
from daemon.lab.network import Network
from daemon.lab.simulation.accounts import Accounts
from daemon.lab.simulation.crowd import Join, SimulatedCrowd, Visitor
from daemon.lab.simulation.population import Population
from daemon.lab.simulation.setup import for_trial

LEAST_MEASURED_SECONDS = 60


@dataclass(frozen=True)
class Plan:
    """Everything that a run depends on."""

    settings: Settings
    population: Population
    kits: tuple[str, ...]
    kits_each: int
    online: int
    joins: int
    """How many waits to measure, at least."""
    seed: int
    regions: int = 1

    @property
    def kits_at_once(self) -> int:
        return min(self.kits_each, len(self.kits), self.settings.config.queue.max_kits or MAX_KITS)


class Outcome(NamedTuple):
    joins: list[Join]
    seconds: float


def run_trial(plan: Plan) -> Outcome:
    with Network(for_trial(plan.settings, plan.kits), seed=plan.seed, draw=False) as network:
        strangers = _Strangers(plan, network)
        crowd = SimulatedCrowd(
            network, strangers, plan.population.fight_seconds, plan.regions, plan.seed
        )
        crowd.open(plan.online)
        crowd.play_while(
            lambda: len(crowd.joins) < plan.joins or crowd.measured_seconds < LEAST_MEASURED_SECONDS
        )
        return Outcome(crowd.joins, crowd.measured_seconds)


class _Strangers:
    def __init__(self, plan: Plan, network: Network) -> None:
        self._plan, self._accounts = plan, Accounts(network)
        self._kits = list(network.settings.config.kits.values())
        self._ids = {kit.address: kit.id for kit in self._kits}

    def arrive(self, seat: Random) -> Visitor:
        person = self._plan.population.draw(seat, self._kits, self._plan.kits_at_once)
        standings = {self._ids[kit]: ability.standing for kit, ability in person.kits.items()}
        return Visitor(self._accounts.open(seat, person.level, standings), person)

    def leave(self, visitor: Visitor, matches: int) -> None:
        self._accounts.close(visitor.player)
