"""The commit loop. What the core asks for during one transaction goes into the next."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable

from daemon.core.api import Committed, Failed, Input, StoreHealth
from daemon.core.model.storage import Request
from daemon.service.clock import back_off
from daemon.service.counters import Counters
from daemon.service.limits import Limits
from daemon.service.observers import Observers
from daemon.store import Deposed, Store, StoreUnavailable

log = logging.getLogger(__name__)

_BUSY_REQUESTS = 8
_GATHER_SECONDS = 0.05
"""A pause after a busy commit. Much of a commit's cost is fixed, so fewer leave more CPU."""


class Committer:
    def __init__(
        self,
        store: Store,
        tell: Callable[[Input], None],
        limits: Limits,
        counters: Counters,
        observers: Observers,
    ) -> None:
        self.store_is_up = True
        self.uncommitted = 0
        self._store, self._tell = store, tell
        self._limits, self._counters, self._observers = limits, counters, observers
        self._groups: deque[list[Request]] = deque()
        self._submitted = asyncio.Event()

    def submit(self, requests: list[Request]) -> None:
        """They stay together, in one transaction."""
        self._groups.append(requests)
        self.uncommitted += len(requests)
        self._submitted.set()

    async def run(self) -> None:
        """Ends only by raising Deposed."""
        while True:
            await self._submitted.wait()
            groups, size = [], 0
            while self._groups and size < self._limits.batch_requests:
                groups.append(self._groups.popleft())
                size += len(groups[-1])
            if not self._groups:
                self._submitted.clear()
            await self._commit(groups)
            if size >= _BUSY_REQUESTS and not self._is_batch_waiting():
                await asyncio.sleep(_GATHER_SECONDS)

    def _is_batch_waiting(self) -> bool:
        return self.uncommitted >= self._limits.batch_requests

    async def _commit(self, groups: list[list[Request]]) -> None:
        batch = [request for group in groups for request in group]
        try:
            news: Input = await self._apply_until_it_works(batch)
        except Deposed:
            raise
        except Exception:
            # A fault in one request would otherwise hold up every other, for ever.
            self._counters.commit_failures += 1
            if len(batch) > 1:
                for part in groups if len(groups) > 1 else [[request] for request in batch]:
                    await self._commit([part])
                return
            log.exception("The store failed on %s, which stays undone", type(batch[0].op).__name__)
            news = Failed(batch[0].id)
        self.uncommitted -= len(batch)
        self._tell(news)

    async def _apply_until_it_works(self, batch: list[Request]) -> Committed:
        pauses = back_off()
        loop = asyncio.get_running_loop()
        while True:
            began = time.perf_counter()
            slow = loop.call_later(
                self._limits.slow_commit_seconds, self._went_down, "It does not answer."
            )
            try:
                answers = await self._store.apply(batch)
            except StoreUnavailable as error:
                self._counters.commit_failures += 1
                self._went_down(str(error))
            else:
                self._observers.timed("commit", time.perf_counter() - began)
                self._came_up()
                return Committed(answers)
            finally:
                slow.cancel()
            await asyncio.sleep(next(pauses))

    def _went_down(self, cause: str) -> None:
        if self.store_is_up:
            self.store_is_up = False
            text = "The store is down, so joins are refused and results wait until it is back. %s"
            log.error(text, cause, extra={"event": "store-down"})
            self._tell(StoreHealth(up=False))

    def _came_up(self) -> None:
        if not self.store_is_up:
            self.store_is_up = True
            log.info("The store is back", extra={"event": "store-up"})
            self._tell(StoreHealth(up=True))
