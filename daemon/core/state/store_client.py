"""The core's side of its talk with the store.

The core never waits. It asks, and says what to do with the answer and what to do if the request
fails. Exactly one of the two runs, later, as an input of its own. An outage is no failure: the
shell keeps a request until the store is back.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from daemon.core.model.records import MatchRecord
from daemon.core.model.signals import StoreRecovered
from daemon.core.model.storage import A, Answer, ErasePlayer, LoadMatch, Op, Request
from daemon.core.state.bus import Bus
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox

RETRY_SECONDS = 10

Action = Callable[[], object]
Writes = tuple[Op[None], ...]


def nothing() -> None:
    pass


class StoreClient:
    def __init__(self, clock: Clock, out: Outbox, events: Bus) -> None:
        self._clock, self._out, self._events = clock, out, events
        self.is_up = True
        self.unanswered: dict[int, tuple[Callable[[Any], object], Action, Writes]] = {}
        self._request_count = 0
        self._erasures = 0

    def ask(
        self, op: Op[A], then: Callable[[A], object], *, failed: Action, also: Writes = ()
    ) -> None:
        """Commits `op` and `also` together, or not at all.

        Once committed, each write in `also` is announced as an event of its own type.
        """
        self._request_count += 1
        self._erasures += type(op) is ErasePlayer
        self.unanswered[self._request_count] = then, failed, also
        self._out.request(Request(self._request_count, op, also))

    def later(self, again: Action) -> Action:
        """Makes a handler for a failure that tries again after a pause."""
        return partial(self._clock.after, RETRY_SECONDS, again)

    def write_behind(
        self,
        current: Callable[[], Op[None] | None],
        then: Action = nothing,
        failed: Action = nothing,
        also: Writes = (),
    ) -> None:
        """Stores a change that is in force already, however many tries that takes.

        Each try writes what `current` says then, so that none undoes a newer one. None means that
        there is no more need. `then` and `failed` tell how the first try went.
        """

        def try_again() -> None:
            self._clock.after(RETRY_SECONDS, partial(self.write_behind, current, also=also))
            failed()

        if (op := current()) is not None:
            self.ask(op, lambda _: then(), failed=try_again, also=also)

    def ask_all(
        self, ops: Sequence[Op[Any]], then: Callable[[list[Any]], object], *, failed: Action
    ) -> None:
        """Asks for reads that are of use only together. `then` gets the answers in order."""
        answers: dict[int, Any] = {}
        failures: list[None] = []

        def arrived(index: int, answer: object) -> None:
            answers[index] = answer
            if len(answers) == len(ops):
                failed() if failures else then([answers[each] for each in range(len(ops))])

        def not_read(index: int) -> None:
            failures.append(None)
            arrived(index, None)

        for index, op in enumerate(ops):
            self.ask(op, partial(arrived, index), failed=partial(not_read, index))

    def load_match(
        self, match: str, then: Callable[[MatchRecord | None], object], *, failed: Action
    ) -> None:
        """Reads a match that may be written back, which must not undo an erasure since."""
        erasures = self._erasures

        def loaded(record: MatchRecord | None) -> None:
            if erasures == self._erasures:
                then(record)
            else:
                self.load_match(match, then, failed=failed)

        self.ask(LoadMatch(match), loaded, failed=failed)

    def answered(self, answer: Answer) -> None:
        then, _, also = self.unanswered.pop(answer.id)
        for write in also:
            self._events.emit(write)
        then(answer.value)

    def failed(self, request: int) -> None:
        self.unanswered.pop(request)[1]()

    def set_health(self, is_up: bool) -> None:
        self.is_up = is_up
        if is_up:
            self._events.emit(StoreRecovered())
