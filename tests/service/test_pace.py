from collections import deque
from statistics import fmean

import pytest

from daemon.core.api import Effects
from daemon.core.model.events import MatchFound
from daemon.service.pace import FEWEST_MATCHES, LOWEST_CEILING, Pace

CROWD = 10**6
FOUND = MatchFound(0.0, None, "arena", (), 0.0)


def tick(pace, waiting, input_seconds=0.0, unanswered=0):
    found = min(waiting, pace.next_tick(input_seconds, unanswered))
    pace.note(Effects(events=[FOUND] * found))
    return found


@pytest.mark.parametrize("bottleneck", ["loop", "store"])
@pytest.mark.parametrize("fight_seconds", [10, 60])
@pytest.mark.parametrize("capacity", [400, 1000, 3000])
def test_a_crowd_is_matched_as_fast_as_the_machine_can_finish(capacity, fight_seconds, bottleneck):
    """Half of a match's work comes at once, and half with its result."""
    pace, backlog, done, lags = Pace(), 0.0, [], []
    fighting = deque([0] * fight_seconds)
    for _ in range(400):
        lag = (backlog / capacity, 0) if bottleneck == "loop" else (0.0, int(3 * backlog))
        fighting.append(tick(pace, CROWD, *lag))
        work = (fighting[-1] + fighting.popleft()) / 2
        pace.note(Effects(requests=[None] * int(3 * work)))
        backlog += work
        done.append(min(backlog, capacity))
        backlog -= done[-1]
        lags.append(backlog / capacity)
    assert fmean(done[200:]) > 0.95 * capacity
    assert max(lags[200:]) < 2.5


def test_a_quiet_hour_saves_up_no_allowance():
    pace = Pace()
    for _ in range(3600):
        tick(pace, 3)
    assert tick(pace, CROWD) == LOWEST_CEILING


def test_some_are_matched_however_long_a_backlog_lasts_and_the_rest_once_it_ends():
    pace = Pace()
    assert {tick(pace, CROWD, input_seconds=30.0) for _ in range(100)} == {FEWEST_MATCHES}
    assert [tick(pace, CROWD) for _ in range(4)] == [300, 550, 800, LOWEST_CEILING]
