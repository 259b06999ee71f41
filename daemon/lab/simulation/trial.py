"""One run: a fixed number of players who log in, queue, fight and make way for others."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from ipaddress import IPv4Address
from itertools import count
from random import Random
from statistics import fmean
from typing import NamedTuple

from daemon.config import Settings
from daemon.config.models import MAX_KITS
from daemon.core.model.events import Event, JoinRefused, MatchFound, MatchStarted
from daemon.core.rating.outcomes import sides_of
from daemon.lab.network import Network
from daemon.lab.network.player import FakePlayer
from daemon.lab.simulation.fights import Odds
from daemon.lab.simulation.population import MEAN_PAUSE_SECONDS, Cohort, Person, Population
from daemon.lab.simulation.setup import for_trial
from plugin_protocol.messages import Platform

PATIENCE_SECONDS = 180
"""After this wait a player gives up and logs out."""
_WARM_UP_SECONDS = PATIENCE_SECONDS
_LEAST_MEASURED_SECONDS = 60
_MEAN_MATCHES_A_VISIT = 6
_SHARED_ADDRESS_SHARE = 0.03
_PLATFORMS: dict[Platform, float] = {"pc": 0.8, "mobile": 0.15, "console": 0.05}
_MEDIAN_PING = 50
_MATCHES_AFFORDED = 1000
_FIRST_ADDRESS = IPv4Address("10.0.0.1")


@dataclass(frozen=True)
class Plan:
    """All that a run depends on."""

    settings: Settings
    population: Population
    kits: tuple[str, ...]
    kits_each: int
    online: int
    joins: int
    """How many waits to measure, at least."""
    seed: int

    @property
    def kits_at_once(self) -> int:
        return min(self.kits_each, len(self.kits), self.settings.config.queue.max_kits or MAX_KITS)


class Game(NamedTuple):
    """A match, as one player had it. The chances are true ones; see `Odds`."""

    kit: str
    gap: float
    players: int
    favourite: float
    outright: float
    own_chance: float


class Join(NamedTuple):
    cohort: Cohort
    kits: tuple[str, ...]
    wait: float
    game: Game | None
    """None if they gave up."""


class Outcome(NamedTuple):
    joins: list[Join]
    seconds: float


@dataclass(slots=True, eq=False)
class _Guest:
    player: FakePlayer
    person: Person
    seat: Random
    """Draws the people who take this place in turn, so they are the same under any settings."""
    matches_left: int
    waiting_since: float | None = None


def run_trial(plan: Plan) -> Outcome:
    with Network(for_trial(plan.settings, plan.kits), seed=plan.seed, draw=False) as network:
        return _Trial(plan, network).run()


class _Trial:
    def __init__(self, plan: Plan, network: Network) -> None:
        self._plan = plan
        self._network = network
        self._server = network.add_server("lab")
        self._kits = network.settings.config.kits
        self._rng = Random(plan.seed)
        self._numbers = count()
        self._agenda: list[tuple[int, int, Callable[[], None]]] = []
        self._guests: dict[str, _Guest] = {}
        self._odds: dict[str, Odds] = {}
        self._last_address: str | None = None
        self._joins: list[Join] = []
        network.on_event.append(self._hear)

    def run(self) -> Outcome:
        plan, network = self._plan, self._network
        # Spread over one round of pause and fight, so that they do not all queue in waves.
        round_seconds = min(_WARM_UP_SECONDS, plan.population.fight_seconds + MEAN_PAUSE_SECONDS)
        for number in range(plan.online):
            seat = Random(f"{plan.seed}/{number}")
            self._after(self._rng.uniform(0, round_seconds), partial(self._log_in, seat))
        measured = 0.0
        while len(self._joins) < plan.joins or measured < _LEAST_MEASURED_SECONDS:
            second = self._agenda[0][0]
            # Players act midway between two ticks, which is where they do on average.
            if not network.tick_towards(second + 0.5):
                with network.at_once():
                    while self._agenda and self._agenda[0][0] == second:
                        heappop(self._agenda)[2]()
            measured = network.elapsed - _WARM_UP_SECONDS
        return Outcome(self._joins, measured)

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        second = math.floor(self._network.elapsed) + max(1, round(seconds))
        heappush(self._agenda, (second, next(self._numbers), action))

    def _log_in(self, seat: Random) -> None:
        number = next(self._numbers)
        person = self._plan.population.draw(
            seat, list(self._kits.values()), self._plan.kits_at_once
        )
        if seat.random() >= _SHARED_ADDRESS_SHARE or self._last_address is None:
            self._last_address = str(_FIRST_ADDRESS + number)
        player = self._network.join(
            f"P{number}",
            standings={kit: ability.standing for kit, ability in person.kits.items()},
            coins=_MATCHES_AFFORDED * max(self._kits[kit].stake for kit in person.kits),
            ip=self._last_address,
            level=person.level,
            platform=seat.choices(list(_PLATFORMS), list(_PLATFORMS.values()))[0],
            ping=round(_MEDIAN_PING * seat.lognormvariate(0, 0.5)),
        )
        matches = 1 + math.floor(seat.expovariate(1 / (_MEAN_MATCHES_A_VISIT - 0.5)))
        guest = self._guests[player.id] = _Guest(player, person, seat, matches)
        self._pause(guest)

    def _log_out(self, guest: _Guest) -> None:
        guest.player.quit()
        del self._guests[guest.player.id], self._network.players[guest.player.name]
        self._log_in(guest.seat)

    def _pause(self, guest: _Guest) -> None:
        self._after(self._rng.expovariate(1 / MEAN_PAUSE_SECONDS), partial(self._queue, guest))

    def _queue(self, guest: _Guest) -> None:
        if not guest.matches_left:
            self._log_out(guest)
            return
        guest.waiting_since = self._network.now
        for kit in guest.person.kits:
            guest.player.type(f"/queue {self._kits[kit].address}")
        self._after(PATIENCE_SECONDS, partial(self._give_up, guest, guest.waiting_since))

    def _give_up(self, guest: _Guest, since: float) -> None:
        if guest.waiting_since == since:
            self._note(guest, PATIENCE_SECONDS, None)
            self._log_out(guest)

    def _finish(self, match: str) -> None:
        fight = self._server.fights[match]
        self._odds.pop(match).play(fight, self._rng)
        for side in fight.sides:
            for player in side:
                self._guests[player].matches_left -= 1
                self._pause(self._guests[player])

    def _hear(self, event: Event) -> None:
        if isinstance(event, MatchFound):
            self._found(event)
        elif isinstance(event, MatchStarted):
            seconds = self._plan.population.fight_seconds * self._rng.uniform(0.5, 1.5)
            self._after(seconds, partial(self._finish, event.match.id))
        elif isinstance(event, JoinRefused):
            raise AssertionError(f"a simulated player was refused: {event.reason}")
        # Nobody reads them later, and a long run would keep very many.
        self._network.events.clear()

    def _found(self, event: MatchFound) -> None:
        match = event.match
        skills = [
            fmean([self._guests[each.player].person.kits[match.kit].skill for each in side])
            for side in sides_of(match)
        ]
        odds = self._odds[match.id] = Odds(self._kits[match.kit], skills)
        shared = (match.kit, event.gap, len(match.participants), odds.favourite, odds.outright)
        for each, wait in zip(match.participants, event.waits, strict=True):
            self._note(self._guests[each.player], wait, Game(*shared, odds.chance_of(each.side)))

    def _note(self, guest: _Guest, wait: float, game: Game | None) -> None:
        guest.waiting_since = None
        if self._network.elapsed > _WARM_UP_SECONDS:
            self._joins.append(Join(guest.person.cohort, tuple(guest.person.kits), wait, game))
