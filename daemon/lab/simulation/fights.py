"""How a simulated fight goes, by the sides' true skills."""

from collections.abc import Collection, Sequence
from itertools import combinations
from random import Random
from statistics import fmean

from daemon.config import Kit
from daemon.core.rating.models import terms_of, win_chance
from daemon.lab.network.server import Fight

_LEAST_CHANCE = 1e-9


class Odds:
    """Any two sides finish in the order that the kit's own rating curve gives for their skills."""

    def __init__(self, kit: Kit, skills: Sequence[float]) -> None:
        terms, best = terms_of(kit), max(skills)
        chances = [max(_LEAST_CHANCE, win_chance(terms, skill - best)) for skill in skills]
        self._strengths = [chance / (1 - chance) for chance in chances]

    @property
    def favourite(self) -> float:
        """The better side's chance to finish ahead, averaged over each pair of sides.

        It is ½ in an even match of any size, so that duels and free-for-alls can be compared.
        """
        return fmean([max(a, b) / (a + b) for a, b in combinations(self._strengths, 2)])

    @property
    def outright(self) -> float:
        """The best side's chance to come first."""
        return max(self._strengths) / sum(self._strengths)

    def chance_of(self, side: int) -> float:
        """The side's chance to finish ahead of an opponent."""
        own = self._strengths[side]
        others = self._strengths[:side] + self._strengths[side + 1 :]
        return fmean([own / (own + other) for other in others])

    def order(self, rng: Random) -> list[int]:
        """Draws how the sides finish, the winner first."""
        times = [rng.expovariate(strength) for strength in self._strengths]
        return sorted(range(len(times)), key=times.__getitem__)

    def play(self, fight: Fight, rng: Random, thrown: Collection[int] = ()) -> None:
        """Ends the fight, with the `thrown` sides last. Each loser is killed by someone ahead."""
        order = sorted(self.order(rng), key=thrown.__contains__)
        sides, ahead = fight.sides, list[str]()
        for side in order:
            for loser in sides[side] if ahead else ():
                fight.kill(rng.choice(ahead), loser)
            ahead += sides[side]
        fight.score[order[0]] = fight.order.rounds_to_win
        fight.server.finish(fight, [1 + order.index(side) for side in range(len(order))])
