"""Starts and stops the HTTP side of a daemon."""

import asyncio
import contextlib
import errno
import logging
import sys
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from daemon.config import Settings
from daemon.config.problems import printable
from daemon.core.model.events import Event, MatchFound
from daemon.errors import KitqueueError
from daemon.web.access import Privilege
from daemon.web.address import local_url, url_file
from daemon.web.api.table import ROUTES
from daemon.web.backend import Backend, Call
from daemon.web.gate import Gate, answer_safely, json_response
from daemon.web.metrics import Metrics
from daemon.web.pages import add_pages
from daemon.web.public.site import PublicSite
from daemon.web.routing import MAX_BODY_BYTES, Route
from daemon.web.trends import Trends
from daemon.web.webhooks.dispatcher import WebhookDispatcher

MAX_CONNECTIONS = 512
IDLE_SECONDS = 75
SHUTDOWN_SECONDS = 2
MAX_ACTOR = 64
_ACCEPTED_A_TURN = MAX_CONNECTIONS if sys.platform == "win32" else 4
"""A turn of the loop lets in this many visitors, so that game servers get theirs in between.

Windows lets in one a turn whatever this says, and cannot lengthen its queue afterwards."""


def _without_request_text(record: logging.LogRecord) -> bool:
    """aiohttp's error quotes the line that it could not parse, which may hold a token."""
    if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError):
        record.msg, record.exc_info = f"{record.msg}: it is malformed", None
    return True


_aiohttp_log = logging.getLogger("aiohttp.server.kitqueue")
_aiohttp_log.addFilter(_without_request_text)


@contextlib.asynccontextmanager
async def serve(daemon: Backend) -> AsyncIterator[str]:
    """Serves `daemon` on its `http` address for as long as the block runs. Gives the URL."""
    console = Console(daemon)
    runner = web.AppRunner(
        console.app,
        access_log=None,
        logger=_aiohttp_log,
        keepalive_timeout=IDLE_SECONDS,
        shutdown_timeout=SHUTDOWN_SECONDS,
        auto_decompress=False,
    )
    await runner.setup()
    try:
        listener = await _listen(cast(web.Server, runner.server), daemon.settings)
        url = local_url(*listener.sockets[0].getsockname()[:2])
        daemon.observe(console.on_event, console.metrics.on_timing)
        with contextlib.closing(listener), _advertised(url, daemon.settings):
            yield url
    finally:
        await runner.cleanup()
        await console.webhooks.close(SHUTDOWN_SECONDS)


class Console:
    def __init__(self, daemon: Backend) -> None:
        self._daemon = daemon
        self._gate = Gate(daemon)
        self._trends = Trends()
        self.metrics = Metrics()
        self.webhooks = WebhookDispatcher(daemon, self.metrics.on_delivery)
        self._public = PublicSite(daemon)
        self.app = web.Application(
            middlewares=[self._public.cached, answer_safely, self._guard_unrouted],
            client_max_size=MAX_BODY_BYTES,
        )
        for route in ROUTES:
            add = self.app.router.add_get if route.method == "GET" else self.app.router.add_post
            add(route.pattern, partial(self._answer, route))
        add_pages(self.app.router)
        self._public.add_pages(self.app.router)

    def on_event(self, event: Event) -> None:
        self.metrics.on_event(event, self._daemon.settings.config.kits)
        self.webhooks.on_event(event)
        self._public.on_event(event)
        if isinstance(event, MatchFound):
            self._trends.add(event)

    async def _answer(self, route: Route, request: web.Request) -> web.Response:
        role, holder = await self._gate.admit(request, route.role)
        args = await route.read_args(request)
        label = printable(request.headers.get("Kitqueue-Actor", ""))[:MAX_ACTOR]
        # A token file is shared, so its user may say who they are. A named token says so itself.
        actor = f"staff:{holder}" if holder else f"api:{label}" if label else "api"
        call = Call(self._daemon, self.metrics, self._trends, role, actor, holder)
        reply = await route.handler(call, args)
        if isinstance(reply, str):
            return web.Response(text=reply)
        return json_response(reply)

    @web.middleware
    async def _guard_unrouted(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """All of /api/ answers 401 without a token, routed or not."""
        if request.match_info.http_exception and request.path.startswith("/api/"):
            await self._gate.admit(request, Privilege.READ)
        return await handler(request)


async def _listen(server: web.Server, settings: Settings) -> asyncio.Server:
    def accept() -> web.RequestHandler:
        # The oldest make room, so idle ones neither shut an admin out nor use up the descriptors.
        for oldest in server.connections[: 1 - MAX_CONNECTIONS]:
            oldest.force_close()
        return server()

    host, port = settings.config.http.host, settings.config.http.port
    try:
        loop = asyncio.get_running_loop()
        listener = await loop.create_server(accept, host, port, backlog=_ACCEPTED_A_TURN)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise KitqueueError(
                f"Port {port} on {host} is in use, perhaps by another kitqueue. "
                "Stop that, or change http.port."
            ) from None
        raise KitqueueError(
            f"Cannot listen on {host} port {port}: {error.strerror or error}. "
            "Check http.host and http.port."
        ) from None
    # asyncio has also taken that number for the length of the system's queue, which must be long.
    for each in listener.sockets:
        with each.dup() as same:
            same.listen(MAX_CONNECTIONS)
    return listener


@contextlib.contextmanager
def _advertised(url: str, settings: Settings) -> Iterator[None]:
    if settings.config.http.port != 0:
        yield
        return
    file = url_file(settings.resolve(settings.config.http.admin_token_file))
    try:
        file.write_text(url, encoding="utf-8")
    except OSError as error:
        raise KitqueueError(f"Cannot write {file}: {error.strerror}. Set http.port.") from None
    try:
        yield
    finally:
        file.unlink(missing_ok=True)
