"""Keeps the public pages' answers, so that a crowd of visitors costs little more than one.

The pages are built on the event loop that also answers the game servers. So they are built one
at a time, and after each the builder rests, which bounds their share of that loop however many
different pages are asked for. While a page is being renewed, visitors get the earlier copy.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Mapping
from typing import NamedTuple

FRESH_SECONDS = 5
STALE_SECONDS = 60
"""A copy that cannot be renewed is served until it is this old."""
MAX_BYTES = 16 * 1024 * 1024
MAX_BUILDS = 64
"""At most this many new pages wait to be built. As many more may wait to be renewed, so a flood
of requests for new pages cannot make the popular ones expire."""
_REST_FACTOR = 3
"""After a page the builder rests this many times as long as it took, but a second at most."""
_ENTRY_BYTES = 16 * 1024
"""Each copy counts as at least this large, which covers its key and bounds their number."""


class CachedReply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_worth_keeping(self) -> bool:
        return self.status in (200, 400, 404, 409)

    @property
    def size(self) -> int:
        return max(len(self.body), _ENTRY_BYTES)


Build = Callable[[], Awaitable[CachedReply]]


class AnswerCache:
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._copies: OrderedDict[Hashable, tuple[float, CachedReply]] = OrderedDict()
        """Each answer is kept with the time at which it was built, the oldest first."""
        self._bytes = 0
        self._clearings = 0
        self._builds: dict[Hashable, asyncio.Task[CachedReply]] = {}
        self._turn = asyncio.Lock()
        self._rested_at = 0.0

    async def get(self, key: Hashable, build: Build) -> CachedReply | None:
        """Returns a recent answer or a new one. Returns None if too many wait to be built."""
        if fresh := self._copy(key, FRESH_SECONDS):
            return fresh
        if key in self._builds:
            return self._copy(key, STALE_SECONDS) or await asyncio.shield(self._builds[key])
        if len(self._builds) >= (2 * MAX_BUILDS if key in self._copies else MAX_BUILDS):
            return self._copy(key, STALE_SECONDS)
        task = self._builds[key] = asyncio.create_task(self._build(key, build))
        answer = await asyncio.shield(task)
        return answer if answer.is_worth_keeping else self._copy(key, STALE_SECONDS) or answer

    def clear(self) -> None:
        """Forgets every copy, and will not keep the one that is being built."""
        self._copies.clear()
        self._bytes = 0
        self._clearings += 1

    def _copy(self, key: Hashable, max_age: float) -> CachedReply | None:
        copy = self._copies.get(key)
        return copy[1] if copy and self._clock() - copy[0] < max_age else None

    async def _build(self, key: Hashable, build: Build) -> CachedReply:
        try:
            async with self._turn:
                await self._sleep(max(0, self._rested_at - self._clock()))
                began, clearings = self._clock(), self._clearings
                answer = await build()
                ended = self._clock()
                self._rested_at = ended + min(_REST_FACTOR * (ended - began), 1)
        finally:
            del self._builds[key]
        if answer.is_worth_keeping and clearings == self._clearings:
            self._keep(key, ended, answer)
        return answer

    def _keep(self, key: Hashable, at: float, answer: CachedReply) -> None:
        if earlier := self._copies.pop(key, None):
            self._bytes -= earlier[1].size
        self._copies[key] = at, answer
        self._bytes += answer.size
        while self._bytes > MAX_BYTES:
            _, (_, oldest) = self._copies.popitem(last=False)
            self._bytes -= oldest.size
