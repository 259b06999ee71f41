"""These cases time the core alone. Each takes a number of players and of repeats."""

import gc
import time
import tracemalloc
from collections import deque
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from msgspec.structs import replace

from daemon.config import settings_from
from daemon.core import api
from daemon.core.features.season.requests import LockChange
from daemon.core.model.player import Player
from daemon.core.model.storage import Answer
from daemon.core.pairing.pool import Proposal
from daemon.lab.bench.figures import Sample, seconds
from daemon.lab.bench.literal import Claim, LiteralPairing, plain_bars
from daemon.lab.bench.workload import CONFIG, JOINED_KITS, KITS, KITS_EACH, ONE_IP, Bench

_JOINS_PER_TICK = 20
_TICKS_PER_SAMPLE = 3
_STEP_SECONDS = 15
"""A radius widens this often. Joins are spread over that time, so some widen at every tick."""
_GROWTH = 10
_RELOADS = (
    {"elo": {"matchmaking-base-radius": 200}},
    {"kit-defaults": {"mode": "priority-score"}},
)


def _pair(bench: Bench, claim: Claim) -> None:
    deque(bench.core.queue.matching.pair(claim), maxlen=0)
    bench.core.env.events.deliver()


def _dequeue(bench: Bench, proposal: Proposal, server: str) -> None:
    for ticket in proposal.tickets:
        bench.queues.remove_all(ticket.members[0])


def steady(players: int, repeats: int) -> Iterator[Sample]:
    bench = Bench()
    bench.stand(players)
    claim = bench.core.queue.matching.claim

    def tick_cost(literal: LiteralPairing | None) -> float:
        bench.now = bench.core.clock.now = bench.now + 1
        bench.join(bench.joiners(_JOINS_PER_TICK, JOINED_KITS))
        work = partial(literal.tick, bench.now, claim) if literal else partial(_pair, bench, claim)
        cost = seconds(work)
        bench.expect_standing(players)
        return cost

    def costs(literal: LiteralPairing | None) -> list[float]:
        tick_cost(literal)
        return [fmean(tick_cost(literal) for _ in range(_TICKS_PER_SAMPLE)) for _ in range(repeats)]

    ours = costs(None)
    yield from map(Sample, ours, costs(LiteralPairing(bench.core)))


def _burst_cost(players: int, seed: int, is_literal: bool = False, is_bare: bool = False) -> float:
    bench = Bench(seed)
    joiners = bench.joiners(players, KITS)
    claim: Claim = partial(_dequeue, bench) if is_bare else bench.core.queue.matching.claim
    pair = partial(_pair, bench, claim)
    if is_literal:
        pair = partial(LiteralPairing(bench.core).tick, bench.now, claim)
    cost = seconds(partial(bench.join, joiners)) + seconds(pair)
    if len(bench.queues.waiting) > 10 * len(KITS):
        raise AssertionError(f"{len(bench.queues.waiting)} of the burst were left waiting")
    return cost


def burst(players: int, repeats: int, is_bare: bool = False) -> Iterator[Sample]:
    for seed in range(repeats):
        yield Sample(*(_burst_cost(players, seed, literal, is_bare) for literal in (False, True)))


def growth(players: int, repeats: int) -> Iterator[Sample]:
    for seed in range(repeats):
        yield Sample(_burst_cost(players, seed), _burst_cost(players // _GROWTH, seed))


def _drawn_pool(players: int) -> Bench:
    bench = Bench()
    bench.stand(players, over_seconds=_STEP_SECONDS)
    bench.draw()
    return bench


def _draw_all(bench: Bench, players: int) -> None:
    if (drawn := bench.draw()) != players:
        raise AssertionError(f"{drawn} bars were drawn for {players} players")
    bench.expect_standing(players)


def bars(players: int, repeats: int) -> Iterator[Sample]:
    bench = _drawn_pool(players)
    for _ in range(repeats):
        bench.tick()
        ours = seconds(partial(_draw_all, bench, players))
        yield Sample(ours, seconds(partial(plain_bars, bench.core, bench.now)))


def tick_with_bars(players: int, repeats: int) -> Iterator[Sample]:
    bench = _drawn_pool(players)
    for _ in range(repeats):
        yield Sample(seconds(bench.tick) + seconds(partial(_draw_all, bench, players)))


def memory(players: int, repeats: int) -> Iterator[Sample]:
    """Measures all that the core holds for them: names, ids, profiles, tickets and bars."""
    bench = Bench()
    gc.collect()
    tracemalloc.start()
    try:
        bench.stand(players)
        bench.draw()
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    yield Sample(held / players)


def _second(bench: Bench, is_pause: bool, first: api.Input | None = None) -> Sample:
    """Times a tick, a draw and their encoding, or with `is_pause` the longest block on replies."""
    bench.now += 1
    marks = []

    def work() -> None:
        marks.append(time.perf_counter())
        if first:
            bench.core.handle(first, bench.now)
        for steps in (bench.core.tick(bench.now), bench.core.draw(bench.now), [None]):
            for _ in steps:
                bench.pack()
                marks.append(time.perf_counter())

    total = seconds(work)
    return Sample(max(map(float.__sub__, marks[1:], marks)) if is_pause else total)


def crowd(players: int, repeats: int) -> Iterator[Sample]:
    """Times new players in one kit, all at rating 1000, with nine in ten on one IP."""
    for seed in range(repeats):
        bench = Bench(seed)
        for _ in range(players):
            ip = ONE_IP if bench.random.random() < 0.9 else None
            bench.type(bench.log_in(KITS[:1], ip, is_new=True), "/rq")
        bench.pack()
        yield _second(bench, is_pause=False)


def _all_type(bench: Bench, players: list[Player], line: str) -> None:
    for player in players:
        bench.type(player, line)
    bench.pack()


def requeue(players: int, repeats: int, is_pause: bool = False) -> Iterator[Sample]:
    """Has everyone type /rq for five kits before one tick. It is slow, so it runs only once."""
    bench = Bench()
    everyone = [bench.log_in(bench.random.sample(KITS, KITS_EACH)) for _ in range(players)]
    typing = seconds(partial(_all_type, bench, everyone, "/rq"))
    pairing = _second(bench, is_pause)
    yield pairing if is_pause else Sample(typing + pairing.ours)


def admin_pause(players: int, repeats: int) -> Iterator[Sample]:
    """Times the longest pause in a reload that widens ranges, one that changes mode, and a lock."""
    bench = _drawn_pool(players)
    pauses = []
    for keys in _RELOADS:
        change = api.Reconfigure(settings_from({**CONFIG, **keys}))
        pauses += [_second(bench, is_pause=True, first=change), _second(bench, is_pause=True)]
        bench.expect_standing(players)
    bench.core.handle(api.Admin(1, "bench", api.Lock()), bench.now)
    locked = LockChange(True, replace(bench.core.seasons.shared, locked=True))
    answers = [Answer(request.id, locked) for request in bench.core.take_effects().requests]
    pauses.append(_second(bench, is_pause=True, first=api.Committed(answers)))
    bench.expect_standing(0)
    yield Sample(max(pause.ours for pause in pauses))
