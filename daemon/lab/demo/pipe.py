"""Runs the demo without a terminal: it reads lines, and prints whatever changes on the screen."""

import asyncio
import re
import signal
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress

from rich.console import Console, RenderableType
from rich.text import Text

from daemon.config import to_rich
from daemon.lab.demo.lobby import DemoLobby
from daemon.lab.demo.screen import fight_panel, menu_panel

_WAIT = re.compile(r"/wait +(\d{1,3}(\.\d+)?)")
_MAX_LINE_BYTES = 4096
_PAUSE_SECONDS = 0.3
"""The demo pauses after each line, so that a menu is open before the pick that follows it."""
_LINGER_SECONDS = 1.5
"""The demo runs on this long after the last line, so that its action bar is drawn."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Ends the demo cleanly after `| head`, which rich's own SystemExit would not."""
        with suppress(SystemExit):
            super().on_broken_pipe()
        signal.raise_signal(signal.SIGINT)


class _Transcript:
    def __init__(self, lobby: DemoLobby) -> None:
        self._lobby = lobby
        self._shown: dict[str, object] = {}
        self.console = _Console(soft_wrap=True)

    def catch_up(self) -> None:
        user, title = self._lobby.user, self._lobby.title
        lines, user.chat = user.chat, []
        for line in lines:
            self._print("chat", to_rich(line.text))
        texts = {
            "title": title and "§r  ".join(filter(None, title)),
            "action bar": self._lobby.action_bar,
            "teaser": user.teaser,
        }
        for label, text in texts.items():
            if self._is_new(label, text) and text:
                self._print(label, to_rich(text))
        menu, fight = user.menu, user.fight
        if self._is_new("menu", menu and (menu.title, [i.glow for i in menu.items])) and menu:
            self._draw(menu_panel(menu))
        if self._is_new("fight", fight and (fight.order.match, tuple(fight.score))) and fight:
            self._draw(fight_panel(fight, user.id))

    def _is_new(self, part: str, state: object) -> bool:
        before, self._shown[part] = self._shown.get(part), state
        return state != before

    def _print(self, label: str, text: Text) -> None:
        self.console.print(Text.assemble((f"{label:>10}  ", "dim"), text))

    def _draw(self, panel: RenderableType) -> None:
        self.console.print(panel, soft_wrap=False)


async def play_from_pipe(lobby: DemoLobby) -> None:
    transcript = _Transcript(lobby)
    changed = asyncio.Event()
    lobby.on_change = changed.set

    async def follow() -> None:
        while await changed.wait():
            changed.clear()
            transcript.catch_up()

    transcript.catch_up()
    async with asyncio.TaskGroup() as tasks:
        following = tasks.create_task(follow())
        await _obey_lines(lobby, transcript.console)
        following.cancel()


async def _obey_lines(lobby: DemoLobby, console: Console) -> None:
    while raw := await _read_line():
        line = raw.decode("utf-8-sig", errors="replace").strip()
        console.print(Text(f"> {line}", "bold"))
        if line.lower() == "/quit":
            return
        if wait := _WAIT.fullmatch(line):
            await asyncio.sleep(float(wait[1]))
        else:
            lobby.enter(line)
            await asyncio.sleep(_PAUSE_SECONDS)
    await asyncio.sleep(_LINGER_SECONDS)


async def _read_line() -> bytes:
    """Reads a line on a thread that exit does not await. It is unbuffered, so it holds no lock."""
    line: Future[bytes] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
                line.set_result(stdin.readline(_MAX_LINE_BYTES))
        except (OSError, AttributeError):  # There is no stdin at all.
            line.set_result(b"")

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
