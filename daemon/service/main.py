"""A daemon as a whole process."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack

from daemon.config import Settings
from daemon.errors import KitqueueError
from daemon.service import process
from daemon.service.daemon import Daemon
from daemon.service.listeners import is_loopback, listening_for_parent
from daemon.service.logs import LogWriter
from plugin_protocol import Address

log = logging.getLogger(__name__)
_for_parent = log.getChild("parent")
_for_parent.setLevel(logging.INFO)  # The parent waits for this line, whatever log.level is.

ServeHttp = Callable[[Daemon], AbstractAsyncContextManager[str]]


def run(settings: Settings, serve_http: ServeHttp, parent: str | None = None) -> None:
    """Serves until a signal says to stop.

    `parent` is the name of the game server that started this process and reads its log, if one did.
    """
    logs = LogWriter()

    def configure_logs(new: Settings) -> None:
        options = new.config.log
        logs.configure(options.model_copy(update={"format": "json"}) if parent else options)

    async def serve() -> None:
        async with AsyncExitStack() as stack:
            daemon = await stack.enter_async_context(Daemon.open(settings))
            url = await stack.enter_async_context(serve_http(daemon))
            daemon.on_settings = configure_logs
            stack.callback(asyncio.create_task(process.ration_full_collections()).cancel)
            stack.enter_context(process.signals(daemon.stop, daemon.reload_soon))
            if parent:
                address = await stack.enter_async_context(listening_for_parent(daemon.gateway))
                _invite(parent, address, settings)
            _introduce(daemon, url)
            await daemon.run()

    configure_logs(settings)
    process.allow_many_connections()
    with logs.installed():
        asyncio.run(serve())
        log.info("Stopped", extra={"event": "stopped"})


def _invite(parent: str, address: Address, settings: Settings) -> None:
    """Tells the parent where to connect, and which secret is for it."""
    bridge = settings.config.bridge
    secret = bridge.servers[parent].secret_file if parent in bridge.servers else bridge.secret_file
    if secret is None:
        raise KitqueueError(
            f"{settings.path} has no secret for {parent}, the server that starts this daemon. "
            f"Add {parent} to bridge.servers, or set bridge.secret-file."
        )
    file = str(settings.resolve(secret))
    facts = {"event": "attached", "address": str(address), "secret_file": file, "pid": os.getpid()}
    _for_parent.info("%s connects to %s", parent, address, extra=facts)


def _introduce(daemon: Daemon, url: str) -> None:
    settings, config = daemon.settings, daemon.settings.config
    source = settings.path or "the shipped defaults (`kitqueue init .` writes them out)"
    log.info("%d kits, from %s", len(config.kits), source, extra={"event": "config"})
    addresses = [str(address) for address in daemon.addresses]
    shared = config.bridge.secret_file
    secret = f"the secret in {settings.resolve(shared)}" if shared else "their own secrets"
    facts = {"event": "listening", "addresses": addresses}
    log.info("Game servers connect to %s, with %s", " or ".join(addresses), secret, extra=facts)
    token = settings.resolve(config.http.admin_token_file)
    facts = {"event": "http", "url": url}
    log.info("The dashboard is at %s, with the token in %s", url, token, extra=facts)
    if config.bridge.tls_certificate is None and not is_loopback(config.bridge.host):
        text = "bridge.host lets other machines in without TLS: whoever is on the path can read "
        text += "and change the traffic. Set bridge.tls-certificate, or use a private network."
        log.warning(text, extra={"event": "no-tls"})
