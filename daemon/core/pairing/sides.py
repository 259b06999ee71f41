"""Splits the players of a match into sides: equal in size first, then in rating."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from daemon.core.model.player import Ticket

_PACKING_STEPS = 2000
"""A packing that takes longer to find counts as impossible."""
_SPLITS_TRIED = 20_000
"""The most splits that are compared while one set of sides is evened out."""
_BLOCKS_PER_EXCHANGE = 6
"""The blocks of each side that one trade may move. Two teams of up to six are split exactly."""
_SIDE_COUNTS_TRIED = 4
_EVEN_ENOUGH = 1e-6


class Block(NamedTuple):
    """Tickets that must be on one side: a party, or those who may not be opponents."""

    tickets: tuple[Ticket, ...]
    size: int
    total: float
    """The sum of the players' ratings."""

    @classmethod
    def of(cls, *tickets: Ticket) -> "Block":
        size = sum([len(ticket.members) for ticket in tickets])
        return cls(tickets, size, sum([ticket.rating * len(ticket.members) for ticket in tickets]))


Side = list[Block]


def fit(blocks: Iterable[Block], sides: int, team_size: int) -> bool:
    """Whether the blocks go on the sides, given that there are seats enough in all."""
    sizes = sorted([block.size for block in blocks if block.size > 1], reverse=True)
    return _pack(tuple(sizes), sides, team_size) is not None


def split(blocks: Sequence[Block], most_sides: int, team_size: int) -> list[Side]:
    """Puts two or more blocks that `fit` on the fewest sides that are as equal as can be."""
    blocks = sorted(blocks, key=lambda block: (-block.size, -block.total))
    players = _size(blocks)
    counts = range(max(2, -(-players // team_size)), min(most_sides, len(blocks)) + 1)
    options = []
    for count in sorted(counts, key=lambda count: players % count > 0):
        if sides := _seat(blocks, count, team_size):
            _even_out(sides)
            spread = max(map(_size, sides)) - min(map(_size, sides))
            options.append((spread, count, sides))
            if spread == 0 or len(options) == _SIDE_COUNTS_TRIED:
                break
    return min(options)[2]


@lru_cache(maxsize=4096)
def _pack(sizes: tuple[int, ...], sides: int, room: int) -> tuple[int, ...] | None:
    """Chooses a side for each of the sizes, largest first. Returns None if they do not fit."""
    loads = [0] * sides
    dead_ends: set[tuple[int, ...]] = set()

    def place(index: int) -> tuple[int, ...] | None:
        if index == len(sizes):
            return ()
        state = tuple(sorted(loads))
        if state in dead_ends or len(dead_ends) > _PACKING_STEPS:
            return None
        for load in sorted({load for load in loads if load + sizes[index] <= room}, reverse=True):
            side = loads.index(load)
            loads[side] += sizes[index]
            rest = place(index + 1)
            loads[side] = load
            if rest is not None:
                return (side, *rest)
        dead_ends.add(state)
        return None

    return place(0)


def _seat(blocks: Sequence[Block], count: int, team_size: int) -> list[Side] | None:
    """Makes a first split: it packs the larger blocks, then adds solos to the weakest side."""
    sizes = tuple(block.size for block in blocks if block.size > 1)
    rooms = range(-(-_size(blocks) // count), team_size + 1)
    packings = (_pack(sizes, count, room) for room in rooms)
    packing = next((packing for packing in packings if packing is not None), None)
    if packing is None:
        return None
    sides: list[Side] = [[] for _ in range(count)]
    for block, index in zip(blocks, packing, strict=False):
        sides[index].append(block)
    for block in blocks[len(sizes) :]:
        min(sides, key=_strength).append(block)
    for side in sides:
        if not side:
            side.append(max(sides, key=len).pop())
    return sides


def _even_out(sides: list[Side]) -> None:
    """Re-splits the weakest or the strongest side with another, for as long as that helps."""
    budget = _SPLITS_TRIED
    improved = True
    while improved:
        sides.sort(key=_strength)
        with_weakest = ((sides[0], other) for other in reversed(sides[1:]))
        with_strongest = ((other, sides[-1]) for other in sides[1:-1])
        for one, other in chain(with_weakest, with_strongest):
            budget -= 2 ** (len(_movable(one)) + len(_movable(other)))
            if budget < 0:
                return
            if improved := _exchange(one, other):
                break
        if len(sides) == 2 and max(map(len, sides)) < _BLOCKS_PER_EXCHANGE:
            return  # That one exchange tried every split.


def _exchange(one: Side, other: Side) -> bool:
    """Makes the best trade between two sides, if there is a good one."""
    size, total = _strength(one)
    both_size, both_total = _strength(one + other)
    given, taken = _movable(one), _movable(other)
    # What `one` would hold after each trade. The bits of the index say which blocks move.
    outcomes = [(size, total)]
    for sign, blocks in ((-1, given), (1, taken)):
        for block in blocks:
            outcomes += [(n + sign * block.size, t + sign * block.total) for n, t in outcomes]
    costs = [
        (abs(2 * n - both_size), abs(t / n - (both_total - t) / (both_size - n)), trade)
        for trade, (n, t) in enumerate(outcomes)
        if 0 < n < both_size
    ]
    size_gap, rating_gap, trade = min(costs)
    if size_gap == costs[0][0] and rating_gap > costs[0][1] - _EVEN_ENOUGH:
        return False
    for bit, block in enumerate(given + taken):
        if trade >> bit & 1:
            source, target = (one, other) if bit < len(given) else (other, one)
            source.remove(block)
            target.append(block)
    return True


def _movable(side: Side) -> Side:
    """The blocks that a trade may move: all of a small side, or a sample of a big one."""
    return side[:: -(-len(side) // _BLOCKS_PER_EXCHANGE)]


def _size(blocks: Sequence[Block]) -> int:
    return sum([block.size for block in blocks])


def _strength(side: Side) -> tuple[int, float]:
    return _size(side), sum([block.total for block in side])
