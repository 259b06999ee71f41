"""The growing wait for those who leave a match before it starts.

It is kept by UUID, since logging out is the usual way to dodge, and stored, so that a restart
does not lift it.
"""

from functools import partial

from daemon.core.model.records import Cooldown, Stored
from daemon.core.model.storage import SaveCooldown
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient


class Cooldowns:
    def __init__(
        self, clock: Clock, settings: LiveSettings, store: StoreClient, stored: Stored
    ) -> None:
        self._clock, self._settings, self._store = clock, settings, store
        self._of: dict[str, Cooldown] = {}
        for player, cooldown in sorted(stored.cooldowns.items()):
            self._keep(player, cooldown)

    def seconds_left(self, player: str) -> float:
        cooldown = self._of.get(player)
        return max(0.0, cooldown.ends_at - self._clock.now) if cooldown else 0.0

    def note_dodge(self, player: str) -> None:
        now, rules = self._clock.now, self._settings.config.queue
        earlier = self._of[player].dodges if player in self._of else 0
        ladder = rules.dodge_cooldown_seconds or (0,)
        ends_at = now + ladder[min(earlier, len(ladder) - 1)]
        forget_at = max(ends_at, now + rules.dodge_forget_minutes * 60)
        self._keep(player, Cooldown(earlier + 1, ends_at, forget_at))
        self._save(player)

    def forgive(self, player: str) -> None:
        if self._of.pop(player, None):
            self._save(player)

    def _keep(self, player: str, cooldown: Cooldown) -> None:
        self._of[player] = cooldown
        self._clock.at(cooldown.forget_at, partial(self._expire, player, cooldown))

    def _expire(self, player: str, cooldown: Cooldown) -> None:
        if self._of.get(player) is cooldown:
            del self._of[player]

    def _save(self, player: str) -> None:
        now = self._clock.now
        self._store.write_behind(lambda: SaveCooldown(player, self._of.get(player), now))
