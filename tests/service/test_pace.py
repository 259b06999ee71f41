from collections import deque
from statistics import fmean

import pytest

from daemon.core.api import Effects
from daemon.core.model.events import MatchFound
from daemon.service.pace import FEWEST_MATCHES, LOWEST_CEILING, Pace

CROWD = 10**6
FOUND = MatchFound(0.0, None, "arena", (), 0.0)


def tick(pace, waiting, input_seconds=0.0, unanswered=0, seconds_a_match=0.0):
    found = min(waiting, pace.next_tick(input_seconds, unanswered))
    pace.note(Effects(events=[FOUND] * found))
    pace.end_tick(found * seconds_a_match)
    return found


def flood(capacity, fight_seconds, bottleneck, *, share_in_tick, share_in_result):
    """Returns the matches finished in each second, and how far the work lagged after it."""
    pace, backlog, done, lags = Pace(), 0.0, [], []
    fighting = deque([0] * fight_seconds)
    for _ in range(400):
        lag = (backlog / capacity, 0) if bottleneck == "loop" else (0.0, int(3 * backlog))
        fighting.append(tick(pace, CROWD, *lag, seconds_a_match=share_in_tick / capacity))
        work = fighting[-1] * (1 - share_in_result) + fighting.popleft() * share_in_result
        pace.note(Effects(requests=[None] * int(3 * work)))
        backlog += work
        done.append(min(backlog, capacity))
        backlog -= done[-1]
        lags.append(backlog / capacity)
    return done, lags


@pytest.mark.parametrize("bottleneck", ["loop", "store"])
@pytest.mark.parametrize("fight_seconds", [10, 60])
@pytest.mark.parametrize("capacity", [400, 1000, 3000])
def test_a_crowd_is_matched_as_fast_as_the_machine_can_finish(capacity, fight_seconds, bottleneck):
    done, lags = flood(capacity, fight_seconds, bottleneck, share_in_tick=0, share_in_result=1 / 2)
    assert fmean(done[200:]) > 0.95 * capacity
    assert max(lags[200:]) < 2.5


@pytest.mark.parametrize("bottleneck", ["loop", "store"])
@pytest.mark.parametrize("fight_seconds", [10, 60])
@pytest.mark.parametrize("capacity", [1000, 3000])
def test_results_that_outweigh_their_starts_do_not_pile_up(capacity, fight_seconds, bottleneck):
    """By lag alone, the pace would rise for a whole fight before the first result slowed it."""
    done, lags = flood(
        capacity, fight_seconds, bottleneck, share_in_tick=1 / 3, share_in_result=2 / 3
    )
    assert fmean(done[200:]) > 0.9 * capacity
    assert max(lags[200:]) < 1


def test_one_stalled_tick_barely_lowers_the_pace():
    pace = Pace()
    usual = [tick(pace, CROWD, seconds_a_match=0.0001) for _ in range(50)][-1]
    assert usual == pytest.approx(4000, abs=1)
    tick(pace, CROWD, seconds_a_match=0.01)
    assert tick(pace, CROWD) > 0.95 * usual


def test_a_quiet_hour_saves_up_no_allowance():
    pace = Pace()
    for _ in range(3600):
        tick(pace, 3)
    assert tick(pace, CROWD) == LOWEST_CEILING


def test_some_are_matched_however_long_a_backlog_lasts_and_the_rest_once_it_ends():
    pace = Pace()
    assert {tick(pace, CROWD, input_seconds=30.0) for _ in range(100)} == {FEWEST_MATCHES}
    assert [tick(pace, CROWD) for _ in range(4)] == [300, 550, 800, LOWEST_CEILING]
