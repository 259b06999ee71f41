"""Times the KD-tree's tick against a SortedList or a linear scan that makes the same matches."""

import gc
import random
import sys
import time
from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from math import dist
from typing import NamedTuple

from sortedcontainers import SortedList

from daemon.config import Kit, Settings, settings_from
from daemon.core.model.player import Player, Ticket
from daemon.core.model.records import Profile, Standing
from daemon.core.pairing.boosting import Guard, parse_address
from daemon.core.pairing.kdtree import Point
from daemon.core.pairing.lineup import Lineup
from daemon.core.pairing.pool import Proposal
from daemon.core.pairing.priority_score import PriorityPool
from daemon.core.pairing.score import Widening, position

_NOW = 1.0
Matches = list[tuple[Ticket, ...]]


class LinearScan:
    """Measures the distance to all who still wait."""

    def __init__(self, places: dict[int, Point]) -> None:
        self.places = places

    def remove(self, number: int) -> None:
        del self.places[number]

    def nearest(self, point: Point, within: float) -> Iterator[int]:
        near = [(d, n) for n, place in self.places.items() if (d := dist(point, place)) <= within]
        heapify(near)
        while near:
            yield heappop(near)[1]


class SortedScan(LinearScan):
    """Walks up a list in order of score, no further than it must."""

    def __init__(self, places: dict[int, Point]) -> None:
        super().__init__(places)
        self._order = SortedList((place[0], number) for number, place in places.items())

    def remove(self, number: int) -> None:
        self._order.remove((self.places.pop(number)[0], number))

    def nearest(self, point: Point, within: float) -> Iterator[int]:
        near: list[tuple[float, int]] = []
        lowest, highest = (point[0] - within, 0), (point[0] + within, sys.maxsize)
        for score, number in self._order.irange(lowest, highest):
            while near and near[0] < (score - point[0], number):
                yield heappop(near)[1]
            if (distance := dist(point, self.places[number])) <= within:
                heappush(near, (distance, number))
        while near:
            yield heappop(near)[1]


class TreeResult(NamedTuple):
    """Times are CPU seconds, the least of the repeats."""

    waiting: int
    matches: int
    tree_seconds: float
    baseline_seconds: float


def measure_tree(
    waiting: int,
    baseline: type[LinearScan],
    *,
    ping_weight: float = 0,
    seed: int = 0,
    repeats: int = 3,
) -> TreeResult:
    """Times one tick of an eight-player kit that all have just joined, tree building included."""
    kit_keys = {"mode": "priority-score", "priority-score": {"ping-weight": ping_weight}}
    settings = settings_from({"kits": {"bench": kit_keys}})
    kit = settings.config.kits["bench"]
    tickets = crowd(settings, kit, waiting, seed)
    tree_seconds, by_tree = _best_of(repeats, lambda: _tree_tick(kit, tickets))
    plain_seconds, by_baseline = _best_of(repeats, lambda: _plain_tick(kit, tickets, baseline))
    if by_tree != by_baseline:
        raise AssertionError("the tree and its baseline made different matches")
    return TreeResult(waiting, len(by_tree), tree_seconds, plain_seconds)


def crowd(settings: Settings, kit: Kit, count: int, seed: int) -> list[Ticket]:
    """Makes solo players on one platform, each with their own address. A fifth of them are new."""
    rng, voice = random.Random(seed), settings.lang.voice("", rgb=False)
    tickets = []
    for number in range(count):
        games = 0 if rng.random() < 0.2 else int(rng.expovariate(1 / 200))
        wins = round(games * rng.random())
        kills = round(games * rng.uniform(0.2, 3))
        standing = Standing(wins=wins, losses=games - wins, kills=kills, deaths=games - wins)
        player = Player(str(number), f"P{number}", "lobby", voice)
        player.address = parse_address(f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}")
        player.level, player.ping = games // 10, rng.randrange(10, 200)
        player.profile = Profile({kit.id: standing})
        tickets.append(Ticket(kit.id, (player,), number, 0.0, kit.elo.starting_rating))
    return tickets


def _best_of(repeats: int, prepare: Callable[[], Callable[[], Matches]]) -> tuple[float, Matches]:
    runs = []
    for _ in range(repeats):
        tick = prepare()
        gc.collect()
        began = time.process_time()
        matches = tick()
        runs.append((time.process_time() - began, matches))
    return min(runs, key=lambda run: run[0])


def _tree_tick(kit: Kit, tickets: list[Ticket]) -> Callable[[], Matches]:
    pool = PriorityPool(kit, lambda _: None)
    for ticket in tickets:
        pool.add(ticket)

    def tick() -> Matches:
        matches = [proposal.tickets for proposal in pool.propose(_NOW) if proposal]
        for match in matches:
            for ticket in match:
                pool.remove(ticket)
        return matches

    return tick


def _plain_tick(kit: Kit, tickets: list[Ticket], kind: type[LinearScan]) -> Callable[[], Matches]:
    """Prepares a tick that applies the same rules with another index."""
    guard, widening = Guard(kit), Widening(kit.priority_score)
    places = {ticket.sequence: position(kit, ticket) for ticket in tickets}

    def tick() -> Matches:
        matches, search = [], kind(places)
        for number in sorted(places, key=lambda number: (places[number][0], number)):
            if number not in places:
                continue
            lineup = Lineup(kit, guard)
            lineup.add(tickets[number], _NOW)
            for other in search.nearest(
                places[number], widening.range(tickets[number].since, _NOW)
            ):
                if other != number:
                    lineup.add(tickets[other], _NOW)
                if lineup.full:
                    break
            if lineup.full:
                matches.append(Proposal(tuple(lineup.tickets), lineup.sides()).tickets)
                for ticket in lineup.tickets:
                    search.remove(ticket.sequence)
        return matches

    return tick
