"""Sockets and their bounds. The test plays the driver, and makes the heartbeats itself."""

import asyncio
import contextlib
import socket
import ssl
import sys
import uuid

import pytest

from daemon.config import load_settings
from daemon.errors import KitqueueError
from daemon.secret_files import read_secret
from daemon.service.counters import Counters
from daemon.service.gateway import SHUTTING_DOWN, STANDING_BY, Gateway
from daemon.service.keyring import Keyring
from daemon.service.limits import Limits
from daemon.service.listeners import listening
from plugin_protocol import Opened, encode
from plugin_protocol import messages as m
from tests.plugin_protocol.samples import ALEX
from tests.service.raw import Raw
from tests.support.daemon_process import DaemonProcess

COMMAND = m.Command(player=ALEX, line="/queue")
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no Unix sockets")


class Rig:
    def __init__(self, settings, limits):
        self.settings, self.counters = settings, Counters()
        self.gateway = Gateway(Keyring.load(settings), limits, self.counters)
        self.secret = read_secret(settings.resolve("data/bridge.secret"))
        self.heard, self.serving = [], True
        self.gateway.open(self)

    def wake(self):
        asyncio.get_running_loop().call_soon(self.serve)

    def serve(self):
        while self.serving and self.gateway.waiting_turns:
            self.gateway.serve_turn()

    def connected(self, server, scopes):
        self.heard.append((server, scopes))

    def receive(self, server, message):
        self.heard.append((server, message))

    def lost(self, server, silent_for):
        self.heard.append((server, "lost"))

    def beat(self, times):
        for _ in range(times):
            self.gateway.beat()

    async def dial(self, server="", secret=None, tls=None):
        raw = await Raw.dial(self.addresses[0], server, secret or self.secret, tls)
        self.stack.callback(raw.hang_up)
        return raw

    async def assert_serves(self, raw, server):
        self.gateway.deliver({server: [m.Ack(id=7)]})
        assert await raw.next(m.Ack) == m.Ack(id=7)


async def until(condition):
    """For what happens within this loop, a few turns from now."""
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0)


@pytest.fixture
async def rig_with(tmp_path):
    async with contextlib.AsyncExitStack() as stack:

        async def build(bridge=None, **limits):
            settings = load_settings(DaemonProcess(tmp_path, {"bridge": bridge or {}}).config_file)
            rig = Rig(settings, Limits(**limits))
            rig.addresses = await stack.enter_async_context(listening(settings, rig.gateway))
            rig.stack = stack
            stack.push_async_callback(rig.gateway.wait_dismissed)
            stack.callback(rig.gateway.dismiss, SHUTTING_DOWN)
            return rig

        yield build


async def test_a_server_with_its_own_secret_has_only_that_and_its_scopes(rig_with, tmp_path):
    rig = await rig_with({"servers": {"shop": {"secret-file": "shop.key", "scopes": ["coins"]}}})
    own = read_secret(tmp_path / "shop.key")
    assert (await rig.dial("shop")).greeting.code == "wrong-secret"
    assert (await rig.dial("lobby", own)).greeting.code == "wrong-secret"
    await rig.dial("shop", own)
    await rig.dial("lobby")
    assert rig.heard == [("shop", {"coins"}), ("lobby", {"admin", "coins"})]


async def test_a_changed_secret_ends_only_the_connections_that_used_it(rig_with, tmp_path):
    rig = await rig_with({"servers": {"shop": {"secret-file": "shop.key"}}})
    shop, lobby = (
        await rig.dial("shop", read_secret(tmp_path / "shop.key")),
        await rig.dial("lobby"),
    )
    (tmp_path / "shop.key").unlink()
    rig.gateway.rekey(Keyring.load(rig.settings))
    assert await shop.last_words() == "reconfigured"
    await rig.assert_serves(lobby, "lobby")


async def test_a_second_connection_by_one_name_replaces_the_first(rig_with):
    rig = await rig_with()
    first, second = await rig.dial("lobby"), await rig.dial("lobby")
    assert await first.last_words() == "replaced"
    await rig.assert_serves(second, "lobby")
    assert [what == "lost" for _, what in rig.heard] == [False, True, False]


async def test_a_bad_frame_ends_only_its_own_connection(rig_with):
    rig = await rig_with()
    bad, good = await rig.dial("bad"), await rig.dial("good")
    bad.writer.write(encode(COMMAND) + b"\x7f\0\0\0" + bytes(500_000))
    assert await bad.last_words() == "frame-too-large"
    await rig.assert_serves(good, "good")
    assert rig.heard[2:] == [("bad", COMMAND), ("bad", "lost")]


async def test_a_servers_last_words_come_before_its_loss(rig_with):
    rig = await rig_with()
    lobby = await rig.dial("lobby")
    rig.serving = False
    lobby.send(*[COMMAND] * 500)
    lobby.writer.close()
    await until(lambda: rig.gateway.servers["lobby"].ended)
    rig.serving = True
    rig.serve()
    assert rig.heard[1:] == [("lobby", COMMAND)] * 500 + [("lobby", "lost")]


async def test_a_connection_that_never_authenticates_runs_out_of_time(rig_with):
    rig = await rig_with()
    idle, lobby = await rig.dial(), await rig.dial("lobby")
    rig.beat(Limits.handshake_beats + 1)
    assert await idle.last_words() == "timeout"
    await rig.assert_serves(lobby, "lobby")


async def test_idle_connections_cannot_keep_a_server_out(rig_with):
    rig = await rig_with(strangers=3)
    idle = [await rig.dial() for _ in range(5)]
    assert isinstance((await rig.dial("lobby")).greeting, Opened)
    assert [await each.last_words() for each in idle[:3]] == ["too-many-connections"] * 3


async def test_past_the_bound_on_servers_only_a_replacement_gets_in(rig_with):
    rig = await rig_with(servers=1)
    await rig.dial("lobby")
    assert await (await rig.dial("arena")).last_words() == "too-many-connections"
    await rig.assert_serves(await rig.dial("lobby"), "lobby")


async def test_a_silent_server_is_dropped(rig_with):
    rig = await rig_with()
    lobby = await rig.dial("lobby")
    rig.beat(Limits.silent_beats)
    await rig.assert_serves(lobby, "lobby")
    rig.beat(1)
    assert await lobby.last_words() == "timeout"


async def test_a_flood_waits_its_turn_in_bounded_memory(rig_with):
    rig = await rig_with()
    flood, quiet = await rig.dial("flood"), await rig.dial("quiet")
    links, rig.serving = rig.gateway.servers, False
    flood.writer.write(encode(COMMAND) * 50_000)
    await until(lambda: len(links["flood"].unread) > Limits.unread_bytes)
    quiet.send(COMMAND)
    await until(lambda: links["quiet"].unread)
    rig.beat(3)
    await rig.assert_serves(quiet, "quiet")
    assert len(links["flood"].unread) <= 2 * Limits.unread_bytes
    rig.serving = True
    rig.serve()
    await until(lambda: len(rig.heard) == 2 + 50_001)
    assert rig.heard.index(("quiet", COMMAND)) < 100


async def test_input_lags_from_its_first_unread_byte_until_all_is_handled(rig_with):
    rig = await rig_with()
    server = await rig.dial("lobby")
    link, rig.serving = rig.gateway.servers["lobby"], False
    server.send(COMMAND)
    await until(lambda: link.unread)
    first, link.unread_since = len(link.unread), link.unread_since - 100
    server.send(COMMAND)
    await until(lambda: len(link.unread) > first)
    assert rig.gateway.longest_wait() >= 100
    rig.serving = True
    rig.serve()
    assert rig.gateway.longest_wait() == 0


async def test_past_its_rate_a_server_is_told_and_loses_nothing(rig_with):
    rig = await rig_with(bytes_per_beat=8192)
    lobby = await rig.dial("lobby")
    lobby.send(*[COMMAND] * 150)
    assert (await lobby.next(m.Error)).code == "rate-limited"
    assert len(rig.heard) < 150
    rig.beat(1)
    await until(lambda: len(rig.heard) == 151)


async def fall_behind(rig, server):
    bars = m.ActionBars(bars={str(uuid.UUID(int=n)): "x" * 500 for n in range(1000)})
    for _ in range(200):
        rig.gateway.deliver({server: [bars]})
    assert rig.counters.dropped_bars > 100_000
    assert rig.counters.cut_off == 0


async def test_a_slow_server_misses_bars_but_no_clear_and_nothing_else(rig_with):
    rig = await rig_with()
    slow = await rig.dial("slow")
    await fall_behind(rig, "slow")
    rig.gateway.deliver({"slow": [m.ActionBars(bars={ALEX: ""}), m.Ack(id=1)]})
    while ALEX not in (await slow.next(m.ActionBars)).bars:
        pass
    await slow.next(m.Ack)
    rig.gateway.deliver({"slow": [m.ActionBars(bars={ALEX: "back"})]})
    assert (await slow.next(m.ActionBars)).bars == {ALEX: "back"}


@pytest.mark.parametrize("bound", ["bytes", "time"])
async def test_a_server_that_stops_reading_is_cut_off_alone(rig_with, bound):
    rig = await rig_with(stalled_beats=2)
    _, other = await rig.dial("slow"), await rig.dial("other")
    await fall_behind(rig, "slow")
    if bound == "bytes":
        rig.gateway.deliver({"slow": [m.Chat(player=ALEX, text="x" * 8000)] * 2200})
    else:
        rig.beat(3)
    await rig.assert_serves(other, "other")
    await until(lambda: ("slow", "lost") in rig.heard)
    assert rig.counters.cut_off == 1


async def test_bars_too_long_for_one_frame_are_split(rig_with):
    rig = await rig_with()
    lobby = await rig.dial("lobby")
    bars = {str(uuid.UUID(int=n)): "x" * 1500 for n in range(1000)}
    rig.gateway.deliver({"lobby": [m.ActionBars(bars=bars)]})
    assert (await lobby.next(m.ActionBars)).bars | (await lobby.next(m.ActionBars)).bars == bars


async def test_a_standby_sends_servers_on(rig_with):
    rig = await rig_with()
    lobby = await rig.dial("lobby")
    rig.gateway.dismiss(STANDING_BY)
    assert await lobby.last_words() == "standby"
    assert (await rig.dial("lobby")).greeting == STANDING_BY


async def test_tls_serves_only_those_who_trust_it(rig_with, trust, caplog):
    rig = await rig_with({"tls-certificate": "tls.pem"})
    with pytest.raises(ssl.SSLCertVerificationError):
        await rig.dial("lobby")
    await until(lambda: "tls://" in caplog.text)
    lobby = await rig.dial("lobby", tls=trust)
    await rig.assert_serves(lobby, "lobby")
    await fall_behind(rig, "lobby")
    rig.gateway.dismiss(STANDING_BY)
    assert (await rig.dial("lobby", tls=trust)).greeting == STANDING_BY


async def test_a_stall_in_the_tls_handshake_is_bounded_too(rig_with, trust):
    rig = await rig_with({"tls-certificate": "tls.pem"})
    reader, writer = await asyncio.open_connection("127.0.0.1", rig.addresses[0].port)
    await rig.dial("lobby", tls=trust)
    rig.beat(Limits.handshake_beats + 1)
    assert await reader.read() == b""
    writer.close()


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), ("junk", "not a PEM")])
async def test_a_bad_certificate_gets_a_sentence(rig_with, tmp_path, content, cause):
    if content:
        (tmp_path / "tls.pem").write_text(content, encoding="ascii")
    with pytest.raises(KitqueueError, match=rf"tls\.pem.*{cause}"):
        await rig_with({"tls-certificate": "tls.pem"})


@unix_only
async def test_a_stale_unix_socket_is_replaced_but_a_live_one_is_not(rig_with, tmp_path):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(tmp_path / "s"))
    rig = await rig_with({"unix-socket": "s"})
    with pytest.raises(KitqueueError, match="another program is listening"):
        await rig_with({"unix-socket": "s"})
    del rig.addresses[0]
    await rig.assert_serves(await rig.dial("lobby"), "lobby")


async def test_a_message_that_cannot_be_encoded_spares_the_rest(rig_with, caplog):
    rig = await rig_with()
    lobby = await rig.dial("lobby")
    rig.gateway.deliver(
        {"lobby": [m.Balance(id=1, coins=2**64), m.Chat(player=ALEX, text=object())]}
    )
    await rig.assert_serves(lobby, "lobby")
    assert caplog.text.count("Cannot send lobby") == 2


@pytest.mark.parametrize(
    "asked",
    [COMMAND, m.MenuClick(player=ALEX, menu=1, slot=0), m.Complete(id=1, player=ALEX, line="/q")],
)
async def test_commands_and_other_news_take_turns_however_many_servers_wait(rig_with, asked):
    rig = await rig_with()
    news = m.PlayerQuit(player=ALEX)
    sent = {"a": news, "b": news, "c": news, "x": asked, "y": asked}
    servers = {name: await rig.dial(name) for name in sent}
    rig.serving = False
    rig.heard.clear()
    for name, message in sent.items():
        servers[name].send(message)
        await until(lambda name=name: rig.gateway.servers[name].unread)
    rig.serving = True
    rig.serve()
    assert [name for name, _ in rig.heard] == ["x", "a", "y", "b", "c"]
