from collections import deque
from functools import partial
from random import Random

from daemon.core.state.clock import Clock


def test_timers_run_in_order_at_the_first_tick_and_cancelled_ones_do_not_pile_up():
    rng, clock, ran, waiting = Random(1), Clock(0.0, first_id=0), [], []
    for second in range(1, 300):
        for _ in range(30):
            when = clock.now + rng.choice([rng.uniform(0, 5), rng.randint(0, 3), 1e6])
            name = when, second, len(waiting)
            timer = clock.at(when, partial(ran.append, name))
            timer.cancel() if when >= 1e6 or rng.random() < 0.4 else waiting.append(name)
        clock.set(float(second))
        deque(clock.run_due(after_each=lambda: None), maxlen=0)
        assert ran == sorted(name for name in waiting if name[0] <= second)
        waiting = [name for name in waiting if name not in ran]
        ran.clear()
    assert sum(map(len, clock._timers.values())) < 1500
