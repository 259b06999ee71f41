"""Hands each event to the webhooks of the settings in force. It never waits for one."""

import asyncio

import aiohttp

from daemon.config import Settings
from daemon.config.models import Webhook
from daemon.core.model.events import Event
from daemon.web.webhooks.payloads import news_of
from daemon.web.webhooks.sender import Report, Sender, Sleep

POST_SECONDS = 10


class WebhookDispatcher:
    def __init__(self, report: Report, sleep: Sleep = asyncio.sleep) -> None:
        self._report, self._sleep = report, sleep
        self._senders: dict[Webhook, Sender] = {}
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=POST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def on_event(self, event: Event, settings: Settings) -> None:
        hooks = settings.config.webhooks
        for removed in self._senders.keys() - hooks:
            if task := self._senders.pop(removed).task:
                task.cancel()
        if not hooks or (news := news_of(event, settings)) is None:
            return
        for hook in dict.fromkeys(hooks):
            if hook not in self._senders:
                self._senders[hook] = Sender(hook, self._session, self._report, self._sleep)
            self._senders[hook].offer(news)

    async def close(self, grace: float) -> None:
        """Gives what is waiting `grace` seconds to go out."""
        if tasks := [sender.task for sender in self._senders.values() if sender.task]:
            await asyncio.wait(tasks, timeout=grace)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self._session.close()
