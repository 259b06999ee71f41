"""Simulated load: rated players who queue, fight and queue again, over the real socket."""

import asyncio
import contextlib
import itertools
import time
from random import Random

from daemon.core.model.records import Standing
from daemon.lab.network.player import player_id
from daemon.store import SyncStore

_FIRST = (
    "Axe Blaze Cobble Dusk Ender Flint Gravel Husk Iron Kelp Lava Moss Nether Quartz Slime Vine"
)
_LAST = "Moth Wren Cat Otter Elk Fox Gull Hare Ibis Koi Lynx Mole Newt Owl Pug Swan Toad Vole Yak"
BEAT_SECONDS = 0.25


def names(count):
    pairs = itertools.product(_LAST.split(), _FIRST.split())
    return [first + last for last, first in itertools.islice(pairs, count)]


def seed(folder, players, kits):
    """Gives each player a past in each kit, before the daemon starts."""
    random = Random(1)
    (folder / "data").mkdir(exist_ok=True)
    with SyncStore(folder / "data/kitqueue.db") as store:
        store.boot(time.time())
        for name in players:
            skill = random.gauss(1150, 260)
            standings = {kit: _standing(random, skill) for kit in kits}
            store.seed(player_id(name), name, standings=standings, coins=10_000)


def _standing(random, skill):
    games = random.randint(20, 120)
    wins = round(games * min(skill / 2300, 0.9))
    counts = {"wins": wins, "kills": wins, "losses": games - wins, "deaths": games - wins}
    return Standing(random.gauss(skill, 70), experience=games, **counts)


@contextlib.asynccontextmanager
async def playing(lobby, players, kits, *, joins_a_beat=2, fight_seconds=(1, 3)):
    await lobby.join(*players)
    task = asyncio.create_task(_play(lobby, players, kits, joins_a_beat, fight_seconds))
    try:
        yield
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


async def _play(lobby, players, kits, joins_a_beat, fight_seconds):
    random, fights = Random(2), []
    for beat in itertools.count():
        for name in random.sample(players, joins_a_beat):
            await lobby.type(f"/queue {random.choice(kits)}", name)
        while not lobby.started.empty():
            ends = beat + random.uniform(*fight_seconds) / BEAT_SECONDS
            fights.append((ends, lobby.started.get_nowait()))
        for order in [order for ends, order in fights if ends <= beat]:
            await lobby.finish(order, random.randrange(len(order.sides)))
        fights = [fight for fight in fights if fight[0] > beat]
        await asyncio.sleep(BEAT_SECONDS)
