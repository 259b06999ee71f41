"""What a crowd of visitors to the public pages costs the daemon, and its game servers.

python -m tests.web.bench_public [VISITORS_A_SECOND] [SECONDS]

Each visitor opens a connection of their own on loopback, as behind a plain proxy. Meanwhile a game
server asks for a completion 50 times a second. The CPU time is the daemon's, and needs Linux.
"""

import asyncio
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import aiohttp
from yarl import URL

from daemon.lab.network.player import player_id
from plugin_protocol import messages as wire
from tests.support.daemon_process import DaemonProcess
from tests.web import crowd, cups
from tests.web.lobby import Lobby

KITS = ["sumo", "nodebuff", "boxing"]
NAMES = [f"{name}{number}" for number in range(8) for name in crowd.names(256)]
CROWDS = {
    "nobody": [],
    "popular pages": [
        *(f"/leaderboard?kit={kit}" for kit in KITS),
        *(f"/leaderboard?player={name}" for name in NAMES[:5]),
        "/leaderboard?tournament=latest",
        "/leaderboard.json",
    ],
    "2,048 different players": [f"/leaderboard?player={name}" for name in NAMES],
    "a bracket of 1,024": [f"/leaderboard?tournament=latest&group={it}" for it in range(33)],
}
MAX_VISITORS = 400
"""Beyond this many open visits no more are begun, so a slow machine is not buried."""


async def visit(url, path, statuses):
    reader, writer = await asyncio.open_connection(url.host, url.port)
    writer.write(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    statuses[(await reader.read())[9:12].decode()] += 1
    writer.close()


async def send_crowd(url, paths, rate, seconds):
    statuses, visits, began = Counter(), set(), time.monotonic()
    for number in range(rate * seconds):
        await asyncio.sleep(max(0, began + number / rate - time.monotonic()))
        if len(visits) >= MAX_VISITORS:
            statuses["not begun"] += 1
        elif paths:
            visits.add(
                task := asyncio.create_task(visit(url, paths[number % len(paths)], statuses))
            )
            task.add_done_callback(visits.discard)
    await asyncio.gather(*visits)
    return statuses


async def keep_asking(lobby, replies):
    while True:
        began = time.perf_counter()
        await lobby.request(wire.Complete(id=lobby.next_id(), player=player_id("Ann"), line="/q s"))
        replies.append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(0.02)


async def cpu_seconds(daemon):
    async with aiohttp.request("GET", f"{daemon.url}/metrics") as response:
        return float(re.search(r"^process_cpu_seconds_total (.+)", await response.text(), re.M)[1])


async def measure(daemon, lobby, name, rate, seconds):
    replies, before = [], await cpu_seconds(daemon)
    asking = asyncio.create_task(keep_asking(lobby, replies))
    statuses = await send_crowd(URL(daemon.url), CROWDS[name], rate, seconds)
    asking.cancel()
    cpu = await cpu_seconds(daemon) - before
    answered = statuses.total() - statuses["not begun"]
    each = f"{1e6 * cpu / answered:4.0f} µs a request" if answered else " " * 17
    median, worst = statistics.median(replies), statistics.quantiles(replies, n=100)[-1]
    print(
        f"{name:24} CPU {cpu / seconds:4.0%} {each}  "
        f"game reply median {median:4.1f} ms, 99% {worst:4.1f} ms  {dict(statuses)}"
    )


async def main(rate=1000, seconds=10):
    with tempfile.TemporaryDirectory() as temporary:
        folder, config = Path(temporary), {"http": {"public-leaderboard": True}}
        crowd.seed(folder, NAMES, KITS)
        cups.save(folder, cups.made_up(NAMES[:1024], 600))
        config["tournament"] = {"no-show-seconds": 3600}
        async with (
            DaemonProcess(folder, config) as daemon,
            Lobby(daemon.address, daemon.secret) as lobby,
        ):
            await lobby.join("Ann")
            for name in CROWDS:
                await measure(daemon, lobby, name, rate, seconds)


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
