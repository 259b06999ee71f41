"""Lists the benchmark's cases, with their sizes and targets."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from daemon.lab.bench import core_cases, store_cases
from daemon.lab.bench.figures import Figure, Sample, summarise
from daemon.lab.bench.match_case import per_match
from daemon.lab.bench.tree_case import LinearScan, SortedScan, measure_tree
from daemon.lab.bench.upkeep_cases import on_a_history, rotation
from daemon.lab.bench.wire_case import wire_cost

_SMALLEST = 200


class Case(NamedTuple):
    measure: Callable[..., Iterable[Sample]]
    """Takes the size and the number of repeats."""
    size: int
    unit: str
    target: float | None


def _results(size: int, repeats: int, is_busy: bool = False) -> Iterator[Sample]:
    for seed in range(repeats):
        yield store_cases.measure_results(size, busy=is_busy, seed=seed)


def _leaderboard(size: int, repeats: int) -> Iterator[Sample]:
    """Reports the kind of read that slows most as a board grows, as a median of a hundred."""
    reads = store_cases.measure_leaderboard(size // 10, size)
    yield max(map(Sample, reads.large.values(), reads.small.values()), key=lambda each: each.value)


def _tree(
    baseline: type[LinearScan], ping_weight: float, size: int, repeats: int
) -> Iterator[Sample]:
    for seed in range(repeats):
        result = measure_tree(size, baseline, ping_weight=ping_weight, seed=seed, repeats=1)
        yield Sample(result.tree_seconds, result.baseline_seconds)


CASES = {
    "steady": Case(core_cases.steady, 100_000, "ratio", 1 / 200),
    "burst": Case(core_cases.burst, 10_000, "ratio", 4),
    "burst-bare": Case(partial(core_cases.burst, is_bare=True), 10_000, "ratio", 4),
    "growth": Case(core_cases.growth, 100_000, "ratio", 25),
    "bars": Case(core_cases.bars, 100_000, "ratio", 1),
    "wire": Case(wire_cost, 50_000, "ratio", 10),
    "results": Case(_results, 10_000, "ratio", 3),
    "results-busy": Case(partial(_results, is_busy=True), 10_000, "ratio", None),
    "match-operations": Case(partial(per_match, "operations"), 4000, "count", 2),
    "match-rows": Case(partial(per_match, "rows"), 4000, "count", 10),
    "match-messages": Case(partial(per_match, "messages"), 4000, "count", 18),
    "memory": Case(core_cases.memory, 100_000, "bytes", 2500),
    "tick": Case(core_cases.tick_with_bars, 10_000, "seconds", 0.25),
    "tree": Case(partial(_tree, LinearScan, 0), 10_000, "ratio", 1 / 10),
    "tree-sorted": Case(partial(_tree, SortedScan, 0), 10_000, "ratio", None),
    "tree-sorted-ping": Case(partial(_tree, SortedScan, 0.1), 10_000, "ratio", None),
    "leaderboard": Case(_leaderboard, 1_000_000, "ratio", 3),
    "crowd": Case(core_cases.crowd, 5000, "seconds", None),
    "requeue": Case(core_cases.requeue, 100_000, "seconds", None),
    "requeue-pause": Case(partial(core_cases.requeue, is_pause=True), 100_000, "seconds", None),
    "admin-pause": Case(core_cases.admin_pause, 100_000, "seconds", None),
    "rotation": Case(rotation, 1_200_000, "seconds", None),
    "rotation-pause": Case(partial(rotation, is_pause=True), 1_200_000, "seconds", None),
    "audit": Case(partial(on_a_history, ["audit", "boosting"]), 100_000, "seconds", None),
    "doctor": Case(partial(on_a_history, ["doctor"]), 100_000, "seconds", None),
}
ON_POSTGRES = ("rotation", "rotation-pause")
"""These cases take a `store`, and so can run on PostgreSQL."""


def run_case(name: str, repeats: int, scale: float, store: str | None = None) -> Figure:
    """A target holds for the full size only."""
    case = CASES[name]
    measure = case.measure
    if store:
        asyncio.run(store_cases.expect_empty(store))
        measure = partial(measure, store=store)
    samples = measure(max(_SMALLEST, int(case.size * scale)), repeats)
    return summarise(samples, case.unit, case.target if scale == 1 else None)
