"""Hands news to the webhooks that ask for it. The core never waits for any of this."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from datetime import date, datetime
from functools import partial

import aiohttp

from daemon.config.models import Webhook
from daemon.core.model.events import Event, MatchClosed, SeasonBegan
from daemon.core.rating.calendar import Schedule
from daemon.errors import KitqueueError
from daemon.web.backend import Backend
from daemon.web.webhooks import lookups
from daemon.web.webhooks.news import Post, is_for, news_of, queues_of
from daemon.web.webhooks.sender import MAX_WAITING, Report, Sender, Sleep
from daemon.web.webhooks.waiting import WaitingPosts, lone_waiters

log = logging.getLogger(__name__)

POST_SECONDS = 10
LOOK_SECONDS = 5
"""This often it looks for the news that no event brings: the top ten, and a lone player."""

Lookup = Callable[[], Awaitable[Sequence[Post]]]


class WebhookDispatcher:
    def __init__(self, daemon: Backend, report: Report, sleep: Sleep = asyncio.sleep) -> None:
        self._daemon, self._report, self._sleep = daemon, report, sleep
        self._senders: dict[Webhook, Sender] = {}
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=POST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._lookups: deque[tuple[Lookup, Webhook | None]] = deque()
        """These wait their turn at the store, each for one webhook or for all."""
        self._reading: asyncio.Task[None] | None = None
        self._waiting_posts = WaitingPosts(daemon.now())
        self._looked_at: float | None = None
        self._watching = asyncio.create_task(self._keep_looking())

    def on_event(self, event: Event) -> None:
        daemon, settings = self._daemon, self._daemon.settings
        if not (settings.config.webhooks or self._senders):
            return
        if not (topics := {topic for hook in self._hooks() for topic in hook.events}):
            return
        if news := news_of(event, settings):
            self._offer(news)
        if isinstance(event, SeasonBegan) and "winners" in topics:
            self._look_up(partial(lookups.season_winners, daemon, event))
        if isinstance(event, MatchClosed) and "rank" in topics:
            for promotion in lookups.promotions(event, settings):
                if len(self._lookups) < MAX_WAITING:
                    self._look_up(partial(lookups.confirm_best, daemon, event, promotion))
                else:
                    self._report("dropped", 1)

    async def look(self, wall_time: float) -> None:
        """Posts what has come due since the last look. A standby leaves that to its leader."""
        hooks, since = self._hooks(), self._looked_at or wall_time
        # A clock that is set back must not bring a day's top ten a second time.
        self._looked_at = max(since, wall_time)
        if self._daemon.unready():
            return
        for hook in hooks:
            if "top" in hook.events:
                self._post_top_if_due(hook, since, wall_time)
        if asking := [hook for hook in hooks if "waiting" in hook.events]:
            waiters = await self._daemon.inspect(lone_waiters)
            for hook in asking:
                if news := self._waiting_posts.choose(hook, waiters, self._daemon.settings):
                    self._offer(news, hook)

    async def close(self, grace: float) -> None:
        """Gives what is waiting `grace` seconds to go out."""
        self._watching.cancel()
        if self._reading:
            await asyncio.wait([self._reading], timeout=grace)
            self._reading.cancel()
        if tasks := [sender.task for sender in self._senders.values() if sender.task]:
            await asyncio.wait(tasks, timeout=grace)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self._session.close()

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            try:
                await self.look(time.time())
            except KitqueueError as error:
                log.debug("The webhooks could not look at the queues. %s", error)

    def _hooks(self) -> list[Webhook]:
        """Returns the webhooks in force, and stops sending to any that a reload has removed."""
        hooks = dict.fromkeys(self._daemon.settings.config.webhooks)
        for removed in self._senders.keys() - hooks:
            if task := self._senders.pop(removed).task:
                task.cancel()
        return list(hooks)

    def _post_top_if_due(self, hook: Webhook, since: float, now: float) -> None:
        settings = self._daemon.settings
        zone, queues = settings.config.season.time_zone, queues_of(hook, settings)
        daily = Schedule(zone, datetime.combine(date(2001, 1, 1), hook.top_at, zone), every_days=1)
        if due := list(daily.between(since, now)):
            day = due[-1].name.partition(" ")[0]
            rated = [it.id for it in settings.config.kits.values() if it.rated and it.id in queues]
            for kit in rated if hook.kits else [None]:
                self._look_up(partial(lookups.top_ten, self._daemon, kit, day, now), hook)

    def _look_up(self, lookup: Lookup, only: Webhook | None = None) -> None:
        self._lookups.append((lookup, only))
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._read_all())

    async def _read_all(self) -> None:
        while self._lookups:
            lookup, only = self._lookups.popleft()
            try:
                for news in await lookup():
                    self._offer(news, only)
            except KitqueueError as error:
                self._report("failed", 1)
                log.warning("Some news was not posted to the webhooks. %s", error)

    def _offer(self, news: Post, only: Webhook | None = None) -> None:
        settings = self._daemon.settings
        for hook in self._hooks():
            if only in (None, hook) and is_for(hook, news, settings):
                if hook not in self._senders:
                    self._senders[hook] = Sender(hook, self._session, self._report, self._sleep)
                self._senders[hook].offer(news, settings.lang.voice("", rgb=False))
