"""An owner who tries the guide's examples on a server that is laid out as the plugin leaves it.

The daemon, its store and the command line are real. Two simulated game servers are connected to it,
so that a command in the game sees what an earlier one in the console did.
"""

import asyncio
import json
import re
import shlex
from contextlib import AsyncExitStack
from pathlib import Path

import yaml

from daemon.lab.network.player import player_id
from tests.support.daemon_process import laid_over
from tests.web.lobby import PATIENCE
from tests.web.site import Site

ROOT = Path(__file__).resolve().parents[2]
PRESET = ROOT / "daemon/config/presets/practice.yml"
PLUGIN_CONFIG = ROOT / "bridges/java/paper/src/main/resources/config.yml"
SETUP_STEPS = ROOT / "bridges/java/venue/src/main/java/kitqueue/venue/setup"
PLAYERS = ("Ann", "Bob", "Hax", "Vic")
DISCORD_POST_CHARACTERS = 2000
_ONLY_CHECKED = {"bridge", "http", "webhooks"}
"""These sections name addresses, so the running daemon never gets them from an example."""
_REFUSAL = re.compile(r"§c|(§.)*Usage:")


def _yaml(file):
    return yaml.safe_load(file.read_text(encoding="utf-8"))


class Owner:
    """Plays Ann, an operator. `kitqueue` runs the command line."""

    def __init__(self, server_folder, kitqueue):
        self.folder = server_folder / "plugins/kitqueue/daemon"
        self.folder.mkdir(parents=True)
        self.site, self.kitqueue = Site(self.folder), kitqueue
        self.site.configure(_yaml(PRESET) | {"tournament": {"break-seconds": 0}})
        self.transcript = []
        self._running = AsyncExitStack()

    async def start(self):
        await self._running.enter_async_context(self.site.leading())
        await self._running.enter_async_context(self.site.server("arena-1", kits=[]))
        self.lobby = self.site.lobby
        await self.lobby.join(*PLAYERS)
        self.ann = self.lobby.game.players[player_id("Ann")]
        self.ann.permissions = list(self.lobby.game.setup.permissions)
        self.lobby.game.send(self.ann.join_message())
        await self.lobby.settle()

    async def stop(self):
        await self._running.aclose()

    async def follow(self, example):
        """Fails unless the example works."""
        self.transcript.append(f"> {example.text}")
        await getattr(self, "_" + example.kind.replace("-", "_"))(example.text)

    async def _terminal(self, line):
        outcome = await self.kitqueue(*shlex.split(line)[1:])
        self.transcript.append(outcome.out + outcome.err)
        assert outcome.code == 0, f"{line}\n{outcome.out}{outcome.err}"
        await self._settle()

    async def _settle(self):
        """A reload that adds the first reward with a command makes the servers reconnect."""
        try:
            await self.lobby.settle()
        except ConnectionError:
            await self.lobby.wait_connected()
            await self.lobby.settle()

    async def _game(self, line):
        self.ann.chat, self.ann.menu = [], None
        await self.lobby.type(line, "Ann")
        async with asyncio.timeout(PATIENCE):
            while not (self.ann.chat or self.ann.menu):
                await self.lobby.settle()
        answer = self.ann.chat[0].text if self.ann.chat else ""
        self.transcript += self.ann.read_chat()
        assert not _REFUSAL.match(answer), f"{line}\n{answer}"

    async def _daemon_config(self, text):
        keys = yaml.safe_load(text)
        pasted, edited = self.folder / "pasted.yml", self.folder / "edited.yml"
        pasted.write_text(text, encoding="utf-8")  # The daemon reads YAML more strictly.
        edited.write_text(json.dumps(laid_over(_yaml(self.site.config_file), keys)), "utf-8")
        for file in (pasted, edited):
            await self._terminal(f"kitqueue check --config {shlex.quote(str(file))}")
        self.site.configure({key: keys[key] for key in keys.keys() - _ONLY_CHECKED})
        if "store" in keys:
            await self.stop()
            await self.start()

    async def _plugin_config(self, text):
        """The plugin needs a Minecraft server, so its keys are held against the file it ships."""

        def compare(given, shipped):
            assert type(given) is type(shipped), f"{given} is not a value like {shipped}"
            for key in given if isinstance(given, dict) else ():
                assert key in shipped, f"The plugin has no key {key}"
                compare(given[key], shipped[key])

        compare(yaml.safe_load(text), _yaml(PLUGIN_CONFIG))

    async def _setup(self, line):
        """`/kqsetup` never reaches the daemon, so its step is looked up in the plugin's source."""
        source = "".join(file.read_text("utf-8") for file in SETUP_STEPS.glob("*.java"))
        assert line.removeprefix("/kqsetup ") in re.findall(r'new Step\(\s*"([^"]+)"', source), line

    async def _permission(self, node):
        assert node in self.lobby.game.setup.permissions, f"No permission is called {node}"

    async def _post(self, text):
        assert len(text) <= DISCORD_POST_CHARACTERS, "Discord would refuse so long a post"
