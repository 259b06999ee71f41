"""The rules that can keep a player out of a match, whichever way they try to enter one.

The rules that every match has are here. A feature adds its own, such as a cooldown or a ban.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from daemon.config import Kit
from daemon.core.model.events import JoinRefused
from daemon.core.model.phrases import Phrase, painted, phrase
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers


class Refusal(NamedTuple):
    reason: str
    values: Mapping[str, object] = {}
    wording: str | None = None
    """Its text is the lang key `refused.<wording>`, or else `refused.<reason>`."""

    @property
    def text(self) -> Phrase:
        return phrase(f"refused.{self.wording or self.reason}", **self.values)


def about_kit(kit: Kit, reason: str, **values: object) -> Refusal:
    return Refusal(reason, {"kit": painted(kit.name), **values})


PlayerRule = Callable[[Player], Refusal | None]
KitRule = Callable[[Player, Kit], Refusal | None]


class Gates:
    def __init__(self, env: Env, seasons: Seasons, servers: Servers) -> None:
        self._env, self._seasons, self._servers = env, seasons, servers
        self._for_playing: list[PlayerRule] = []
        self._for_joining: list[PlayerRule] = []
        self._for_waiting: list[KitRule] = []

    def add_playing_rule(self, rule: PlayerRule) -> None:
        """Adds a rule that keeps a player from any match that they ask for."""
        self._for_playing.append(rule)

    def add_joining_rule(self, rule: PlayerRule) -> None:
        """Adds a rule that keeps a player from joining any queue, but ends no wait."""
        self._for_joining.append(rule)

    def add_waiting_rule(self, rule: KitRule) -> None:
        """Adds a rule that keeps a player out of one queue, and ends a wait that has begun."""
        self._for_waiting.append(rule)

    def refusal_to_play(self, player: Player) -> Refusal | None:
        """What keeps a player from any match that they ask for, a resumed one too."""
        if refusal := self.refusal_to_claim(player):
            return refusal
        if self._seasons.is_locked():
            return Refusal("locked")
        if not self._servers.connected[player.server or ""].lobby_spawn:
            return Refusal("no-lobby-spawn")
        for rule in self._for_playing:
            if refusal := rule(player):
                return refusal
        return None

    def refusal_to_claim(self, player: Player) -> Refusal | None:
        """What keeps a player even from a match that an admin or a tournament starts."""
        if not player.free or player.server is None:
            return Refusal("busy")
        if not self._env.store.is_up:
            return Refusal("unavailable")
        if player.profile is None:
            return Refusal("loading")
        return None

    def refusal_to_queue(self, player: Player) -> Refusal | None:
        """What keeps a player from joining any queue now."""
        if refusal := self.refusal_to_play(player):
            return refusal
        for rule in self._for_joining:
            if refusal := rule(player):
                return refusal
        return None

    def refusal_for_kit(self, player: Player, kit: Kit) -> Refusal | None:
        """What keeps a player from playing one kit, in a queue or in a challenge."""
        if self._seasons.is_locked(kit):
            return Refusal("locked", {"kit": painted(kit.name)}, "locked-kit")
        if not kit.enabled:
            return about_kit(kit, "kit-disabled")
        if kit.permission and not self._env.settings.allows(player, kit.permission):
            return about_kit(kit, "no-permission")
        return None

    def refusal_to_wait(self, player: Player, kit: Kit) -> Refusal | None:
        """What keeps a player out of one queue. It also ends a wait that has begun."""
        if refusal := self.refusal_for_kit(player, kit):
            return refusal
        for rule in self._for_waiting:
            if refusal := rule(player, kit):
                return refusal
        return None

    def refusal_to_join(self, player: Player, kit: Kit) -> Refusal | None:
        """What keeps a player from beginning to wait in one queue."""
        return self.refusal_to_wait(player, kit) or self.refusal_if_unhosted(kit)

    def refusal_if_unhosted(self, kit: Kit) -> Refusal | None:
        """Refuses a kit that no server hosts. This ends no wait: its server may be restarting."""
        return None if self._servers.is_hosted(kit.loadout) else about_kit(kit, "kit-not-hosted")

    def refuse(self, player: Player, refusal: Refusal, kit: Kit | None = None) -> None:
        """Tells the player why, and reports it."""
        env, kit_id = self._env, kit.id if kit else None
        env.out.chat(player, refusal.text)
        env.events.emit(JoinRefused(env.clock.now, player.id, player.name, kit_id, refusal.reason))
