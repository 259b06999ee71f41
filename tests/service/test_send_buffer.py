import math

import pytest

from daemon.service.send_buffer import (
    LONGEST_PAUSE_SECONDS,
    SECONDS_PER_WRITE,
    WRITES_AT_ONCE,
    SendBuffer,
)


@pytest.fixture
def now():
    return [0.0]


def test_in_the_pause_after_a_write_only_a_hurried_server_is_written_to(now):
    writes = []
    buffer = SendBuffer(writes.append, lambda: now[0])
    buffer.send({"a": [1]})
    buffer.send({"a": [2], "b": [3]})
    buffer.hurry("a")
    buffer.send({"a": [4], "b": [5]})
    now[0] += buffer.seconds_left()
    buffer.send({"a": [6]})
    assert writes == [{"a": [1]}, {"a": [2, 4]}, {"b": [3, 5], "a": [6]}]
    assert buffer.seconds_left() == math.inf


@pytest.mark.parametrize(
    ("servers", "pause"), [(3, 3 * SECONDS_PER_WRITE), (1024, LONGEST_PAUSE_SECONDS)]
)
def test_the_pause_grows_with_the_servers_written_to_up_to_a_bound(now, servers, pause):
    buffer = SendBuffer(lambda _: None, lambda: now[0])
    buffer.send({str(number): [1] for number in range(servers)})
    while buffer.seconds_left() == 0:
        buffer.send({})
    buffer.send({"0": [2]})
    assert buffer.seconds_left() == pytest.approx(pause)


def test_many_servers_are_written_to_a_few_at_a_time_with_no_wait_between(now):
    writes, servers = [], [str(number) for number in range(2 * WRITES_AT_ONCE + 1)]
    buffer = SendBuffer(writes.append, lambda: now[0])
    buffer.send({server: [1] for server in servers})
    while buffer.seconds_left() == 0:
        buffer.send({})
    assert [len(each) for each in writes] == [WRITES_AT_ONCE, WRITES_AT_ONCE, 1]
    assert [server for each in writes for server in each] == servers
