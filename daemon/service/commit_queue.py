"""Batches the core's store requests, and decides how a failed batch is retried.

It does no I/O. Whoever owns the store takes `next_batch`, applies it, and reports to `finish`.
While the store is down the same batch is tried again. A batch that the store refuses is halved
until the request at fault stands alone; that one fails whole, and holds up no other.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable

from daemon.core.api import Committed, Failed, Input, StoreHealth
from daemon.core.model.storage import Answer, Request
from daemon.service.clock import back_off
from daemon.service.counters import Counters
from daemon.store import StoreUnavailable
from daemon.store.ops import is_read

log = logging.getLogger(__name__)

_BUSY_WRITES = 3
_GATHER_SECONDS = 0.05
"""After a commit of `_BUSY_WRITES` or more, the next waits this long, which is one game tick.

A commit for one match costs about five times what the match costs in a large batch. Reads do not
count, since one question from a player may take several."""


class CommitQueue:
    def __init__(self, tell: Callable[[Input], None], batch_size: int, counters: Counters) -> None:
        self.store_is_up = True
        self.uncommitted = 0
        self._tell, self._batch_size, self._counters = tell, batch_size, counters
        self._waiting: deque[Request] = deque()
        self._batches: deque[list[Request]] = deque()
        self._pauses = back_off()

    def submit(self, requests: Iterable[Request]) -> None:
        for request in requests:
            self._waiting.append(request)
            self.uncommitted += 1

    def next_batch(self) -> list[Request]:
        """Returns the batch to apply next. Call it only while something is `uncommitted`."""
        if not self._batches:
            size = min(self._batch_size, len(self._waiting))
            self._batches.append([self._waiting.popleft() for _ in range(size)])
        return self._batches[0]

    def finish(self, outcome: list[Answer] | Exception) -> float:
        """Takes what the store answered or raised. Returns the seconds to pause for."""
        self._counters.commit_failures += isinstance(outcome, Exception)
        if isinstance(outcome, StoreUnavailable):
            self.went_down(str(outcome))
            return next(self._pauses)
        self._came_up()
        batch = self._batches.popleft()
        if isinstance(outcome, Exception):
            self._find_fault(batch, outcome)
            return 0.0
        self.uncommitted -= len(batch)
        for answer in outcome:
            self._tell(Committed([answer]))  # One by one, so that a large batch can be sliced.
        writes = sum(not is_read(request.op) for request in batch)
        is_gathering = writes >= _BUSY_WRITES and self.uncommitted < self._batch_size
        return _GATHER_SECONDS if is_gathering and not self._batches else 0.0

    def went_down(self, cause: str) -> None:
        if self.store_is_up:
            self.store_is_up = False
            text = "The store is down, so joins are refused and results wait until it is back. %s"
            log.error(text, cause, extra={"event": "store-down"})
            self._tell(StoreHealth(up=False))

    def _came_up(self) -> None:
        if not self.store_is_up:
            self.store_is_up, self._pauses = True, back_off()
            log.info("The store is back", extra={"event": "store-up"})
            self._tell(StoreHealth(up=True))

    def _find_fault(self, batch: list[Request], error: Exception) -> None:
        if half := len(batch) // 2:
            self._batches.extendleft((batch[half:], batch[:half]))
            return
        text, kind = "The store refused %s. None of it was stored.", type(batch[0].op).__name__
        log.error(text, kind, exc_info=error, extra={"event": "store-refused"})
        self.uncommitted -= 1
        self._tell(Failed(batch[0].id))
