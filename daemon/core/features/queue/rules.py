"""The rules of the queues themselves, on top of those that every match has."""

from dataclasses import dataclass
from operator import attrgetter

from daemon.config import Kit
from daemon.core.features.party.state import Parties
from daemon.core.lobby.gates import Refusal, about_kit
from daemon.core.model.player import Player
from daemon.core.rating.calendar import day_start
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings

_RATED_MATCHES = attrgetter("rated_matches_a_day")


def largest_party(kit: Kit) -> int:
    """A party is never split, so it must fit a side or, in a free-for-all, the match."""
    return kit.team_size if kit.mode == "mmr" or kit.team_size > 1 else kit.players


def _refusal_for_ping(player: Player, limit: int | None) -> Refusal | None:
    if limit is not None and player.ping > limit:
        return Refusal("ping-too-high", {"ping": player.ping, "limit": limit})
    return None


@dataclass(frozen=True, slots=True)
class QueueRules:
    clock: Clock
    settings: LiveSettings
    parties: Parties

    def refusal_to_queue(self, player: Player) -> Refusal | None:
        return _refusal_for_ping(player, self.settings.config.queue.max_ping)

    def refusal_to_wait(self, player: Player, kit: Kit) -> Refusal | None:
        if not kit.queue:
            return about_kit(kit, "queue-off")
        if (size := self.parties.size_of(player.id)) > 1 and size > largest_party(kit):
            return about_kit(kit, "party-too-big", limit=largest_party(kit))
        if kit.type_permission and not self.settings.allows(player, kit.type_permission):
            return about_kit(kit, "no-permission")
        return _refusal_for_ping(player, kit.max_ping)

    def refusal_for_record(self, player: Player, kit: Kit) -> Refusal | None:
        """Refuses a player who has too few wins, or has played enough rated matches today."""
        profile, rules = player.profile, self.settings.config.queue
        if profile is None:
            return None
        usual = rules.wins_for_rated if kit.rated else 0
        if needed := usual if kit.wins_for_rated is None else kit.wins_for_rated:
            wins = sum(it.wins - it.friendly_wins for it in profile.standings.values())
            if (missing := needed - wins - profile.imported_wins) > 0:
                return about_kit(kit, "not-enough-wins", count=missing)
        if kit.rated and rules.rated_matches_a_day is not None:
            limit = self.settings.limit(player, rules.rated_matches_a_day, _RATED_MATCHES)
            today = day_start(self.settings.config.season, self.clock.now)
            if sum(at >= today for at in profile.rated_at) >= (limit or 0):
                return about_kit(kit, "daily-limit", limit=limit)
        return None
