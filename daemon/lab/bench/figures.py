"""Times a benchmark case, and holds the figures that it reports."""

import gc
import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec import Struct


class Sample(NamedTuple):
    """A sample is one repeat, in its case's unit. Without a baseline, its value is its cost."""

    ours: float
    baseline: float | None = None

    @property
    def value(self) -> float:
        return self.ours if self.baseline is None else self.ours / max(self.baseline, 1e-9)


class Figure(Struct, frozen=True):
    value: float
    """This is the median over the repeats. `low` and `high` are the least and the most."""
    low: float
    high: float
    unit: str
    ours: float
    baseline: float | None
    target: float | None
    """The case misses its target if `value` is above this."""
    met: bool | None


def summarise(samples: Iterable[Sample], unit: str, target: float | None) -> Figure:
    taken = list(samples)
    values = [sample.value for sample in taken]
    baselines = [sample.baseline for sample in taken if sample.baseline is not None]
    value = statistics.median(values)
    return Figure(
        value=value,
        low=min(values),
        high=max(values),
        unit=unit,
        ours=statistics.median(sample.ours for sample in taken),
        baseline=statistics.median(baselines) if baselines else None,
        target=target,
        met=None if target is None else value <= target,
    )


def seconds(work: Callable[[], object]) -> float:
    """Times the work with the garbage collector paused, as timeit does."""
    gc.disable()
    try:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began
    finally:
        gc.enable()
