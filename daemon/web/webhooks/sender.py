"""Posts news to one webhook, in order, at the pace that the receiver asks for."""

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

from daemon.config import Voice
from daemon.config.models import Webhook
from daemon.web.limits import RateLimiter
from daemon.web.webhooks import discord
from daemon.web.webhooks.news import Post, ResultNews

log = logging.getLogger(__name__)

MAX_WAITING = 1000
"""This much frequent news may wait, and as much of the rest. Beyond that the oldest is dropped."""
CORRECTIONS_A_MINUTE = 5
"""Discord is told of no more corrected results than this, as a refund may correct a thousand."""
RETRY_SECONDS = (1, 5, 30, 120, 300)
LONGEST_PAUSE = 3600
REFUSED_PAUSE = 600
"""Discord bans an address that keeps calling a webhook which was deleted."""

_DISCORD_AGENT = f"DiscordBot (kitqueue, {version('kitqueue')})"
"""Discord may block a User-Agent of any other form."""

Outcome = Literal["sent", "failed", "dropped"]
Report = Callable[[Outcome, int], None]
Sleep = Callable[[float], Awaitable[None]]
Backlog = deque[tuple[Post, str]]
"""Each piece of news waits with its text, which is empty unless the webhook is Discord's."""


class Sender:
    def __init__(
        self, hook: Webhook, session: aiohttp.ClientSession, report: Report, sleep: Sleep
    ) -> None:
        self._hook, self._session, self._report, self._sleep = hook, session, report, sleep
        self._rare: Backlog = deque(maxlen=MAX_WAITING)
        self._frequent: Backlog = deque(maxlen=MAX_WAITING)
        self._corrections = RateLimiter(CORRECTIONS_A_MINUTE / 60, CORRECTIONS_A_MINUTE)
        self.task: asyncio.Task[None] | None = None
        """It runs while there is something to send, or a pause to sit out."""

    def offer(self, news: Post, voice: Voice) -> None:
        text = ""
        if self._hook.format == "discord":
            is_correction = isinstance(news, ResultNews) and news.is_correction
            if is_correction and self._corrections.spend("", news.at):
                return
            if not (text := discord.text_of(news, voice)):
                return
        waiting = self._frequent if news.is_frequent else self._rare
        if len(waiting) == MAX_WAITING:
            self._report("dropped", 1)
        waiting.append((news, text))
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self._send_all())

    async def _send_all(self) -> None:
        while waiting := self._rare or self._frequent:
            await self._deliver(*self._take(waiting))

    def _take(self, waiting: Backlog) -> tuple[object, int]:
        """Returns a body and its count of news. Discord allows few posts, so each is filled."""
        if self._hook.format == "json":
            return waiting.popleft()[0], 1
        texts: list[str] = []
        room = discord.MESSAGE_LIMIT + 1
        while waiting and (room := room - discord.length(waiting[0][1]) - 1) >= 0:
            texts.append(waiting.popleft()[1])
        return discord.message(texts), len(texts)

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
        """Returns the status or 0, the pause that the receiver asks for, and words for the log."""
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
