"""Times pipelined `/queue <kit>` commands, each a join or a leave, against a bare echo of them."""

import asyncio
import random
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from daemon.lab.bench import daemon_run, echo
from daemon.lab.bench.figures import Sample
from daemon.lab.bench.workload import KITS, ONE_IP, login, replies
from plugin_protocol import (
    Address,
    BridgeConnection,
    FrameReader,
    State,
    decode,
    encode,
)
from plugin_protocol import messages as wire

_PLAYERS = 1000
_CHUNK = 1 << 16
_PATIENCE_SECONDS = 120
_LAST_ID = 0x1F_ED_CB_A9_87_65_43
"""The request that ends a run has this id, which is found in the reply without decoding it."""

_Socket = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def wire_cost(commands: int, repeats: int) -> Iterator[Sample]:
    with TemporaryDirectory() as folder:
        yield from asyncio.run(_measure(Path(folder), commands, repeats))


async def _measure(folder: Path, commands: int, repeats: int) -> list[Sample]:
    rng = random.Random(0)
    logins = [login(rng, number, ONE_IP) for number in range(_PLAYERS)]
    players = [each.player for each in logins]
    lines = [f"/queue {kit}" for kit in rng.choices(KITS[:5], k=commands)]
    stream = b"".join(encode(wire.Command(player=rng.choice(players), line=each)) for each in lines)
    stream += encode(wire.Complete(id=_LAST_ID, player=players[0], line=""))
    async with (
        daemon_run.daemon(daemon_run.write_config(folder)) as running,
        daemon_run.process(sys.executable, "-m", echo.__name__) as echo_output,
        asyncio.timeout(_PATIENCE_SECONDS * repeats),
    ):
        bare = await asyncio.open_connection("127.0.0.1", int(await echo_output.readline()))
        ours = await _connect(running, logins)
        with closing(bare[1]), closing(ours[1]):
            frames, samples = FrameReader(), []
            # The second answer about coins comes from a later commit than the last profile.
            ask = wire.MoveCoins(id=_LAST_ID, key="bench", player=players[0], amount=0)
            for _ in range(2):
                _count_queue_replies(frames, (await _pump(ours, encode(ask)))[1])
            for _ in range(repeats):
                seconds, received = await _pump(ours, stream)
                if (answered := _count_queue_replies(frames, received)) != commands:
                    raise AssertionError(f"{answered} of {commands} commands joined or left")
                samples.append(
                    Sample(seconds / commands, (await _pump(bare, stream))[0] / commands)
                )
            return samples


async def _connect(running: daemon_run.LiveDaemon, logins: list[wire.PlayerJoin]) -> _Socket:
    reader, writer = await Address.parse(running.address).connect(None)
    connection = BridgeConnection("bench", running.secret)
    while connection.state is not State.OPEN:
        writer.write(connection.data_to_send())
        # Frame by frame, so that all after the welcome is left in the stream.
        header = await reader.readexactly(4)
        connection.receive(header + await reader.readexactly(int.from_bytes(header)))
    writer.write(b"".join(map(encode, [wire.ServerStatus(lobby_spawn=True), wire.Sync(), *logins])))
    return reader, writer


async def _pump(socket: _Socket, stream: bytes) -> tuple[float, bytes]:
    """Sends the stream. Returns the seconds until its last reply, and all the bytes received."""
    (reader, writer), received, mark = socket, bytearray(), _LAST_ID.to_bytes(8)
    began = time.perf_counter()
    writer.write(stream)
    while received.find(mark, max(0, len(received) - _CHUNK - len(mark))) < 0:
        if not (chunk := await reader.read(_CHUNK)):
            raise ConnectionError("the connection was closed during the benchmark")
        received += chunk
    return time.perf_counter() - began, bytes(received)


def _count_queue_replies(frames: FrameReader, data: bytes) -> int:
    chats = (each for each in map(decode, frames.feed(data)) if isinstance(each, wire.Chat))
    expected = replies("queue.joined", "queue.left")
    return sum(chat.text in expected for chat in chats)
