"""Everything that refuses a join. Every way of joining comes through here."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from daemon.config import Kit
from daemon.core.model.phrases import Phrase, duration, painted, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord
from daemon.core.rating.calendar import day_start
from daemon.core.state.clock import Clock
from daemon.core.state.cooldowns import Cooldowns
from daemon.core.state.matches import Matches
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient

_RATED_MATCHES = attrgetter("rated_matches_a_day")
_MAX_OFFERED = 50
"""Unfinished matches that a player may have beyond the limit, by having offered to finish them."""


class Refusal(NamedTuple):
    reason: str
    values: Mapping[str, object] = {}
    wording: str | None = None
    """Its text is the lang key `refused.<wording>`, or else `refused.<reason>`."""

    @property
    def text(self) -> Phrase:
        return phrase(f"refused.{self.wording or self.reason}", **self.values)


def _about(kit: Kit, reason: str, **values: object) -> Refusal:
    return Refusal(reason, {"kit": painted(kit.name), **values})


def largest_party(kit: Kit) -> int:
    """A party is never split, so it must fit a side; in a free-for-all, the match."""
    return kit.team_size if kit.mode == "mmr" or kit.team_size > 1 else kit.players


@dataclass(frozen=True, slots=True)
class JoinRules:
    clock: Clock
    settings: LiveSettings
    store: StoreClient
    seasons: Seasons
    servers: Servers
    cooldowns: Cooldowns
    matches: Matches

    def against_playing(self, player: Player) -> Refusal | None:
        """What keeps a player from any match, a resumed one too."""
        if not player.free or player.server is None:
            return Refusal("busy")
        if not self.store.is_up:
            return Refusal("unavailable")
        if player.profile is None:
            return Refusal("loading")
        if self.seasons.is_locked():
            return Refusal("locked")
        if not self.servers.connected[player.server].lobby_spawn:
            return Refusal("no-lobby-spawn")
        if seconds := self.cooldowns.seconds_left(player.id):
            return Refusal("cooldown", {"time": duration(seconds)})
        return None

    def against_joining(self, player: Player) -> Refusal | None:
        """What keeps a player from joining any queue now."""
        config = self.settings.config
        if refusal := self.against_playing(player):
            return refusal
        if config.queue.max_ping is not None and player.ping > config.queue.max_ping:
            return Refusal("ping-too-high", {"ping": player.ping, "limit": config.queue.max_ping})
        if unfinished := self.matches.unfinished_of(player.id):
            # One that they offered to finish is not held against them, or quitters could bar them.
            shirked = sum(player.id not in match.resume_votes for match in unfinished)
            limit = config.unfinished.max_per_player
            if shirked >= max(1, limit) or len(unfinished) >= limit + _MAX_OFFERED:
                return Refusal("too-many-unfinished", {"count": len(unfinished)})
        return None

    def against_resuming(self, player: Player, match: MatchRecord) -> Refusal | None:
        kit = self.settings.kits.get(match.kit)
        values = {"kit": self.settings.kit_label(match.kit)}
        if refusal := self.against_playing(player):
            return refusal
        if self.seasons.is_locked(kit):
            return Refusal("locked", values, "locked-kit")
        if kit is None or not kit.enabled:
            return Refusal("kit-disabled", values)
        if player.profile and player.profile.banned and (match.terms.rated or match.terms.stake):
            return Refusal("banned", values)
        return None

    def against_kit(self, player: Player, kit: Kit, party_size: int = 1) -> Refusal | None:
        """What keeps a player out of one kit. It also ends a wait that has begun."""
        profile = player.profile
        if refusal := self._against_loadout(player, kit):
            return refusal
        if not kit.queue:
            return _about(kit, "queue-off")
        if party_size > 1 and party_size > largest_party(kit):
            return _about(kit, "party-too-big", limit=largest_party(kit))
        if kit.type_permission and not self.settings.allows(player, kit.type_permission):
            return _about(kit, "no-permission")
        if kit.max_ping is not None and player.ping > kit.max_ping:
            return Refusal("ping-too-high", {"ping": player.ping, "limit": kit.max_ping})
        if profile is None:
            return None
        if profile.banned and (kit.rated or kit.stake):
            return _about(kit, "banned")
        if kit.stake and profile.coins < kit.stake:
            return _about(kit, "not-enough-coins", stake=kit.stake, coins=profile.coins)
        rules = self.settings.config.queue
        usual = rules.wins_for_rated if kit.rated else 0
        if needed := usual if kit.wins_for_rated is None else kit.wins_for_rated:
            wins = sum(it.wins - it.friendly_wins for it in profile.standings.values())
            if wins < needed:
                return _about(kit, "not-enough-wins", count=needed - wins)
        if kit.rated and rules.rated_matches_a_day is not None:
            limit = self.settings.limit(player, rules.rated_matches_a_day, _RATED_MATCHES)
            today = day_start(self.settings.config.season, self.clock.now)
            if sum(at >= today for at in profile.rated_at) >= (limit or 0):
                return _about(kit, "daily-limit", limit=limit)
        return None

    def against_challenge(self, player: Player, kit: Kit) -> Refusal | None:
        return self.against_playing(player) or self._against_loadout(player, kit)

    def _against_loadout(self, player: Player, kit: Kit) -> Refusal | None:
        if self.seasons.is_locked(kit):
            return Refusal("locked", {"kit": painted(kit.name)}, "locked-kit")
        if not kit.enabled:
            return _about(kit, "kit-disabled")
        if kit.permission and not self.settings.allows(player, kit.permission):
            return _about(kit, "no-permission")
        return None
