from daemon.service import send_buffer


def test_while_busy_only_a_hurried_server_is_written_to_at_once(monkeypatch):
    now, writes = [0.0], []
    monkeypatch.setattr(send_buffer.time, "perf_counter", lambda: now[0])
    buffer = send_buffer.SendBuffer(writes.append)
    buffer.send({"a": [1]}, is_busy=False)
    buffer.send({"a": [2], "b": [3]}, is_busy=True)
    buffer.hurry("a")
    buffer.send({"a": [4], "b": [5]}, is_busy=True)
    now[0] = send_buffer.GATHER_SECONDS
    buffer.send({"a": [6]}, is_busy=True)
    buffer.send({"b": [7]}, is_busy=False)
    assert writes == [{"a": [1]}, {}, {"a": [2, 4]}, {"b": [3, 5], "a": [6]}, {"b": [7]}]
