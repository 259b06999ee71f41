"""`kitqueue demo` runs a daemon and a simulated lobby in a temporary folder."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.options import PresetOption

if TYPE_CHECKING:
    from daemon.config import Settings
    from daemon.lab.demo.lobby import DemoLobby

app = typer.Typer()

_SIGN_UP_SECONDS = 20

# In a checkout the defaults may be an owner's real config, so all that reaches outside is set here.
_CONFIG = """\
bridge:
  host: 127.0.0.1
  port: 0
  secret-file: data/bridge.secret
  unix-socket:
  tls-certificate:
  tls-key:
http:
  host: 127.0.0.1
  port: 0
  admin-token-file: data/admin.token
  read-token-file: data/read.token
  public-leaderboard: true
store: {url: demo.db}
webhooks: []
"""


@app.command(rich_help_panel="Run")
def demo(
    name: Annotated[str, typer.Option(help="Your player's name.")] = "Steve",
    locale: Annotated[str, typer.Option(help="Your client's language, such as de_de.")] = "",
    preset: PresetOption = None,
    tournament: Annotated[
        str | None,
        typer.Option(metavar="KIT", help="Open a tournament in this kit, which you can enter."),
    ] = None,
) -> None:
    """Try the queues without Minecraft: a real daemon, a simulated lobby, and you in it.

    It runs in a temporary folder on free ports, and leaves nothing behind. From a pipe it reads
    one command a line, and `/wait 5` pauses.

    Example: `kitqueue demo --name Ann --locale pt_br`
    """
    import asyncio
    import logging
    import tempfile

    from daemon.config import load_settings
    from daemon.config.shipped_files import PRESETS
    from daemon.lab.demo.lobby import ChatLog, DemoLobby

    if not re.fullmatch(r"\.?\w{1,16}", name, re.ASCII):
        raise typer.BadParameter("use up to 16 letters, digits and _.", param_hint="--name")
    if not re.fullmatch(r"[\w-]{0,16}", locale, re.ASCII):
        raise typer.BadParameter("write it like de_de.", param_hint="--locale")
    with tempfile.TemporaryDirectory(prefix="kitqueue-demo-") as folder:
        config = Path(folder, "config.yml")
        rules = (PRESETS / f"{preset}.yml").read_text(encoding="utf-8") if preset else ""
        config.write_text(rules + _CONFIG, encoding="utf-8")
        settings = load_settings(config)
        lobby = DemoLobby(settings, name, locale)
        logging.basicConfig(handlers=[ChatLog(lobby)])
        lobby.seed_store()
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_serve(settings, lobby, tournament))


async def _serve(settings: "Settings", lobby: "DemoLobby", tournament: str | None) -> None:
    import asyncio

    from daemon.core.features.tournament.actions import HostTournament
    from daemon.lab.demo.pipe import play_from_pipe
    from daemon.lab.demo.terminal import play_in_terminal
    from daemon.secret_files import read_secret
    from daemon.service.daemon import Daemon
    from daemon.service.process import signals
    from daemon.web.server import serve

    play = play_in_terminal if sys.stdin.isatty() and sys.stdout.isatty() else play_from_pipe

    async def visit(daemon: Daemon, url: str) -> None:
        secret = read_secret(settings.resolve(str(settings.config.bridge.secret_file)))
        token = read_secret(settings.resolve(settings.config.http.admin_token_file))
        async with lobby.connected(str(daemon.addresses[0]), secret):
            lobby.tell(f"The owner's dashboard: {url}")
            lobby.tell(f"Its token: {token}")
            lobby.tell(f"The public pages: {url}/leaderboard")
            lobby.tell("Type /queue for the menu, or /queue sumo. Then try /stats, /rq or /party.")
            if tournament:
                hosting = HostTournament(kit=tournament, sign_up_seconds=_SIGN_UP_SECONDS)
                lobby.tell((await daemon.admin("demo", hosting)).message)
                lobby.tell(f"Its bracket: {url}/leaderboard?tournament=latest")
            await play(lobby)

    async with Daemon.open(settings) as daemon, serve(daemon) as url:
        visiting = asyncio.create_task(visit(daemon, url))
        visiting.add_done_callback(lambda _: daemon.stop())

        def leave() -> None:
            visiting.cancel()

        # A hang-up, which would reload a daemon, means here that the terminal has gone.
        with signals(stop=leave, reload=leave):
            await daemon.run()
        await visiting
