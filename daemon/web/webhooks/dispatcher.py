"""Hands each event to the webhooks of the settings in force. It never waits for one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import aiohttp

from daemon.config import Settings
from daemon.config.models import Webhook
from daemon.core.model.events import Event, SeasonBegan
from daemon.core.model.records import Leaderboard
from daemon.core.model.storage import ReadLeaderboard
from daemon.errors import KitqueueError
from daemon.web.views import standing_views
from daemon.web.webhooks.payloads import News, WinnersNews, is_for, news_of
from daemon.web.webhooks.sender import Report, Sender, Sleep

log = logging.getLogger(__name__)

POST_SECONDS = 10
_PODIUM = 3
_MAX_WINNERS = 10
"""On one board, where ties share the podium."""

ReadBoard = Callable[[ReadLeaderboard], Awaitable[Leaderboard]]


class WebhookDispatcher:
    def __init__(self, read: ReadBoard, report: Report, sleep: Sleep = asyncio.sleep) -> None:
        self._read, self._report, self._sleep = read, report, sleep
        self._reading: asyncio.Task[None] | None = None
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
        for news in news_of(event, settings) if hooks else ():
            self._offer(news, settings)
        if isinstance(event, SeasonBegan) and any("winners" in hook.events for hook in hooks):
            self._reading = asyncio.create_task(self._announce_winners(event, settings))

    def _offer(self, news: News, settings: Settings) -> None:
        for hook in dict.fromkeys(settings.config.webhooks):
            if is_for(hook, news, settings):
                if hook not in self._senders:
                    self._senders[hook] = Sender(hook, self._session, self._report, self._sleep)
                self._senders[hook].offer(news)

    async def _announce_winners(self, began: SeasonBegan, settings: Settings) -> None:
        season = began.season - 1
        for kit in (None, *(it.id for it in settings.config.kits.values() if it.rated)):
            try:
                board = await self._read(ReadLeaderboard(season, kit, 0, _MAX_WINNERS))
            except KitqueueError as error:
                log.warning("The winners of season %d were not announced. %s", season, error)
                return
            if podium := [row for row in board.rows if (row.position or 0) <= _PODIUM]:
                key, winners = (
                    f"season.winners:{season}:{kit or ''}",
                    standing_views(podium, settings),
                )
                news = WinnersNews(
                    key, "season.winners", began.at, season, kit, winners[0].kit_name, winners
                )
                self._offer(news, settings)

    async def close(self, grace: float) -> None:
        """Gives what is waiting `grace` seconds to go out."""
        if self._reading:
            await asyncio.wait([self._reading], timeout=grace)
            self._reading.cancel()
        if tasks := [sender.task for sender in self._senders.values() if sender.task]:
            await asyncio.wait(tasks, timeout=grace)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self._session.close()
