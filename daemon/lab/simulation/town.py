"""Simulates returning players, whose skill the daemon must learn from their matches."""

from dataclasses import dataclass, field
from random import Random

from daemon.config import Kit
from daemon.core.model.events import Event, MatchClosed
from daemon.core.model.records import Standing
from daemon.lab.network import Network
from daemon.lab.network.player import FakePlayer
from daemon.lab.simulation.accounts import Accounts
from daemon.lab.simulation.crowd import Visitor
from daemon.lab.simulation.population import (
    EXTREME_TALENT,
    Ability,
    Person,
    cohort_of,
    draw_lead,
    true_skill,
)

_MEDIAN_CAREER, _CAREER_SPREAD = 60, 1.2


@dataclass(slots=True, eq=False)
class Resident:
    player: FakePlayer
    talent: float
    """In standard deviations from the mean."""
    leads: dict[str, float]
    """Their true skill above the mean in each kit that they play, by the kit's key."""
    career: float
    """The matches after which they leave for good."""
    throws_unrated: bool
    played: int = 0
    has_farmed: bool = False
    ratings: dict[str, float] = field(default_factory=dict)
    """In the queues that they have played this season."""


class Town:
    """When a resident's career ends, a newcomer takes their place."""

    def __init__(
        self, network: Network, size: int, kits_each: int, thrower_share: float, seed: int
    ) -> None:
        self.accounts = Accounts(network)
        self.residents: dict[str, Resident] = {}
        """By UUID."""
        self._rng = Random(f"{seed}/town")
        self._thrower_share = thrower_share
        self._types: dict[str, list[Kit]] = {}
        for kit in network.settings.config.kits.values():
            self._types.setdefault(kit.loadout, []).append(kit)
        self._kits_each = min(kits_each, len(self._types))
        self._offline = [self._newcomer() for _ in range(size)]
        network.on_event.append(self._note_ratings)

    def arrive(self, seat: Random) -> Visitor:
        """Any offline resident comes, and picks one type of each of their kits for this visit."""
        resident = self._offline.pop(seat.randrange(len(self._offline)))
        abilities = {}
        for loadout, lead in resident.leads.items():
            kit = seat.choice(self._types[loadout])
            abilities[kit.address] = Ability(true_skill(kit, lead), Standing())
        cohort = cohort_of(not resident.played, resident.talent, -EXTREME_TALENT, EXTREME_TALENT)
        left = resident.career - resident.played
        return Visitor(resident.player, Person(abilities, 0, cohort), left, resident.throws_unrated)

    def leave(self, visitor: Visitor, matches: int) -> None:
        resident = self.residents[visitor.player.id]
        resident.played += matches
        if resident.played >= resident.career:
            del self.residents[resident.player.id]
            self.accounts.close(resident.player)
            resident = self._newcomer()
        self._offline.append(resident)

    def _newcomer(self) -> Resident:
        rng = self._rng
        talent, loadouts = rng.gauss(), rng.sample(list(self._types), self._kits_each)
        resident = Resident(
            self.accounts.open(rng),
            talent,
            {loadout: draw_lead(rng, talent) for loadout in loadouts},
            _MEDIAN_CAREER * rng.lognormvariate(0, _CAREER_SPREAD),
            throws_unrated=rng.random() < self._thrower_share,
        )
        self.residents[resident.player.id] = resident
        return resident

    def _note_ratings(self, event: Event) -> None:
        if not isinstance(event, MatchClosed):
            return
        for change in event.changes:
            if change.after is not None and (resident := self.residents.get(change.player)):
                resident.ratings[event.match.kit] = change.after
