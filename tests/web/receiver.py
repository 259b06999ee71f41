"""A webhook's receiver on loopback, which records the sender's pauses instead of waiting."""

import contextlib
from collections import Counter
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer

from daemon.config import settings_from
from daemon.core.model.records import Leaderboard, Placing
from daemon.web.webhooks.dispatcher import WebhookDispatcher


def stand_in(hook):
    """Returns a daemon with that webhook, and five players on the global board and Sumo's."""

    async def read(op):
        rows = [Placing(f"id-{n}", f"@P{n}", op.kit, 1500.0 - n, n) for n in range(1, 6)]
        return Leaderboard(5, tuple(rows) if op.kit in (None, "sumo") else ())

    return SimpleNamespace(settings=settings_from({"webhooks": [hook]}), read=read, now=lambda: 0)


class Receiver:
    def __init__(self):
        self.url = ""
        self.replies = []
        self.bodies = []
        self.requests = []
        self.pauses = []
        self.outcomes = Counter()

    async def handle(self, request):
        assert request.content_type == "application/json"
        self.requests.append(request)
        self.bodies.append(await request.json())
        status, headers = self.replies.pop(0) if self.replies else (204, {})
        return web.Response(status=status, headers=headers)

    @contextlib.asynccontextmanager
    async def served_by(self, daemon):
        """Gives a dispatcher. When the block ends, all that it had to post has arrived."""

        async def sleep(seconds):
            self.pauses.append(seconds)

        def report(outcome, count):
            self.outcomes[outcome] += count

        webhooks = WebhookDispatcher(daemon, report, sleep)
        yield webhooks
        await webhooks.close(grace=60)

    async def hear(self, *events, **hook):
        async with self.served_by(stand_in({"url": self.url, **hook})) as webhooks:
            for event in events:
                webhooks.on_event(event)

    @property
    def lines(self):
        return [line for body in self.bodies for line in body["content"].split("\n")]


@contextlib.asynccontextmanager
async def receiving():
    receiver = Receiver()
    app = web.Application()
    app.router.add_post("/{tail:.*}", receiver.handle)
    async with LocalServer(app) as server:
        receiver.url = str(server.make_url("/hook/secret-part"))
        yield receiver
