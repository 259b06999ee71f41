"""The lab's game server for real-process tests, keeping all that it hears."""

import asyncio
import re
import uuid

from daemon.config import plain
from daemon.lab.network import server as network_server
from daemon.lab.network.client import GameClient
from daemon.lab.network.player import FakePlayer, player_id
from plugin_protocol import messages as m
from tests.support.daemon_process import PATIENCE

QUICK = {
    "queue": {"no-clone-extra-delay": 0, "dodge-cooldown-seconds": [0]},
    "elo": {"anti-boost": {"recent-opponent-seconds": 0}},
}


class GameServer(GameClient):
    def __init__(self, *daemons, name="lobby", proxy=None, tls=None):
        proxy = {} if proxy is None else proxy
        proxy[name] = network_server.GameServer(name, m.ServerStatus(lobby_spawn=True), proxy)
        super().__init__(proxy[name], [each.address for each in daemons], daemons[0].secret, tls)
        self.heard = []
        self._news = asyncio.Event()

    def hear(self, message):
        super().hear(message)
        self.heard.append(message)
        self._news.set()

    async def expect(self, kind, wanted=lambda _: True):
        """Takes the first such message out of `heard`, waiting for it if need be."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for place, message in enumerate(self.heard):
                    if isinstance(message, kind) and wanted(message):
                        return self.heard.pop(place)
                self._news.clear()
                await self._news.wait()

    async def join(self, *names, **facts):
        """Returns once their stats have loaded."""
        for name in names:
            self.game.admit(FakePlayer(name, **facts))
        await self.settle()

    async def coins(self, name, amount=0):
        key, player = uuid.uuid4().hex, player_id(name)
        move = m.MoveCoins(id=self.next_id(), key=key, player=player, amount=amount)
        return (await self.request(move)).coins

    def type(self, name, line):
        self.send(m.Command(player=player_id(name), line=line))

    async def ask(self, name, line):
        """Types a command, and returns the chat that answers it."""
        await self.settle()
        earlier = len(self.heard)
        self.type(name, line)
        await self.settle()
        await self.settle()
        lines = [each for each in self.heard[earlier:] if isinstance(each, m.Chat)]
        return "\n".join(plain(each.text) for each in lines if each.player == player_id(name))

    async def bar(self, name):
        """The next action bar of a waiting player, and the seconds on its clock."""
        self.heard = [each for each in self.heard if not isinstance(each, m.ActionBars)]
        player = player_id(name)
        found = await self.expect(m.ActionBars, lambda each: "⌚" in each.bars.get(player, ""))
        text = plain(found.bars[player])
        minutes, seconds = re.search(r"(\d+):(\d\d)", text).groups()
        return text, 60 * int(minutes) + int(seconds)

    async def fight(self, *names, kit="sumo"):
        for name in names:
            self.type(name, f"/queue {kit}")
        return await self.expect(m.MatchStart)

    def finish(self, start, winner):
        """Sends the result, and returns it."""
        fight = self.game.fights[start.match]
        return self.game.finish(fight, fight.placings([fight.side_of(player_id(winner))]))

    async def win(self, start, winner):
        await self.stored(result := self.finish(start, winner))
        return result
