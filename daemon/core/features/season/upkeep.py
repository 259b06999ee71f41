"""Has the store bring the leaderboards into line with new rules, and take inactive players off."""

from daemon.core.features.season.following import Following
from daemon.core.model.storage import TendBoards
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons

_RETRY_SECONDS = 60


class BoardUpkeep:
    def __init__(self, env: Env, seasons: Seasons, following: Following) -> None:
        self._env, self._seasons, self._following = env, seasons, following
        self._timer = Timer()
        self._unanswered = 0

    def follow_config(self) -> None:
        if self._env.settings.config.season.inactive_days is not None:
            self._ask()

    def catch_up(self) -> None:
        """Has the boards follow a change of the rules, unless that is under way."""
        if not self._unanswered:
            self._ask()

    def _ask(self) -> None:
        clock = self._env.clock
        op = TendBoards(clock.now)

        def answered(again_at: float | None) -> None:
            self._unanswered -= 1
            if self._unanswered:
                return
            if again_at == op.at:
                self._ask()
                return
            self._ask_at(again_at)
            if self._seasons.shared.rules.rework:
                self._following.refresh()

        def failed() -> None:
            self._unanswered -= 1
            self._ask_at(clock.now + _RETRY_SECONDS)

        self._unanswered += 1
        self._env.store.ask(op, answered, failed=failed)

    def _ask_at(self, time: float | None) -> None:
        self._timer.cancel()
        if time is not None:
            self._timer = self._env.clock.at(time, self._ask)
