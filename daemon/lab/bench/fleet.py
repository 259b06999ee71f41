"""Runs many game servers and their proxy in one process, on the real client and real sockets."""

import asyncio
import random
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial

from daemon.lab.bench.daemon_run import LiveDaemon
from daemon.lab.bench.workload import replies
from daemon.lab.network.client import GameClient
from daemon.lab.network.player import FakePlayer
from daemon.lab.network.server import Fight, GameServer
from plugin_protocol import messages as wire

FIGHT_SECONDS = 10
_REST_SECONDS = 2
"""A bot rests this long after a fight, to get back to the lobby."""


class Bot(FakePlayer):
    """A bot is a player who always queues for the same kits."""

    def __init__(self, login: wire.PlayerJoin, kits: list[str]) -> None:
        super().__init__(login.name, login.ip, login.locale, login.client_version, ping=login.ping)
        self.id, self.kits = login.player, kits
        self.asked_at: float | None = None

    def queue(self) -> None:
        self.asked_at = time.perf_counter()
        for kit in self.kits:
            self.type(f"/queue {kit}")


@dataclass(slots=True)
class Tally:
    reply_seconds: list[float] = field(default_factory=list)
    probe_seconds: list[float] = field(default_factory=list)
    ack_seconds: list[float] = field(default_factory=list)
    joins: int = 0
    refused: int = 0
    bars: int = 0
    disconnects: int = 0


class Fleet:
    def __init__(self, daemon: LiveDaemon, servers: int, rng: random.Random) -> None:
        self.tally = Tally()
        self.idle: deque[tuple[float, Bot]] = deque()
        """Each idle bot is kept with the time from which it may queue."""
        self._random = rng
        self._joined = replies("queue.joined")
        self._bots: dict[str, Bot] = {}
        self._fights: deque[tuple[float, Fight]] = deque()
        self._unacknowledged: dict[tuple[str, int], float] = {}
        proxy: dict[str, GameServer] = {}
        for name in (f"server{number}" for number in range(servers)):
            proxy[name] = GameServer(name, wire.ServerStatus(lobby_spawn=True), proxy)
        self.clients = [GameClient(game, daemon.address, daemon.secret) for game in proxy.values()]
        for client in self.clients:
            client.on_message = partial(self._hear, client.game)
            client.on_disconnect = partial(self._note_loss, client)

    async def connect(self) -> None:
        for client in self.clients:
            client.start()
            await client.wait_connected()

    async def close(self) -> None:
        await asyncio.gather(*(client.close() for client in self.clients))

    async def log_in(self, client: GameClient, bots: list[Bot]) -> None:
        """Returns once their stats are loaded."""
        for bot in bots:
            self._bots[bot.id] = bot
            client.game.admit(bot)
        await client.settle()

    def end_fights(self) -> None:
        now = time.perf_counter()
        while self._fights and self._fights[0][0] <= now:
            _, fight = self._fights.popleft()
            if fight.is_running:
                result = fight.server.finish(fight, self._random.choice(([1, 2], [2, 1])))
                self._unacknowledged[fight.server.name, result.id] = now
            self.idle.extend((now + _REST_SECONDS, self._bots[each]) for (each,) in fight.sides)

    def _hear(self, game: GameServer, message: wire.FromDaemon) -> None:
        """Counts what players would see without drawing it, to leave the CPU to the daemon."""
        match message:
            case wire.Chat():
                self._hear_reply(self._bots[message.player], message.text)
            case wire.ActionBars():
                self.tally.bars += len(message.bars)
            case wire.ArenaOrder() | wire.Transfer() | wire.MatchCancel():
                game.receive(message)
            case wire.MatchStart():
                game.receive(message)
                if fight := game.fights.get(message.match):
                    self._fights.append((time.perf_counter() + FIGHT_SECONDS, fight))
            case wire.Ack() if sent := self._unacknowledged.pop((game.name, message.id), None):
                self.tally.ack_seconds.append(time.perf_counter() - sent)
                game.receive(message)

    def _hear_reply(self, bot: Bot, text: str) -> None:
        if bot.asked_at is not None:
            now = time.perf_counter()
            self.tally.reply_seconds.append(now - bot.asked_at)
            bot.asked_at = None
            if text in self._joined:
                self.tally.joins += 1
            else:
                self.tally.refused += 1
                self.idle.append((now + _REST_SECONDS, bot))

    def _note_loss(self, client: GameClient, cause: Exception) -> None:
        client.lose(cause)
        self.tally.disconnects += 1
