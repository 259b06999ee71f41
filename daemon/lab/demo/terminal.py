"""Runs the demo in a terminal, on the whole screen and with Tab completion."""

import io
import os
from collections.abc import AsyncGenerator, Iterable
from contextlib import suppress

from prompt_toolkit import ANSI, Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Float, FloatContainer, HSplit, Layout, Window
from prompt_toolkit.layout.controls import FormattedTextControl
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.widgets import TextArea
from rich.console import Console

from daemon.lab.demo.lobby import DemoLobby
from daemon.lab.demo.screen import screen

# The game's colours are chosen for a dark background, whatever the terminal's own is.
_BACKGROUND = "bg:#121212 #ffffff"


class _GameCompleter(Completer):
    def __init__(self, lobby: DemoLobby) -> None:
        self._lobby = lobby

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        return ()  # They come from the daemon, so only the asynchronous way has any.

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        line = document.text_before_cursor
        for option in await self._lobby.completions(line):
            yield Completion(option, -len(line.rpartition(" ")[2]))


async def play_in_terminal(lobby: DemoLobby) -> None:
    def draw() -> ANSI:
        size = app.output.get_size()
        console = Console(
            file=io.StringIO(),
            width=size.columns,
            height=max(1, size.rows - 1),
            force_terminal=True,
            color_system="truecolor",
            legacy_windows=False,
        )
        return ANSI(screen(lobby, console))

    def accept(buffer: Buffer) -> bool:
        if buffer.text.strip().lower() == "/quit":
            app.exit()
        else:
            lobby.enter(buffer.text)
        return False

    prompt = TextArea(
        prompt="> ",
        height=1,
        multiline=False,
        completer=_GameCompleter(lobby),
        complete_while_typing=False,
        accept_handler=accept,
        style="bg:#303030",
    )
    body = HSplit([Window(FormattedTextControl(draw)), prompt], style=_BACKGROUND)
    options = Float(CompletionsMenu(max_height=12), xcursor=True, ycursor=True)
    has_true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    app: Application[None] = Application(
        Layout(FloatContainer(body, [options]), focused_element=prompt),
        key_bindings=_keys(lobby),
        full_screen=True,
        color_depth=ColorDepth.from_env() or (ColorDepth.TRUE_COLOR if has_true_colour else None),
        min_redraw_interval=0.05,
    )
    lobby.on_change = app.invalidate
    with suppress(EOFError):  # The terminal was closed.
        await app.run_async()


def _keys(lobby: DemoLobby) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("c-c")
    @keys.add("c-d")
    @keys.add("<sigint>")
    def _leave(event: KeyPressEvent) -> None:
        if not event.app.is_done:
            event.app.exit()

    @keys.add("escape", eager=True)
    def _close_menu(_: KeyPressEvent) -> None:
        lobby.user.close_menu()

    return keys
