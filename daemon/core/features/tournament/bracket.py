"""A knockout's tree: who stands where, given the seeds and the bouts that are decided.

Positions are numbered as in a heap. The final is 1, the two bouts that lead to position p are 2p
and 2p + 1, and the teams start at the leaves. The best seed meets the worst, so where the number
of teams is no power of two, the best seeds get the byes.
"""

from collections.abc import Iterable, Iterator, Sequence

from daemon.core.features.tournament.requests import Bout

FINAL = 1
EMPTY = -1
"""Stands for a team at a position that nobody will ever reach, such as a bye."""


def _seeding(size: int) -> list[int]:
    """Orders the seeds so that the two best can only meet in the final, and so on down."""
    order = [0]
    while len(order) < size:
        order = [seed for best in order for seed in (best, 2 * len(order) - 1 - best)]
    return order


def teams_in_round(position: int) -> int:
    return 1 << position.bit_length()


def ancestors(position: int) -> Iterator[int]:
    """Yields the bouts that the winner of this one would go on to, up to the final."""
    while position := position // 2:
        yield position


class Bracket:
    def __init__(self, seeds: Sequence[int], bouts: Iterable[Bout] = ()) -> None:
        self.size = size = max(2, 1 << (len(seeds) - 1).bit_length())
        leaves = [seeds[seed] if seed < len(seeds) else EMPTY for seed in _seeding(size)]
        self._leaf_of = {team: size + index for index, team in enumerate(leaves) if team != EMPTY}
        self._holders: list[int | None] = [*[None] * size, *leaves]
        self._bouts = {bout.position: bout for bout in bouts}
        for position in reversed(range(FINAL, size)):
            self._work_out(position)

    def bout(self, position: int) -> Bout:
        return self._bouts.get(position) or Bout(position)

    def put(self, bout: Bout) -> None:
        self._bouts[bout.position] = bout
        for position in bout.position, *ancestors(bout.position):
            self._work_out(position)

    def holder(self, position: int) -> int | None:
        """The team that comes out of a position, `EMPTY` if none does, or None if that is open."""
        return self._holders[position]

    def sides(self, position: int) -> tuple[int | None, int | None]:
        return self._holders[2 * position], self._holders[2 * position + 1]

    def pairing(self, position: int) -> tuple[int, int] | None:
        """The two teams of a bout, if both are known and neither is a bye."""
        one, other = self.sides(position) if position < self.size else (None, None)
        if one is None or other is None or EMPTY in (one, other):
            return None
        return one, other

    def due(self) -> list[int]:
        """The bouts whose two teams are known and that are undecided, the earliest rounds first."""
        undecided = (it for it in range(FINAL, self.size) if self._holders[it] is None)
        return sorted(filter(self.pairing, undecided), key=lambda it: -it.bit_length())

    def reached(self, team: int) -> int:
        """The bout that a team is to play next, or that it lost. For the champion it is 0."""
        return next((it for it in ancestors(self._leaf_of[team]) if self._holders[it] != team), 0)

    def is_alive(self, team: int) -> bool:
        position = self.reached(team)
        return position > 0 and self._holders[position] is None

    def place(self, team: int) -> int:
        """The champion is 1st and the other finalist 2nd. The losers of one round share a place."""
        position = self.reached(team)
        return teams_in_round(position) // 2 + 1 if position else 1

    def has_played(self, team: int) -> bool:
        """Whether a match was played out for any of the team's bouts."""
        reached = self.reached(team)
        own = (it for it in ancestors(self._leaf_of[team]) if it >= reached)
        return any(self.bout(it).match and self.bout(it).winner is not None for it in own)

    def _work_out(self, position: int) -> None:
        (one, other), winner = self.sides(position), self.bout(position).winner
        if one is None or other is None:
            self._holders[position] = None
        elif EMPTY in (one, other):
            self._holders[position] = other if one == EMPTY else one
        else:
            self._holders[position] = None if winner is None else (one, other, EMPTY)[winner]
