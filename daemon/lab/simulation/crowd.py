"""The one simulator: a crowd that logs in, queues and fights on the real core and store.

A fixed number of seats are filled by visitors. Each pauses, queues, fights, and after a few matches
makes way for the next. `Visitors` says who they are, and is all that differs between experiments.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from itertools import count
from random import Random
from statistics import fmean
from typing import NamedTuple, Protocol

from daemon.core.model.events import Event, JoinRefused, MatchFound, MatchStarted
from daemon.core.model.records import MatchRecord
from daemon.core.rating.outcomes import gap_of, sides_of
from daemon.lab.network import Network
from daemon.lab.network.player import FakePlayer
from daemon.lab.simulation.fights import Odds
from daemon.lab.simulation.population import MEAN_PAUSE_SECONDS, Cohort, Person

PATIENCE_SECONDS = 180
"""After this wait a player gives up and logs out."""
WARM_UP_SECONDS = PATIENCE_SECONDS
"""Nothing is measured for this long after the crowd begins to log in."""
_MEAN_MATCHES_A_VISIT = 6


class Game(NamedTuple):
    """A match, as one player had it. The chances are true ones; see `Odds`."""

    kit: str
    """The queue's `Kit.address`."""
    gap: float
    players: int
    favourite: float
    outright: float
    crosses_regions: bool
    own_chance: float


class Join(NamedTuple):
    cohort: Cohort
    kits: tuple[str, ...]
    wait: float
    game: Game | None
    """None if they gave up."""


class Visitor(NamedTuple):
    player: FakePlayer
    """Known to the network, and offline."""
    person: Person
    most_matches: float = math.inf
    throws_unrated: bool = False


class Visitors(Protocol):
    def arrive(self, seat: Random) -> Visitor:
        """Chooses who takes a seat, drawing from that seat's own random numbers."""

    def leave(self, visitor: Visitor, matches: int) -> None:
        """Hears that a visitor has logged out, after that many matches."""


@dataclass(slots=True, eq=False)
class _Guest:
    visitor: Visitor
    seat: Random
    home: str
    """Their server. Each server is a region."""
    planned: float
    played: int = 0
    waiting_since: float | None = None


class SimulatedCrowd:
    def __init__(
        self, network: Network, visitors: Visitors, fight_seconds: float, regions: int, seed: int
    ) -> None:
        self.joins: list[Join] = []
        self.matches = 0
        self._network, self._visitors = network, visitors
        self._fight_seconds, self._seed = fight_seconds, seed
        self._servers = [f"region-{number + 1}" for number in range(regions)]
        for name in self._servers:
            network.add_server(name, region=name if regions > 1 else None)
        self._kits = network.settings.config.kits
        self._rng = Random(seed)
        self._numbers, self._seats = count(), count()
        self._agenda: list[tuple[int, int, Callable[[], None]]] = []
        self._guests: dict[str, _Guest] = {}
        self._odds: dict[str, Odds] = {}
        self._opened_at: float | None = None

    @property
    def measured_seconds(self) -> float:
        """The time since the warm-up ended. It is negative before that, and while closed."""
        if self._opened_at is None:
            return -math.inf
        return self._network.elapsed - self._opened_at - WARM_UP_SECONDS

    def open(self, online: int) -> None:
        self._opened_at = self._network.elapsed
        self._network.on_event.append(self._hear)
        # Spread over one round of pause and fight, so that they do not all queue in waves.
        round_seconds = min(WARM_UP_SECONDS, self._fight_seconds + MEAN_PAUSE_SECONDS)
        for _ in range(online):
            # With numbers of its own, a seat sees the same people under any settings.
            seat = Random(f"{self._seed}/{next(self._seats)}")
            self._after(self._rng.uniform(0, round_seconds), partial(self._log_in, seat))

    def play_while(self, goes_on: Callable[[], object]) -> None:
        network, agenda = self._network, self._agenda
        while goes_on():
            second = agenda[0][0]
            # Players act midway between two ticks, which is where they do on average.
            if not network.tick_towards(second + 0.5):
                with network.at_once():
                    while agenda and agenda[0][0] == second:
                        heappop(agenda)[2]()

    def close(self) -> None:
        """Lets everyone finish their match and log out. None of that is measured."""
        self._opened_at = None
        self.play_while(lambda: self._guests)
        self._agenda.clear()
        self._network.on_event.remove(self._hear)

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        second = math.floor(self._network.elapsed) + max(1, round(seconds))
        heappush(self._agenda, (second, next(self._numbers), action))

    def _log_in(self, seat: Random) -> None:
        if self._opened_at is None:
            return
        visitor, home = self._visitors.arrive(seat), seat.choice(self._servers)
        matches = 1 + math.floor(seat.expovariate(1 / (_MEAN_MATCHES_A_VISIT - 0.5)))
        guest = _Guest(visitor, seat, home, min(matches, visitor.most_matches))
        self._guests[self._network.join(visitor.player.name, home).id] = guest
        self._pause(guest)

    def _log_out(self, guest: _Guest) -> None:
        guest.visitor.player.quit()
        del self._guests[guest.visitor.player.id]
        self._visitors.leave(guest.visitor, guest.played)
        self._log_in(guest.seat)

    def _pause(self, guest: _Guest) -> None:
        self._after(self._rng.expovariate(1 / MEAN_PAUSE_SECONDS), partial(self._queue, guest))

    def _queue(self, guest: _Guest) -> None:
        if guest.played >= guest.planned or self._opened_at is None:
            self._log_out(guest)
            return
        guest.waiting_since = self._network.now
        guest.visitor.player.chat.clear()
        for kit in guest.visitor.person.kits:
            guest.visitor.player.type(f"/queue {kit}")
        self._after(PATIENCE_SECONDS, partial(self._give_up, guest, guest.waiting_since))

    def _give_up(self, guest: _Guest, since: float) -> None:
        if guest.waiting_since == since:
            self._note(guest, PATIENCE_SECONDS, None)
            guest.visitor.player.type("/leavequeue")
            self._log_out(guest)

    def _finish(self, match: MatchRecord) -> None:
        fight = self._network.servers[match.server].fights[match.id]
        guests = [(each.side, self._guests[each.player]) for each in match.participants]
        thrown = {side for side, it in guests if it.visitor.throws_unrated}
        self._odds.pop(match.id).play(fight, self._rng, () if match.terms.rated else thrown)
        for _, guest in guests:
            guest.played += 1
            self._pause(guest)

    def _hear(self, event: Event) -> None:
        if isinstance(event, MatchFound):
            self._found(event)
        elif isinstance(event, MatchStarted):
            seconds = self._fight_seconds * self._rng.uniform(0.5, 1.5)
            self._after(seconds, partial(self._finish, event.match))
        elif isinstance(event, JoinRefused):
            raise AssertionError(f"a simulated player was refused: {event.reason}")
        # Nobody reads them later, and a long run would keep very many.
        self._network.events.clear()

    def _found(self, event: MatchFound) -> None:
        match, guests, kit = event.match, self._guests, self._kits[event.match.kit]
        self.matches += 1
        skills = [
            fmean([guests[each.player].visitor.person.kits[kit.address].skill for each in side])
            for side in sides_of(match)
        ]
        odds = self._odds[match.id] = Odds(kit, skills)
        crosses = len({guests[each.player].home for each in match.participants}) > 1
        size = len(match.participants)
        shared = (kit.address, gap_of(match), size, odds.favourite, odds.outright, crosses)
        for each, wait in zip(match.participants, match.waits, strict=True):
            self._note(guests[each.player], wait, Game(*shared, odds.chance_of(each.side)))

    def _note(self, guest: _Guest, wait: float, game: Game | None) -> None:
        guest.waiting_since, person = None, guest.visitor.person
        if self.measured_seconds > 0:
            self.joins.append(Join(person.cohort, tuple(person.kits), wait, game))
