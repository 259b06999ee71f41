"""Figures for other plugins' scoreboards and chat formats. Counts span all seasons."""

from dataclasses import dataclass

from daemon.config import plain
from daemon.core.model.phrases import clock, listing
from daemon.core.model.player import Player
from daemon.core.model.records import shown
from daemon.core.rating.ranks import global_rating
from daemon.core.state.clock import Clock
from daemon.core.state.matches import Matches
from daemon.core.state.queues import Queues
from daemon.core.state.seasons import Seasons
from daemon.core.state.settings import LiveSettings


@dataclass(frozen=True, slots=True)
class PlaceholderView:
    time: Clock
    settings: LiveSettings
    seasons: Seasons
    queues: Queues
    matches: Matches

    def of(self, player: Player) -> dict[str, str]:
        voice, kits = player.voice, self.settings.enabled_kits
        first = next(iter(player.tickets.values()), None)
        values: dict[str, object] = {
            "activity": player.activity.value,
            "season": self.seasons.number,
            "kits": plain(listing(map(self.settings.kit_label, player.tickets))(voice)),
            "wait": clock(int(self.time.now - first.since)) if first else "",
            "waiting": len(self.queues.waiting),
            "fighting": len(self.matches.playing),
        }
        for kit in kits:
            values[f"waiting_{kit.id}"] = self.queues.by_kit[kit.id].players
            values[f"fighting_{kit.id}"] = self.matches.fighting[kit.id]
        if player.profile:
            ratings = {"": global_rating(player.profile, self.settings.config.elo.starting_rating)}
            values["coins"] = player.profile.coins
            for kit in kits:
                ratings[f"_{kit.id}"] = player.rating(kit)
                values[f"wins_{kit.id}"] = player.standing(kit.id).wins
                values[f"losses_{kit.id}"] = player.standing(kit.id).losses
            for suffix, rating in ratings.items():
                values[f"rating{suffix}"] = shown(rating)
                values[f"rank{suffix}"] = self.settings.rank_label(rating)(voice)
        return {name: str(value) for name, value in values.items()}
