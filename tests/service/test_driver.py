from types import SimpleNamespace

import pytest

from daemon.core.api import Effects
from daemon.service.counters import Counters
from daemon.service.driver import Driver
from daemon.service.limits import Limits
from daemon.service.observers import Observers


@pytest.mark.parametrize(("lag", "seconds"), [(0.0, [10, 11, 12, 13, 14]), (0.5, [10, 12, 14])])
def test_a_daemon_that_is_behind_draws_every_other_second(lag, seconds):
    now, drawn = [10.0], []
    core = SimpleNamespace(
        tick=lambda *_: (), draw=lambda at: iter(drawn.append(at) or ()), take_effects=Effects
    )
    gateway = SimpleNamespace(
        limits=Limits(),
        counters=Counters(),
        deliver=lambda _: None,
        waiting_turns=0,
        longest_wait=lambda: lag,
    )
    clock = SimpleNamespace(now=lambda: now[0], take_correction=lambda: None)
    work = Driver(core, gateway, clock, Observers(), stopwatch=clock.now).work()
    while now[0] < 15:
        now[0] += next(work)
    assert drawn == seconds
    assert gateway.counters.skipped_draws == 5 - len(seconds)
