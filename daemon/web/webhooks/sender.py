"""Delivers to one address, in order, at the pace that it asks for."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Literal

import aiohttp
import msgspec
from yarl import URL

from daemon.config.models import Webhook
from daemon.web.webhooks import payloads
from daemon.web.webhooks.payloads import News, SeasonNews, WinnersNews

log = logging.getLogger(__name__)

MAX_WAITING = 1000
"""Results, and apart from them news of seasons. Past it the oldest is dropped."""
RETRY_SECONDS = (1, 5, 30, 120, 300)
LONGEST_PAUSE = 3600
REFUSED_PAUSE = 600
"""Discord bans an address that keeps calling a webhook which was deleted."""

_DISCORD_AGENT = f"DiscordBot (kitqueue, {version('kitqueue')})"
"""Discord may block a User-Agent of any other form."""

Outcome = Literal["sent", "failed", "dropped"]
Report = Callable[[Outcome, int], None]
Sleep = Callable[[float], Awaitable[None]]


class Sender:
    def __init__(
        self, hook: Webhook, session: aiohttp.ClientSession, report: Report, sleep: Sleep
    ) -> None:
        self._hook, self._session, self._report, self._sleep = hook, session, report, sleep
        self._seasons: deque[News] = deque(maxlen=MAX_WAITING)
        self._results: deque[News] = deque(maxlen=MAX_WAITING)
        self.task: asyncio.Task[None] | None = None
        """Runs while there is something to send, or a pause to sit out."""

    def offer(self, news: News) -> None:
        waiting = self._seasons if isinstance(news, SeasonNews | WinnersNews) else self._results
        if len(waiting) == MAX_WAITING:
            self._report("dropped", 1)
        waiting.append(news)
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self._send_all())

    async def _send_all(self) -> None:
        while waiting := self._seasons or self._results:
            await self._deliver(*self._take(waiting))

    def _take(self, waiting: deque[News]) -> tuple[object, int]:
        """A body and the number of events in it. Discord allows few posts, so each is filled."""
        if self._hook.format == "json":
            return waiting.popleft(), 1
        lines: list[str] = []
        room = payloads.DISCORD_LIMIT + 1
        while waiting:
            line = payloads.discord_line(waiting[0])
            room -= payloads.discord_length(line) + 1
            if room < 0:
                break
            lines.append(line)
            waiting.popleft()
        return payloads.discord_message(lines), len(lines)

    async def _deliver(self, body: object, events: int) -> None:
        for backoff in (*RETRY_SECONDS, None):
            status, pause, fault = await self._post(body)
            if backoff is None or not (status in (0, 408, 429) or status >= 500):
                break
            await self._sleep(pause or backoff)
        sent = 200 <= status < 300
        self._report("sent" if sent else "failed", events)
        if not sent:
            # The rest of a webhook's address is its password.
            log.warning("The webhook at %s failed: %s.", URL(self._hook.url).host, fault)
        if status in (401, 403, 404) and self._hook.format == "discord":
            pause = REFUSED_PAUSE
        if pause:
            await self._sleep(pause)

    async def _post(self, body: object) -> tuple[int, float, str]:
        """The status (0 for none), the pause that the receiver asks for, and words for the log."""
        try:
            url, agent = URL(self._hook.url), "kitqueue"
            if self._hook.format == "discord":
                # Without `wait`, Discord answers 204 even for a message that it does not save.
                url, agent = url.update_query(wait="true"), _DISCORD_AGENT
            async with self._session.post(
                url,
                data=msgspec.json.encode(body),
                headers={"Content-Type": "application/json", "User-Agent": agent},
                allow_redirects=False,
            ) as response:
                return response.status, _asked_pause(response), f"status {response.status}"
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            return 0, 0, type(error).__name__


def _asked_pause(response: aiohttp.ClientResponse) -> float:
    headers = response.headers
    asked = [headers.get("Retry-After")]
    if headers.get("X-RateLimit-Remaining") == "0":
        asked.append(headers.get("X-RateLimit-Reset-After"))
    return max(map(_seconds, asked))


def _seconds(header: str | None) -> float:
    try:
        seconds = float(header or 0)
    except ValueError:
        return 0
    return min(max(seconds, 0), LONGEST_PAUSE) if math.isfinite(seconds) else 0
