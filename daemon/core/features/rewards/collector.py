"""Finds unpaid rewards in the store, has them delivered in batches, and warns of those that are
stuck.

It asks the store what is unpaid whenever that may have changed, and each minute while anything is.
Then it goes through the winners a page at a time, each page once a server has run the last one.
"""

from collections.abc import Iterator

from daemon.core.features.rewards.courier import SETTLING_SECONDS, Courier
from daemon.core.features.rewards.requests import Backlog, FindOwed, ReadBacklog, RewardKind
from daemon.core.lobby.alerts import few
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env

OVERDUE_SECONDS = 3600
_REVIEW_SECONDS = 60
_RECONNECT_SECONDS = 5
"""After the daemon starts, a server gets this long to connect before it counts as missing."""


class Collector:
    def __init__(self, env: Env, courier: Courier) -> None:
        self._env, self._courier = env, courier
        self._backlog = Backlog()
        self._next_review = Timer()
        self._next_count = Timer()
        self._may_warn = False
        env.clock.after(_RECONNECT_SECONDS, self._allow_warnings)
        self._cursor: str | None = None
        """The last winner of the current pass, or None between passes."""
        self._is_asking = False
        """True while a pass awaits its start or the store."""
        self._is_repeat_due = False
        """True if more became payable during the current pass."""

    def review(self) -> None:
        """Counts what is unpaid, and begins a pass if any of it can be paid."""
        self._next_review.cancel()

        def counted(backlog: Backlog) -> None:
            self._adopt(backlog)
            if backlog.ready and self._cursor is not None:
                self._is_repeat_due = True
            elif backlog.ready:
                # The pause lets another realm serve the winners who are online there.
                self._cursor, self._is_asking = "", True
                self._env.clock.after(SETTLING_SECONDS, self._find_page)

        self._env.store.ask(self._reading(), counted, failed=self.review_later)

    def review_later(self) -> None:
        if self._next_review.action is None:
            self._next_review = self._env.clock.after(_REVIEW_SECONDS, self.review)

    def carry_on(self) -> None:
        """Goes on once a server has confirmed its commands, or has gone."""
        if self._cursor is not None:
            if not (self._is_asking or self._courier.is_busy(self._courier.default_server())):
                self._find_page()
        elif self._is_repeat_due:
            self._is_repeat_due = False
            self.review()
        elif self._next_count.action is None:
            self._next_count = self._env.clock.after(1, self._count)

    def alerts(self) -> Iterator[tuple[str, str]]:
        backlog = self._backlog
        if not self._may_warn:
            return
        if away := sorted(
            it for it in backlog.handed | backlog.parked if not self._courier.is_available(it)
        ):
            message = (
                f"Rewards' commands were handed to {few(away)}, which cannot run them now. They "
                "wait for that server. If it is gone for good, check whether they ran, and see "
                "`kitqueue reward list --state owed` to send them again or cancel them."
            )
            yield "reward-stranded", message
        if backlog.overdue:
            message = (
                "Some rewards have been owed for over an hour. Check that a server with the "
                "rewards scope is connected, and see its log."
            )
            yield "reward-overdue", message

    def _allow_warnings(self) -> None:
        self._may_warn = True

    def _reading(self) -> ReadBacklog:
        return ReadBacklog(self._env.clock.now - OVERDUE_SECONDS)

    def _count(self) -> None:
        self._next_count.cancel()
        self._env.store.ask(self._reading(), self._adopt, failed=self.review_later)

    def _adopt(self, backlog: Backlog) -> None:
        self._backlog = backlog
        for server in backlog.handed | backlog.parked:
            self._courier.resend(server)
        if backlog != Backlog(parked=backlog.parked):
            self.review_later()

    def _find_page(self) -> None:
        kinds: tuple[RewardKind, ...] = (
            ("coins", "command") if self._courier.default_server() else ("coins",)
        )
        self._is_asking = True
        op, store = FindOwed(self._cursor or "", kinds), self._env.store
        store.ask(op, self._deliver_page, failed=store.later(self._find_page))

    def _deliver_page(self, players: tuple[str, ...]) -> None:
        def delivered() -> None:
            self._is_asking = False
            self.carry_on()

        self._cursor = players[-1] if players else None
        if players:
            self._courier.deliver(players, delivered)
        else:
            delivered()
