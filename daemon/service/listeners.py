"""The sockets that game servers connect to."""

import asyncio
import contextlib
import errno
import ipaddress
import os
import sys
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

from daemon.config import Settings
from daemon.errors import KitqueueError
from daemon.service.gateway import Gateway
from plugin_protocol import Address

_BACKLOG = 1024


@contextlib.asynccontextmanager
async def listening(settings: Settings, gateway: Gateway) -> AsyncIterator[list[Address]]:
    """Listens where the config says, for as long as the block runs. Gives the real addresses."""
    bridge = settings.config.bridge
    with contextlib.ExitStack() as stack:
        server = await _listen_on_port(bridge.host, bridge.port, gateway)
        stack.callback(server.close)
        port = server.sockets[0].getsockname()[1]
        addresses = [Address(bridge.host, port, tls=bridge.tls_certificate is not None)]
        if bridge.unix_socket is not None:
            path = settings.resolve(bridge.unix_socket)
            stack.callback((await _listen_on_path(path, gateway)).close)
            stack.callback(path.unlink, missing_ok=True)
            addresses.append(Address(path=str(path)))
        yield addresses


@contextlib.asynccontextmanager
async def listening_for_parent(gateway: Gateway) -> AsyncIterator[Address]:
    """Listens on a free loopback port without TLS, for the server that started this daemon.

    That server then stays connected whatever host, port and certificate the owner sets for others.
    """
    new_link = partial(gateway.new_link, network=False)
    server = await asyncio.get_running_loop().create_server(new_link, "127.0.0.1", 0)
    with contextlib.closing(server):
        yield Address(*server.sockets[0].getsockname())


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def _listen_on_port(host: str, port: int, gateway: Gateway) -> asyncio.Server:
    new_link = partial(gateway.new_link, network=True)
    try:
        return await asyncio.get_running_loop().create_server(
            new_link, host, port, backlog=_BACKLOG
        )
    except OSError as error:
        place = f"Cannot listen for game servers on {Address(host, port)}"
        if error.errno == errno.EADDRINUSE:
            advice = "Stop the other program, perhaps another kitqueue, or change bridge.port."
            raise KitqueueError(f"{place}: the port is in use. {advice}") from None
        raise KitqueueError(
            f"{place}: {_cause(error)}. Check bridge.host and bridge.port."
        ) from None


async def _listen_on_path(path: Path, gateway: Gateway) -> asyncio.Server:
    place = f"Cannot listen on bridge.unix-socket ({path})"
    if sys.platform == "win32":
        raise KitqueueError(f"{place}: Windows has no Unix sockets. Leave it empty.")
    # asyncio replaces a socket file without asking whether it is stale.
    with contextlib.suppress(OSError):
        _, writer = await Address(path=str(path)).connect()
        writer.close()
        raise KitqueueError(f"{place}: another program is listening there.")
    new_link = partial(gateway.new_link, network=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        server = await asyncio.get_running_loop().create_unix_server(
            new_link, path, backlog=_BACKLOG
        )
        # Game servers run as other users. As on a port, the secret is what keeps strangers out.
        await asyncio.to_thread(path.chmod, 0o666)
    except OSError as error:
        raise KitqueueError(f"{place}: {_cause(error)}.") from None
    return server


def _cause(error: OSError) -> str:
    """The system's own words for an error, without the sentence that asyncio wraps them in."""
    if error.errno is not None and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error)
