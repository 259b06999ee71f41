"""Passes questions and commands from outside the game to the core, and awaits its answers."""

import asyncio
import itertools
from collections.abc import Callable
from typing import Any, TypeVar

from daemon.core.api import Admin, AdminCommand, AdminReply
from daemon.core.engine import Core
from daemon.errors import KitqueueError, PendingError
from daemon.service.driver import Driver
from daemon.service.limits import Limits

T = TypeVar("T")


class AdminCalls:
    def __init__(self, driver: Driver, limits: Limits) -> None:
        self._driver, self._limits = driver, limits
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        driver.on_reply = lambda reply: self._answer(reply.id, reply)

    async def admin(self, actor: str, command: AdminCommand) -> AdminReply:
        call = self._new_call()
        self._driver.tell(Admin(call, actor, command))
        reply: AdminReply = await self._wait(call)
        return reply

    async def inspect(self, view: Callable[[Core, float], T]) -> T:
        call = self._new_call()

        def look(core: Core, now: float) -> None:
            try:
                self._answer(call, view(core, now))
            except Exception as error:
                self._fail(call, error)

        self._driver.between_ticks(look)
        seen: T = await self._wait(call)
        return seen

    def close(self) -> None:
        text = "The daemon stopped leading before it could answer. Check whether this took effect."
        for call in self._waiting:
            self._fail(call, PendingError(text))

    def _new_call(self) -> int:
        if len(self._waiting) >= self._limits.admin_requests:
            raise KitqueueError("Too many admin requests are waiting. Try again shortly.")
        call = next(self._ids)
        self._waiting[call] = asyncio.get_running_loop().create_future()
        return call

    async def _wait(self, call: int) -> Any:
        try:
            return await asyncio.wait_for(self._waiting[call], self._limits.admin_seconds)
        except TimeoutError:
            text = "The store has not answered in time. This may still take effect when it does."
            raise PendingError(text) from None
        finally:
            del self._waiting[call]

    def _answer(self, call: int, answer: object) -> None:
        if (future := self._waiting.get(call)) and not future.done():
            future.set_result(answer)

    def _fail(self, call: int, error: Exception) -> None:
        if (future := self._waiting.get(call)) and not future.done():
            future.set_exception(error)
