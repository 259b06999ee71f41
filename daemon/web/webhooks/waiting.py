"""Finds the players who wait alone on a quiet night, and decides when to post about one."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from daemon.config import Settings, owner_plain
from daemon.config.models import Webhook
from daemon.core.engine import Core
from daemon.web.views import KitName
from daemon.web.webhooks.news import WaitingNews, queues_of

ALONE_SECONDS = 60
QUIET_PLAYERS = 100
"""With more players than this in the queues the night is not quiet, and none is looked at."""


def lone_waiters(core: Core, now: float) -> list[WaitingNews]:
    """Returns those who have waited a minute in queues that hold nobody but their own party.

    A queue with `teaser: false` keeps who waits in it a secret, so it is left out.
    """
    if len(core.queues.waiting) > QUIET_PLAYERS:
        return []
    found = []
    for player in core.queues.waiting:
        tickets = [
            ticket
            for ticket in player.tickets.values()
            if ticket.members[0] is player
            and now - ticket.since >= ALONE_SECONDS
            and core.queues.kit_of(ticket).teaser
            and core.queues.by_kit[ticket.kit].players == len(ticket.members)
        ]
        if tickets:
            kits = [KitName(it.id, owner_plain(it.name)) for it in map(core.queues.kit_of, tickets)]
            since = min(ticket.since for ticket in tickets)
            key = f"queue.waiting:{player.id}:{since:.0f}"
            found.append(
                WaitingNews(key, "queue.waiting", now, player.id, player.name, kits, since)
            )
    return found


class WaitingPosts:
    """Spaces out each address's posts about waiting players, and posts no wait twice."""

    def __init__(self, started_at: float) -> None:
        self._none_yet = (-math.inf, started_at)
        """A wait from before a restart may have been posted already, so it is left out."""
        self._latest: dict[str, tuple[float, float]] = {}
        """For each address, this has the time of its last post, and when that wait began."""

    def choose(
        self, hook: Webhook, waiters: Sequence[WaitingNews], settings: Settings
    ) -> WaitingNews | None:
        """Returns what to post to this webhook now, if anything, and notes it as posted."""
        posted_at, posted_since = self._latest.get(hook.url, self._none_yet)
        queues = queues_of(hook, settings)
        for news in sorted(waiters, key=lambda it: it.since):
            is_due = news.at - posted_at >= 60 * hook.waiting_every_minutes
            kits = [kit for kit in news.kits if not hook.kits or kit.id in queues]
            if is_due and kits and news.since > posted_since:
                self._latest[hook.url] = news.at, news.since
                return replace(news, kits=kits)
        return None
