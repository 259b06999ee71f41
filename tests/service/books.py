"""What a store holds, read from outside the daemon."""

from daemon.lab.network.player import player_id
from daemon.store import open_reader
from daemon.store.reads import ReadProfile


async def query(daemon, op):
    url = daemon.config.get("store", {}).get("url") or str(daemon.folder / "data/kitqueue.db")
    async with await open_reader(url) as reader:
        return await reader.query(op)


async def standing(daemon, name, kit="sumo"):
    return (await query(daemon, ReadProfile(player_id(name)))).standings.get(kit)
