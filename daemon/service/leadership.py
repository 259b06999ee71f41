"""Runs the driver and the commit loop while this daemon leads. Each term has a new core."""

import asyncio
import logging
import time

from daemon.core.model.storage import Answer
from daemon.service.admin_calls import AdminCalls
from daemon.service.driver import Driver
from daemon.service.limits import Limits
from daemon.service.observers import Observers
from daemon.store import Deposed, Store

log = logging.getLogger(__name__)


class Leadership:
    def __init__(self, driver: Driver, store: Store, limits: Limits, observers: Observers) -> None:
        self.driver = driver
        self.admin_calls = AdminCalls(driver, limits)
        self._store, self._limits, self._observers = store, limits, observers

    async def run(self) -> None:
        """Returns when the driver has finished, or raises Deposed or CoreFailedError."""
        work = self.driver.run(), self._commit(), self._follow_other_writers()
        tasks = [asyncio.create_task(each) for each in work]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
            self.admin_calls.close()
            if count := self.driver.commits.uncommitted:
                text = "%d requests did not reach the store. Bridges will send their results again."
                log.warning(text, count, extra={"event": "uncommitted"})
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    async def _commit(self) -> None:
        commits, submitted = self.driver.commits, self.driver.submitted
        while True:
            await submitted.wait()
            if pause := commits.finish(await self._apply_next_batch()):
                await asyncio.sleep(pause)
            if not commits.uncommitted:
                submitted.clear()

    async def _apply_next_batch(self) -> list[Answer] | Exception:
        commits, began = self.driver.commits, time.perf_counter()
        slow = asyncio.get_running_loop().call_later(
            self._limits.slow_commit_seconds, commits.went_down, "It does not answer."
        )
        try:
            answers = await self._store.apply(commits.next_batch())
        except Deposed:
            raise
        except Exception as error:
            return error
        finally:
            slow.cancel()
        self._observers.timed("commit", time.perf_counter() - began)
        return answers

    async def _follow_other_writers(self) -> None:
        async for refresh in self._store.changes():
            self.driver.tell(refresh)
        await asyncio.Future()  # A store with no more to report is no reason to stop leading.
