"""The client, over real sockets, against a daemon's end that each test scripts."""

import asyncio
import contextlib
from ipaddress import IPv4Address

import pytest

from plugin_protocol import (
    Address,
    Client,
    Credential,
    DaemonConnection,
    Opened,
    ProtocolError,
)
from plugin_protocol import messages as m
from tests.plugin_protocol.ends import SECRET
from tests.plugin_protocol.samples import ALEX, BEDROCK

RESULT = m.MatchResult(id=1, match="m1", attempt=1, placings=[1, 2])


class ScriptedDaemon:
    def __init__(self):
        self.heard = asyncio.Queue()
        self.heartbeat_seconds = 1.0
        self.frozen = False

    async def serve(self, reader, writer):
        end = DaemonConnection(
            lambda _: Credential(SECRET), heartbeat_seconds=self.heartbeat_seconds
        )
        self.end, self.writer = end, writer
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                for event in [] if self.frozen else end.receive(data):
                    if isinstance(event, Opened):
                        end.send(m.Setup(commands=[], permissions={}, kits=[]))
                    else:
                        self.heard.put_nowait(event)
                writer.write(end.data_to_send())

    def say(self, *messages):
        for message in messages:
            self.end.send(message)
        self.writer.write(self.end.data_to_send())

    async def hear(self, count):
        return [await self.heard.get() for _ in range(count)]


@pytest.fixture
async def daemons():
    async with contextlib.AsyncExitStack() as stack:
        pair = ScriptedDaemon(), ScriptedDaemon()
        for daemon in pair:
            server = await asyncio.start_server(daemon.serve, "127.0.0.1", 0)
            stack.callback(server.close)
            daemon.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield pair


async def test_the_next_daemon_is_told_everything(daemons):
    first, second = daemons
    async with Client([first.address, second.address], "lobby", SECRET) as client:
        client.send(m.PlayerJoin(player=ALEX, name="Alex", ping=9))
        client.send(m.PlayerJoin(player=BEDROCK, name=".Bed"))
        client.send(m.PlayerUpdate(player=ALEX, state="pvp-zone"))
        starts = [m.MatchStart(match=f"m{n}", attempt=1, countdown={}) for n in (1, 2, 3)]
        first.say(
            m.Remember(player=ALEX, memo=b"sumo"), *starts, m.MatchCancel(match="m3", attempt=1)
        )
        result = asyncio.create_task(client.request(RESULT))
        asyncio.get_running_loop().call_soon(first.writer.close)
        with pytest.raises(ConnectionError):
            await client.request(m.Complete(id=2, player=ALEX, line="/q"))
        assert not client.send(m.PlayerQuit(player=BEDROCK))
        assert await second.hear(4) == [
            m.ServerStatus(lobby_spawn=True),
            m.Sync(matches=[m.Attempt(match="m1", attempt=1), m.Attempt(match="m2", attempt=1)]),
            m.PlayerJoin(player=ALEX, name="Alex", ping=9, state="pvp-zone", memo=b"sumo"),
            RESULT,
        ]
        second.say(m.Ack(id=1))
        assert await result == m.Ack(id=1)
        assert client.unacknowledged == []


async def test_a_result_is_sent_again_until_it_is_settled(daemons):
    daemon = daemons[0]
    async with Client(daemon.address, "lobby", SECRET) as client:
        result = asyncio.create_task(client.request(RESULT))
        await daemon.hear(3)
        daemon.say(m.Error(code="internal", message="", id=1, retry=True))
        assert await daemon.hear(1) == [RESULT]
        daemon.say(m.Error(code="unknown-match", message="", id=1))
        with pytest.raises(ProtocolError, match="unknown-match"):
            await result
        assert client.unacknowledged == []


async def test_a_silent_daemon_is_left_for_the_next(daemons):
    first, second = daemons
    first.heartbeat_seconds, causes = 0.02, []
    addresses = [first.address, second.address]
    async with Client(addresses, "lobby", SECRET, on_disconnect=causes.append):
        first.frozen = True
        await second.hear(2)
    assert [type(cause) for cause in causes] == [TimeoutError]


async def test_a_daemon_that_accepts_but_never_answers_is_passed_over(daemons):
    first, second = daemons
    first.frozen = True
    async with Client([first.address, second.address], "lobby", SECRET):
        assert (await second.hear(2))[1] == m.Sync()


async def test_a_wrong_secret_is_raised(daemons):
    with pytest.raises(ProtocolError, match="wrong-secret"):
        async with Client(daemons[0].address, "lobby", "a guess"):
            pass


async def test_a_failing_callback_does_not_end_the_connection(daemons, caplog):
    async with Client(daemons[0].address, "lobby", SECRET, on_message=lambda _: 1 / 0) as client:
        asyncio.get_running_loop().call_soon(daemons[0].say, m.Ack(id=1))
        assert await client.request(RESULT) == m.Ack(id=1)
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("text", ["a.example:1", "tls://10.0.0.1:7477", "[::1]:65535", "unix:/a b"])
def test_an_address_reads_as_it_is_written(text):
    assert str(Address.parse(text)) == text


@pytest.mark.parametrize(
    "text", ["", "host", "host:0", "host:65536", "::1:5", "http://a:1", "unix:"]
)
def test_a_bad_address_says_how_to_write_one(text):
    with pytest.raises(ValueError, match="host:port"):
        Address.parse(text)


async def test_a_message_that_cannot_be_sent_is_not_kept_for_the_resync(daemons):
    client = Client(daemons[0].address, "lobby", SECRET)
    with pytest.raises(TypeError):
        client.send(m.PlayerJoin(player=ALEX, name="Alex", ip=IPv4Address("192.0.2.7")))
    client.send(RESULT)
    async with client:
        assert (await daemons[0].hear(3))[2] == RESULT


async def test_waiting_for_a_connection_ends_when_the_client_is_closed(daemons):
    daemons[0].frozen = True
    client = Client(daemons[0].address, "lobby", SECRET)
    client.start()
    waiting = asyncio.create_task(client.wait_connected())
    await asyncio.sleep(0)
    await client.close()
    for wait in (waiting, client.wait_connected()):
        with pytest.raises(ConnectionError, match="closed"):
            await asyncio.wait_for(wait, 5)
    daemons[0].frozen = False
    async with client:
        assert client.connected
