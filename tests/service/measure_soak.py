"""A real daemon's memory as players pass through: `python -m tests.service.measure_soak [PLAYERS]`.

Each wave is a new server with new players. All of them queue, a tenth fight, and all leave. Linux.
"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from daemon.lab.network.player import player_id
from plugin_protocol import messages as m
from tests.service.game_server import QUICK, GameServer
from tests.support.daemon_process import DaemonProcess

WAVE = 5000
FIGHTERS = WAVE // 10


def resident_mib(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text(encoding="ascii")
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) // 1024


async def wave(daemon, first):
    names = {player_id(f"P{number}"): f"P{number}" for number in range(first, first + WAVE)}
    fighters, waiters = list(names.values())[:FIGHTERS], list(names.values())[FIGHTERS:]
    async with GameServer(daemon, name=f"server-{first}") as server:
        await server.join(*fighters)
        await server.join(*waiters, ip="192.0.2.1")  # On one address, they go on waiting.
        for name in fighters:
            server.type(name, "/queue sumo")
        for name in waiters:
            server.type(name, "/queue boxing")
        await server.settle()
        starts = []
        while len(starts) < FIGHTERS // 2:
            starts.append(await server.expect(m.MatchStart))
            server.heard = [each for each in server.heard if isinstance(each, m.MatchStart)]
        await asyncio.gather(*(server.win(each, names[min(each.countdown)]) for each in starts))
        for player in list(server.game.players.values()):
            player.quit()
        await server.settle()


async def main(players):
    with tempfile.TemporaryDirectory() as folder:
        async with DaemonProcess(Path(folder), QUICK) as daemon:
            for first in range(0, players, WAVE):
                await wave(daemon, first)
                if (passed := first + WAVE) % max(WAVE, players // 10) == 0:
                    print(f"{passed:>9,} players  {resident_mib(daemon)} MiB", flush=True)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
