"""Decides how many matches a tick may find. It does no I/O.

Finding a match is a sixth of the work that it brings, and the rest comes later. So the number falls
as that work lags, and settles at what this machine and its store can finish. The others keep
waiting in their queues, where they cost least.
"""

from daemon.core.api import Effects
from daemon.core.model.events import MatchFound

LOWEST_CEILING = 1000
"""The ceiling starts here and never falls lower. Only ticks that find nearly as many raise it."""
FEWEST_MATCHES = 50
_GROWTH, _DECAY = 1.125, 0.97
_TICK_SECONDS = 0.4
"""The ceiling is no more than a tick can find in this time. Most of their work comes a whole fight
later, so a ceiling that rose until work lagged would overshoot severalfold."""
_RISE = 0.25
"""The allowance rises by at most this share of the ceiling from one tick to the next."""
_USUAL_LAG_SECONDS, _WORST_LAG_SECONDS = 0.25, 1.5
_SLOWEST_STORE = 1000
"""A store is taken to answer at least this many requests a second, if it was asked for fewer."""
_LATEST_WEIGHT = 0.25
"""A store answers in large batches, so the latest tick is only this share of its speed."""


class Pace:
    def __init__(self) -> None:
        self._ceiling = self._allowed = float(LOWEST_CEILING)
        self._store_speed = float(_SLOWEST_STORE)
        self.is_behind = False
        self._found = self._asked = 0
        """Both count from the last tick. Requests unanswered then count as asked again."""

    def note(self, effects: Effects) -> None:
        self._asked += len(effects.requests)
        self._found += [type(event) for event in effects.events].count(MatchFound)

    def end_tick(self, seconds: float) -> None:
        """Takes how long the tick lasted, once its effects are noted."""
        growth = _TICK_SECONDS / max(seconds, _TICK_SECONDS / _GROWTH)
        self._ceiling = max(LOWEST_CEILING, self._found * growth, self._ceiling * _DECAY)
        self._found = 0

    def next_tick(self, input_seconds: float, unanswered: int) -> int:
        """Returns the most matches to find, given the input's wait and the unanswered requests."""
        answered = self._asked - unanswered
        self._store_speed += (answered - self._store_speed) * _LATEST_WEIGHT
        lag = max(input_seconds, unanswered / max(self._store_speed, _SLOWEST_STORE))
        self.is_behind = lag > _USUAL_LAG_SECONDS
        self._asked = unanswered
        share = min(1.0, (_WORST_LAG_SECONDS - lag) / (_WORST_LAG_SECONDS - _USUAL_LAG_SECONDS))
        wanted = max(FEWEST_MATCHES, self._ceiling * share)
        # A tick's own work makes the next one lag, so a full rise would swing between extremes.
        self._allowed = min(wanted, self._allowed + self._ceiling * _RISE)
        return int(self._allowed)
