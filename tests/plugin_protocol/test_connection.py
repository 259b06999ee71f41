import pytest

from plugin_protocol import (
    BridgeConnection,
    DaemonConnection,
    Opened,
    ProtocolError,
    State,
    encode,
    framing,
)
from plugin_protocol import messages as m
from tests.plugin_protocol.ends import SECRET, exchange, new_daemon_end, open_ends, sent_by
from tests.plugin_protocol.make_vectors import packed
from tests.plugin_protocol.samples import ALEX


def test_the_handshake_opens_both_ends():
    bridge = BridgeConnection("lobby-1", f"{SECRET}\n", software="test/1")
    opened = Opened("lobby-1", "test/1", frozenset({"coins"}), 1.0)
    assert exchange(bridge, new_daemon_end()) == ([opened], [opened])


def test_a_wrong_secret_and_an_unknown_server_look_alike():
    bridge = BridgeConnection("lobby-1", "a guess")
    [wrong], _ = exchange(bridge, new_daemon_end())
    [unknown], _ = exchange(BridgeConnection("lobby-1", SECRET), DaemonConnection(lambda _: None))
    assert wrong == unknown
    assert (wrong.code, wrong.fatal, bridge.state) == ("wrong-secret", True, State.CLOSED)


def test_a_bridge_refuses_a_daemon_that_echoes_its_proof():
    bridge = BridgeConnection("lobby-1", SECRET)
    bridge.receive(encode(m.Challenge(version=1, nonce=bytes(32))))
    _, auth = sent_by(bridge)
    welcome = m.Welcome(proof=auth.proof, scopes=[], heartbeat_seconds=1)
    [refused] = bridge.receive(encode(welcome) + encode(m.Ack(id=1)))
    assert (refused.error.code, bridge.state) == ("wrong-secret", State.CLOSED)


def test_a_recorded_handshake_does_not_work_twice():
    bridge, first, second = BridgeConnection("lobby-1", SECRET), new_daemon_end(), new_daemon_end()
    first.receive(hello := bridge.data_to_send())
    bridge.receive(first.data_to_send())
    first.receive(auth := bridge.data_to_send())
    second.receive(hello + auth)
    assert (first.state, second.state) == (State.OPEN, State.CLOSED)


def test_a_bad_message_names_its_place_and_spares_its_neighbours():
    _, daemon = open_ends()
    good = m.PlayerQuit(player=ALEX)
    bad = packed({"type": "sync", "matches": [{"match": "m", "attempt": -1}]})
    before, refused, after = daemon.receive(encode(good) + bad + encode(good))
    assert before == after == good
    assert "$.matches[0].attempt" in refused.error.message


def test_an_error_does_not_repeat_a_huge_value():
    _, daemon = open_ends()
    daemon.receive(packed({"type": "player_update", "player": ALEX, "state": "x" * 60_000}))
    [error] = sent_by(daemon)
    assert len(error.message) < 400
    assert "$.state" in error.message


def test_errors_are_never_answered():
    _, daemon = open_ends()
    events = daemon.receive(encode(m.Error(code="x", message="")) + packed({"type": "error"}))
    assert len(events) == 2
    assert sent_by(daemon) == []


def test_a_ping_is_answered():
    bridge, _ = open_ends()
    assert bridge.receive(encode(m.Ping())) == []
    assert sent_by(bridge) == [m.Pong()]


def test_sending_out_of_turn_or_too_much_changes_nothing():
    with pytest.raises(ProtocolError, match="unexpected-message"):
        new_daemon_end().send(m.Ack(id=1))
    _, daemon = open_ends()
    with pytest.raises(ProtocolError, match="frame-too-large"):
        daemon.send(m.Completions(id=1, options=["x" * 1000] * 2000))
    assert (daemon.state, daemon.data_to_send()) == (State.OPEN, b"")


def test_a_frame_of_exactly_the_limit_passes():
    fields = {"type": "ping", "pad": [bytes(60_000)] * 17 + [bytes(1000)]}
    fields["pad"][-1] += bytes(framing.MAX_FRAME + 4 - len(packed(fields)))
    _, daemon = open_ends()
    daemon.receive(packed(fields))
    assert len(packed(fields)) == framing.MAX_FRAME + 4
    assert sent_by(daemon) == [m.Pong()]


@pytest.mark.parametrize(
    ("unit", "limit"),
    [("x", framing.MAX_STRING), (b"x", framing.MAX_STRING), ([0], framing.MAX_ITEMS)],
)
def test_lengths_are_bounded_even_in_unknown_fields(unit, limit):
    _, daemon = open_ends()
    assert daemon.receive(packed({"type": "ping", "new": unit * limit})) == []
    [refused] = daemon.receive(packed({"type": "ping", "new": unit * (limit + 1)}))
    assert refused.error.code == "bad-frame"


def test_half_a_character_does_not_stop_a_message():
    bridge, daemon = open_ends()
    daemon.send(m.Chat(player=ALEX, text="a\ud83cb"))
    assert bridge.receive(daemon.data_to_send())[0].text == "a?b"


def test_a_subclass_of_str_is_sent_as_text():
    class Styled(str):
        pass

    assert encode(m.Chat(player=ALEX, text=Styled("§a"))) == encode(m.Chat(player=ALEX, text="§a"))


def test_nothing_passes_after_a_fatal_error():
    _, daemon = open_ends()
    last = m.Error(code="x", message="", fatal=True)
    assert daemon.receive(encode(last) + encode(m.PlayerQuit(player=ALEX))) == [last]
    with pytest.raises(ProtocolError, match="closed"):
        daemon.send(m.Ack(id=1))


def test_many_messages_are_sent_as_they_would_be_one_by_one():
    _, daemon = open_ends()
    messages = [m.Ack(id=1), m.Chat(player=ALEX, text="half \ud83d"), m.Error(code="x", message="")]
    for count in range(len(messages) + 1):
        daemon.send_all(messages[:count])
        assert daemon.data_to_send() == b"".join(map(encode, messages[:count]))


@pytest.mark.parametrize("bad", [m.Chat(player=ALEX, text="x" * framing.MAX_FRAME), m.Sync()])
def test_none_of_many_is_sent_if_one_is_too_large_or_out_of_turn(bad):
    _, daemon = open_ends()
    with pytest.raises(ProtocolError):
        daemon.send_all([m.Ack(id=1), bad])
    assert (daemon.data_to_send(), daemon.state) == (b"", State.OPEN)
