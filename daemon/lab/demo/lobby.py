"""The demo's game server is a simulated lobby that talks to a real daemon through its socket."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from random import Random

from daemon.config import Settings
from daemon.config.problems import printable
from daemon.lab.demo.crowd import Crowd
from daemon.lab.demo.fights import BEATS_PER_SECOND, Brawl
from daemon.lab.network.client import GameClient
from daemon.lab.network.player import FakePlayer, ImpossibleError
from daemon.lab.network.server import GameServer
from daemon.store import SyncStore, store_url
from plugin_protocol import messages as wire
from plugin_protocol.errors import ProtocolError

MAX_LINE = 256
"""The game's chat has the same limit."""
TITLE_SECONDS = 3
ACTION_BAR_SECONDS = 2.5


class DemoLobby:
    def __init__(self, settings: Settings, user: str, locale: str) -> None:
        self.user = FakePlayer(user, ip="10.0.0.1", locale=locale, level=8, ping=25)
        self.server = GameServer("lobby", wire.ServerStatus(lobby_spawn=True), {})
        self.on_change: Callable[[], object] = lambda: None
        self._settings = settings
        self._random = Random()
        self._crowd = Crowd(self.user, settings.config, self._random)
        self._brawls: dict[tuple[str, int], Brawl] = {}
        self._title_until = self._action_bar_until = 0.0
        self._client: GameClient

    def seed_store(self) -> None:
        """Fills the leaderboards. Call it before the daemon starts."""
        with SyncStore(store_url(self._settings)) as store:
            store.boot(time.time())
            self._crowd.seed(store)

    @asynccontextmanager
    async def connected(self, address: str, secret: str) -> AsyncIterator[None]:
        self._client = GameClient(self.server, address, secret)
        self._client.on_message = self._receive
        async with self._client, asyncio.TaskGroup() as tasks:
            self.user.permissions = list(self.server.setup.permissions if self.server.setup else ())
            for player in (self.user, *self._crowd.players):
                self.server.admit(player)
            await self._client.settle()
            life = tasks.create_task(self._live())
            yield
            life.cancel()

    @property
    def brawl(self) -> Brawl | None:
        """This is the fight that the user is in, if any."""
        fight = self.user.fight
        return self._brawls.get((fight.order.match, fight.order.attempt)) if fight else None

    @property
    def title(self) -> tuple[str, str] | None:
        if self.brawl and (countdown := self.brawl.countdown_for(self.user.id)):
            return countdown, ""
        title = self.user.title
        is_shown = title and not self.brawl and time.monotonic() < self._title_until
        return (title.title, title.subtitle) if title and is_shown else None

    @property
    def action_bar(self) -> str:
        return self.user.action_bar if time.monotonic() < self._action_bar_until else ""

    def enter(self, line: str) -> None:
        """Acts on a line from the terminal: a command, a pick from the menu, or Enter alone."""
        line, menu = line.strip()[:MAX_LINE], self.user.menu
        try:
            if line.startswith("/"):
                self._type(line)
            elif not line:
                self._press_enter()
            elif menu is None:
                self.tell("Commands begin with a slash: try /queue.")
            elif not line.isdecimal():
                self.user.click(line)
            elif 1 <= int(line) <= len(menu.items):
                self.user.click(menu.items[int(line) - 1].slot)
            else:
                self.tell(f"Pick from 1 to {len(menu.items)}.")
        except ImpossibleError as error:
            self.tell(f"{str(error)[0].upper()}{str(error)[1:]}.")

    def tell(self, text: str) -> None:
        """Puts a line from the demo itself into the user's chat."""
        self.user.see(wire.Chat(player=self.user.id, text=f"§7§o{text}"))
        self.on_change()

    async def completions(self, line: str) -> list[str]:
        if " " not in line:
            return [name for name in (*self._commands(), "/quit") if name.startswith(line.lower())]
        asked = wire.Complete(id=self._client.next_id(), player=self.user.id, line=line[:MAX_LINE])
        try:
            reply = await self._client.request(asked)
        except (ConnectionError, ProtocolError):
            return []
        return reply.options if isinstance(reply, wire.Completions) else []

    def _commands(self) -> list[str]:
        specs = self.server.setup.commands if self.server.setup else []
        return [f"/{name}" for spec in specs for name in (spec.name, *spec.aliases)]

    def _press_enter(self) -> None:
        if self.brawl:
            self.brawl.strike(self.user.id)
        elif self.user.menu:
            self.user.close_menu()
        elif not self.title:  # or the blow after the last one would open the menu
            self.user.use_hotbar()

    def _type(self, line: str) -> None:
        if line.split()[0].lower() in self._commands():
            self.user.close_menu()
            self.user.type(line)
        else:
            specs = self.server.setup.commands if self.server.setup else []
            self.tell(f"The commands are {', '.join(f'/{spec.name}' for spec in specs)} and /quit.")

    def _receive(self, message: wire.FromDaemon) -> None:
        self._client.hear(message)
        if isinstance(message, wire.Title) and message.player == self.user.id:
            self._title_until = time.monotonic() + TITLE_SECONDS
        elif isinstance(message, wire.ActionBars) and self.user.id in message.bars:
            self._action_bar_until = time.monotonic() + ACTION_BAR_SECONDS
        elif isinstance(message, wire.MatchStart) and message.match in self.server.fights:
            brawl = Brawl(self.server.fights[message.match], self._random)
            self._brawls[message.match, message.attempt] = brawl
        self.on_change()

    async def _live(self) -> None:
        for beat in count():
            if beat % BEATS_PER_SECOND == 0:
                self._crowd.live_a_second()
            for key, brawl in list(self._brawls.items()):
                if brawl.fight.is_running:
                    brawl.beat()
                else:
                    del self._brawls[key]
            self.on_change()
            await asyncio.sleep(1 / BEATS_PER_SECOND)


class ChatLog(logging.Handler):
    """Puts the daemon's warnings into the user's chat. Printed, they would cover the prompt."""

    def __init__(self, lobby: DemoLobby) -> None:
        super().__init__(logging.WARNING)
        self._lobby = lobby

    def emit(self, record: logging.LogRecord) -> None:
        self._lobby.tell(f"The daemon's log: {printable(record.getMessage())}")
