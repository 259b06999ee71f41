"""python -m tests.faults.soak: a million players pass through, and memory must stay flat."""

import argparse
import gc
import sys
import time
from collections import deque
from ipaddress import IPv4Address
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from daemon.config import settings_from
from daemon.lab.network import Network
from daemon.lab.network.player import FakePlayer
from daemon.store import SyncStore

SAMPLES = 10
ALLOWED_GROWTH = 0.05
"""From the third sample to the highest after it. The first two are for caches to fill."""
_STAY_SECONDS = 12
_KITS = ("sumo", "sumo", "nodebuff", "boxing", "classic", "bridge", "doubles", "skywars", "spleef")
_MINUTE_IN_DAYS = 1 / 1440
_SETTINGS = {
    # What is rightly kept for an hour or for days would hide a leak in a run of this length.
    "queue": {"dodge-forget-minutes": 1},
    "unfinished": {"rated-days": _MINUTE_IN_DAYS, "unrated-days": _MINUTE_IN_DAYS},
}


class Passage:
    """Each player is new. They log in, queue, fight or give up, and log out."""

    def __init__(self, per_second, store_file=None):
        self.net = net = Network(settings_from(_SETTINGS))
        self.passed = 0
        self._per_second = per_second
        self._random = Random(0)
        self._online = deque()
        if store_file:
            net.store.close()
            net.store = SyncStore(store_file)
            net.restart()
        self._lobbies = [net.add_server("hub"), net.add_server("lobby", capacity=0)]
        net.add_server("arena", lobby_spawn=False, capacity=per_second // 2)

    def run_until(self, passed):
        net = self.net
        while self.passed < passed:
            with net.at_once():
                self._end_fights()
                self._let_in_and_out()
            with net.at_once():
                self._queue(self._online[-1])
            net.advance(1)
            net.events.clear()

    def _let_in_and_out(self):
        for player in self._online.popleft() if len(self._online) >= _STAY_SECONDS else ():
            if player.server:
                player.quit()
        numbers = range(self.passed, self.passed + self._per_second)
        self.passed += self._per_second
        self._online.append([FakePlayer(f"P{n}", ip=str(IPv4Address(n + 1))) for n in numbers])
        for player in self._online[-1]:
            self._random.choice(self._lobbies).admit(player)

    def _queue(self, players):
        for player, neighbour in zip(players, [*players[1:], players[0]], strict=True):
            luck = self._random.random()
            if luck < 0.05:
                player.type(f"/party invite {neighbour.name}")
            elif luck < 0.07:
                player.type("/queue")
            player.type("/party accept" if luck > 0.9 else f"/queue {self._random.choice(_KITS)}")
            if 0.1 < luck < 0.3:
                player.type(self._random.choice(("/quickqueue", "/leavequeue", "/stats")))
        for player in self._random.choice(self._online)[:1]:
            if player.server:
                player.quit()

    def _end_fights(self):
        for fight in self.net.fights:
            if (luck := self._random.random()) < 0.02:
                fight.server.interrupt(fight)
            elif luck < 0.6:
                fight.server.win(fight, fight.sides[fight.standing()[0]][0])


def resident_megabytes():
    """Linux alone tells the present figure without another library."""
    status = Path("/proc/self/status")
    lines = status.read_text(encoding="utf-8").splitlines() if status.exists() else []
    return next((f"{int(line.split()[1]) / 1024:.1f}" for line in lines if "VmRSS" in line), "-")


def growth(samples):
    return max(samples[3:]) / samples[2] - 1


def main():
    parser = argparse.ArgumentParser("python -m tests.faults.soak", description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000, metavar="N")
    players, blocks = parser.parse_args().players, []
    print(f"{'players':>10} {'matches':>10} {'objects':>10} {'RSS MiB':>8}")
    with TemporaryDirectory() as folder:
        passage = Passage(per_second=200, store_file=Path(folder) / "soak.db")
        with passage.net as net:
            for sample in range(1, SAMPLES + 1):
                passage.run_until(players * sample // SAMPLES)
                gc.collect()
                blocks.append(sys.getallocatedblocks())
                [(matches,)] = net.store.read(_count_matches)
                figures = f"{passage.passed:>10,} {matches:>10,} {blocks[-1]:>10,}"
                print(f"{figures} {resident_megabytes():>8}", flush=True)
    print(f"Growth: {growth(blocks):+.1%}, in {time.process_time():.0f} s of CPU.")
    return 1 if growth(blocks) > ALLOWED_GROWTH else 0


async def _count_matches(db):
    return await db.rows(tuple[int], "SELECT count(*) FROM matches")


if __name__ == "__main__":
    sys.exit(main())
