"""The public pages' cache, on a virtual clock."""

import asyncio

import pytest

from daemon.web.public import cache
from daemon.web.public.cache import AnswerCache, CachedReply


class Pages:
    """Each page takes 10 ms to build, and its body counts the builds so far."""

    def __init__(self):
        self.now, self.builds, self.status = 0.0, 0, 200
        self.has_begun, self.may_finish = asyncio.Event(), asyncio.Event()
        self.may_finish.set()
        self.cache = AnswerCache(lambda: self.now, self._sleep)

    async def _sleep(self, seconds):
        self.now += seconds

    async def _build(self):
        self.now += 0.01
        self.builds += 1
        self.has_begun.set()
        await self.may_finish.wait()
        return CachedReply(self.status, {}, b"%d" % self.builds)

    async def get(self, key="page"):
        answer = await self.cache.get(key, self._build)
        return answer and (int(answer.body) if answer.status == 200 else answer.status)

    async def begin(self, key="page"):
        """Returns a visit whose page is being built, and stays so until `may_finish` is set."""
        self.may_finish.clear()
        self.has_begun.clear()
        visit = asyncio.create_task(self.get(key))
        await self.has_begun.wait()
        return visit


@pytest.fixture
def pages():
    return Pages()


async def test_one_visitor_renews_a_page_while_the_others_get_the_earlier_copy(pages):
    assert (await pages.get(), await pages.get()) == (1, 1)
    pages.now += cache.FRESH_SECONDS
    renewing = await pages.begin()
    assert await pages.get() == 1
    pages.may_finish.set()
    assert (await renewing, await pages.get()) == (2, 2)


async def test_a_failure_is_hidden_for_a_minute_and_never_kept(pages):
    await pages.get()
    pages.now, pages.status = 30, 503
    assert await pages.get() == 1
    pages.now = cache.STALE_SECONDS + 1
    assert await pages.get() == 503
    pages.status = 200
    assert await pages.get() == 4


async def test_building_takes_a_quarter_of_the_time_and_a_flood_is_refused(pages):
    answers = await asyncio.gather(*map(pages.get, range(1000)))
    assert answers.count(None) == 1000 - cache.MAX_BUILDS
    assert 0.01 * pages.builds / pages.now == pytest.approx(0.25, abs=0.01)


async def test_a_page_read_before_a_clearing_is_not_kept(pages):
    visit = await pages.begin()
    pages.cache.clear()
    pages.may_finish.set()
    assert (await visit, await pages.get()) == (1, 2)


async def test_the_oldest_copies_make_room(pages, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2 * CachedReply(200, {}, b"").size)
    assert [await pages.get(key) for key in "abcba"] == [1, 2, 3, 2, 4]


async def test_a_page_is_still_renewed_during_a_flood(pages):
    await pages.get()
    pages.now += cache.STALE_SECONDS
    *_, renewed = await asyncio.gather(*map(pages.get, range(1000)), pages.get())
    assert renewed == cache.MAX_BUILDS + 2
