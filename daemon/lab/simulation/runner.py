"""Runs simulations on several cores. Each has its own seed, so their number changes no result."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

_MOST_DEFAULT_JOBS = 8
Given = TypeVar("Given")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Run:
    """Called with a simulation and its inputs, it returns their results in the same order."""

    apply: Callable[..., Iterator[Any]]
    on_done: Callable[[], None]

    def __call__(self, work: Callable[[Given], Result], inputs: Sequence[Given]) -> list[Result]:
        results = []
        for result in self.apply(work, inputs):
            results.append(result)
            self.on_done()
        return results


@contextmanager
def runner(
    runs: int, jobs: int | None = None, on_done: Callable[[], None] = lambda: None
) -> Iterator[Run]:
    jobs = min(runs, jobs or min(_MOST_DEFAULT_JOBS, os.cpu_count() or 1))
    if jobs == 1:
        yield Run(map, on_done)
        return
    # Spawned on every system: a fork would copy the progress bar's thread and its locks.
    with multiprocessing.get_context("spawn").Pool(jobs, _leave_ctrl_c_to_the_parent) as pool:
        yield Run(pool.imap, on_done)


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
