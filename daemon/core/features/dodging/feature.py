"""The growing wait for those who leave a match before it starts.

It is kept by UUID, since logging out is the usual way to dodge. It is stored, so that neither a
restart nor a move to another realm lifts it.
"""

from collections.abc import Mapping
from functools import partial

from daemon.core.features.dodging.requests import ReadCooldowns
from daemon.core.features.host import FeatureHost
from daemon.core.lobby.gates import Refusal
from daemon.core.model.events import ClaimCancelled
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.model.records import Cooldown
from daemon.core.model.signals import PlayerErased, StoreRefreshed
from daemon.core.model.storage import SaveCooldown
from daemon.core.state.env import Env
from daemon.core.state.players import Players


class Cooldowns:
    def __init__(self, env: Env, players: Players, stored: Mapping[str, Cooldown]) -> None:
        self._env, self._players = env, players
        self.of: dict[str, Cooldown] = {}
        for player, cooldown in sorted(stored.items()):
            self._keep(player, cooldown)

    def refusal_to_play(self, player: Player) -> Refusal | None:
        seconds = self.seconds_left(player.id)
        return Refusal("cooldown", {"time": duration(seconds)}) if seconds else None

    def claim_cancelled(self, event: ClaimCancelled) -> None:
        for dodger in event.leavers if event.dodged else ():
            self._note_dodge(dodger)
            if (player := self._players.get(dodger)) and (seconds := self.seconds_left(dodger)):
                self._env.out.tell(player, "match.dodged", time=duration(seconds))

    def forgive(self, player: str) -> None:
        if self.of.pop(player, None):
            self._save(player)

    def refresh(self, players: frozenset[str] | None) -> None:
        """Takes over what another realm has stored of these players, or with None of everyone."""
        store = self._env.store
        known = dict(self.of) if players is None else {it: self.of.get(it) for it in players}

        def read(stored: dict[str, Cooldown]) -> None:
            for player in sorted(known.keys() | stored.keys()):
                if self.of.get(player) is not known.get(player):
                    continue  # It has changed here meanwhile, which is newer.
                if player not in stored:
                    self.of.pop(player, None)
                elif stored[player] != known.get(player):
                    self._keep(player, stored[player])

        if players is None or players:
            again = store.later(partial(self.refresh, players))
            store.ask(ReadCooldowns(self._env.clock.now, players), read, failed=again)

    def seconds_left(self, player: str) -> float:
        cooldown = self.of.get(player)
        return max(0.0, cooldown.ends_at - self._env.clock.now) if cooldown else 0.0

    def _note_dodge(self, player: str) -> None:
        now, rules = self._env.clock.now, self._env.settings.config.queue
        earlier = self.of[player].dodges if player in self.of else 0
        ladder = rules.dodge_cooldown_seconds or (0,)
        ends_at = now + ladder[min(earlier, len(ladder) - 1)]
        forget_at = max(ends_at, now + rules.dodge_forget_minutes * 60)
        self._keep(player, Cooldown(earlier + 1, ends_at, forget_at))
        self._save(player)

    def _keep(self, player: str, cooldown: Cooldown) -> None:
        self.of[player] = cooldown
        self._env.clock.at(cooldown.forget_at, partial(self._expire, player, cooldown))

    def _expire(self, player: str, cooldown: Cooldown) -> None:
        if self.of.get(player) is cooldown:
            del self.of[player]

    def _save(self, player: str) -> None:
        now = self._env.clock.now
        self._env.store.write_behind(lambda: SaveCooldown(player, self.of.get(player), now))


def install(host: FeatureHost) -> Cooldowns:
    cooldowns = Cooldowns(host.env, host.lobby.players, host.stored.cooldowns)
    host.lobby.gates.add_playing_rule(cooldowns.refusal_to_play)
    host.env.events.on(ClaimCancelled, cooldowns.claim_cancelled)
    host.env.events.on(PlayerErased, lambda event: cooldowns.forgive(event.player))
    host.env.events.on(StoreRefreshed, lambda event: cooldowns.refresh(event.players))
    return cooldowns
