"""The lab's game server on the real socket, with its players and fights directed by a test."""

import asyncio
import zlib
from ipaddress import IPv4Address

from daemon.lab.network.client import GameClient
from daemon.lab.network.player import FakePlayer, player_id
from daemon.lab.network.server import GameServer
from plugin_protocol import messages as m

PATIENCE = 30
NO_DELAYS = {
    "queue": {"no-clone-extra-delay": 0, "countdown-seconds": 0},
    "elo": {"anti-boost": {"recent-opponent-seconds": 0}},
}


class Lobby(GameClient):
    def __init__(self, address, secret, name="lobby", **status):
        status = m.ServerStatus(**{"lobby_spawn": True, **status})
        super().__init__(GameServer(name, status, {}), address, secret)
        self.started = asyncio.Queue()
        """The order of each match that has begun."""

    async def __aenter__(self):
        await super().__aenter__()
        await self.settle()
        return self

    def hear(self, message):
        super().hear(message)
        if isinstance(message, m.MatchStart) and (fight := self.game.fights.get(message.match)):
            self.started.put_nowait(fight.order)

    async def join(self, *names, ip=None):
        for name in names:
            own = ip or str(IPv4Address("10.0.0.0") + zlib.crc32(name.encode()) % 2**24)
            self.game.admit(FakePlayer(name, ip=own))
        await self.settle()

    async def quit(self, name):
        self.game.players[player_id(name)].quit()
        await self.settle()

    async def type(self, line, *names):
        for name in names:
            self.game.players[player_id(name)].type(line)
        await self.settle()

    async def fight(self, *names, kit="sumo"):
        await self.type(f"/queue {kit}", *names)
        return await asyncio.wait_for(self.started.get(), PATIENCE)

    async def play(self, winner, loser, kit="sumo"):
        """Returns the match's id."""
        order = await self.fight(winner, loser, kit=kit)
        await self.finish(order, self.game.fights[order.match].side_of(player_id(winner)))
        return order.match

    async def finish(self, order, winning_side):
        fight = self.game.fights[order.match]
        fight.score[winning_side] = order.rounds_to_win
        await self.stored(self.game.finish(fight, fight.placings([winning_side])))

    async def interrupt(self, order):
        await self.stored(self.game.interrupt(self.game.fights[order.match]))
