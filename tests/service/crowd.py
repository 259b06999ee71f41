"""A steady load: players on several servers who queue, travel, fight and queue again."""

import asyncio
import contextlib
import random
import time
from collections import Counter

from daemon.core.model.storage import LoadMatch
from daemon.lab.network.player import player_id
from daemon.store import open_reader
from daemon.store.reads import ReadProfile, Verify
from plugin_protocol import messages as m
from tests.service.game_server import GameServer
from tests.support.daemon_process import PATIENCE


class BusyServer(GameServer):
    def __init__(self, crowd, daemons, name):
        super().__init__(*daemons, name=name, proxy=crowd.proxy)
        self.crowd = crowd
        self.connections = 0
        self.first_order_at = {}
        """By connection."""

    def hear(self, message):
        super().hear(message)
        match message:
            case m.Setup():
                self.connections += 1
            case m.ArenaOrder():
                self.first_order_at.setdefault(self.connections, time.monotonic())
            case m.MatchStart():
                self.crowd.begin(self, message)
            case m.MatchCancel():
                self.crowd.cancel(message.match)
        self.crowd.changed.set()


class Crowd:
    def __init__(self, daemons, servers=3, players=60):
        self.proxy = {}
        names = [f"server-{number}" for number in range(servers)]
        self.servers = {name: BusyServer(self, daemons, name) for name in names}
        self.names = {player_id(f"P{number}"): f"P{number}" for number in range(players)}
        self.changed = asyncio.Event()
        self.fights = {}
        self.reported, self.acknowledged = set(), set()
        self.wins, self.played = Counter(), Counter()
        self.faults = []
        self._random = random.Random(1)
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self):
        for place, server in enumerate(self.servers.values()):
            await self._stack.enter_async_context(server)
            names = list(self.names.values())[place :: len(self.servers)]
            await server.join(*names)
            for name in names:
                server.type(name, "/queue sumo")
        self._requeuing = asyncio.create_task(self._keep_requeuing())
        self._stack.callback(self._requeuing.cancel)
        await self.everyone_plays()
        return self

    async def __aexit__(self, *_):
        for _, fight in self.fights.values():
            fight.cancel()
        await self._stack.aclose()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                self.changed.clear()
                await self.changed.wait()

    async def everyone_plays(self):
        """Until each player has had another result acknowledged: so nobody is stuck."""
        before = self.played.copy()
        await self.until(lambda: all(self.played[each] > before[each] for each in self.names))

    async def mid_round(self):
        """Until some results are on their way while other matches still run."""
        await self.until(lambda: len(self.fights) > len(self.reported - self.acknowledged) > 0)

    async def recovers_from(self, fault):
        """Seconds from a fault until a daemon that was connected to since has formed a match."""
        await self.mid_round()
        before = {server: server.connections for server in self.servers.values()}

        def orders():
            return [
                at
                for server, connections in before.items()
                for connection, at in server.first_order_at.items()
                if connection > connections
            ]

        began = time.monotonic()
        await fault()
        await self.until(orders)
        return min(orders()) - began

    async def assert_nothing_lost_or_doubled(self, url):
        self._requeuing.cancel()
        for server in self.servers.values():
            server.game.set_status(capacity=0)
        for server in self.servers.values():
            await server.settle()
        await self.until(lambda: not self.fights)
        assert self.faults == []
        assert self.reported == self.acknowledged
        async with await open_reader(url) as reader:
            assert await reader.query(Verify()) == ()
            for match in self.reported:
                assert (await reader.query(LoadMatch(match))).state == "finished"
            for player in self.names:
                stored = (await reader.query(ReadProfile(player))).standings["sumo"]
                lost = self.played[player] - self.wins[player]
                assert (stored.wins, stored.losses) == (self.wins[player], lost)

    def begin(self, server, start):
        for other, _ in self.fights.values():
            if other.match not in self.reported and other.countdown.keys() & start.countdown.keys():
                self.faults.append(f"{start.match} shares a player with {other.match}")
        self.fights[start.match] = start, asyncio.create_task(self._fight(server, start))

    def cancel(self, match):
        if match in self.fights and match not in self.reported:
            _, fight = self.fights.pop(match)
            fight.cancel()

    async def _fight(self, server, start):
        await asyncio.sleep(self._random.uniform(0, 0.6))
        winner = self._random.choice(sorted(start.countdown))
        self.reported.add(start.match)
        self.changed.set()
        try:
            await server.win(start, self.names[winner])
        except Exception as error:
            self.faults.append(f"The result of {start.match} was refused: {error}")
        self.acknowledged.add(start.match)
        self.wins[winner] += 1
        self.played.update(start.countdown.keys())
        del self.fights[start.match]
        self.changed.set()

    async def _keep_requeuing(self):
        while True:
            await asyncio.sleep(0.25)
            for server in self.servers.values():
                for player in server.game.players.values():
                    if player.state == "available" and self.played[player.id]:
                        player.type("/requeue")
                server.heard.clear()
