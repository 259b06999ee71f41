"""Has the store take players off the leaderboards once they have not played for too long."""

from daemon.core.model.storage import HideInactive
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env

_RETRY_SECONDS = 60


class Inactivity:
    def __init__(self, env: Env) -> None:
        self._env = env
        self._timer = Timer()

    def check(self) -> None:
        """The store answers with the time at which the next player may become inactive."""
        self._timer.cancel()
        if self._env.settings.config.season.inactive_days is not None:
            now = self._env.clock.now
            self._env.store.ask(
                HideInactive(now),
                self._check_at,
                failed=lambda: self._check_at(now + _RETRY_SECONDS),
            )

    def _check_at(self, time: float) -> None:
        self._timer.cancel()
        self._timer = self._env.clock.at(time, self.check)
