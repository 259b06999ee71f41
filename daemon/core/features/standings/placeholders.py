"""Figures for other plugins' scoreboards and holograms. Counts are this season's, as in /stats."""

from collections.abc import Iterator
from dataclasses import dataclass

from daemon.config import Voice, plain
from daemon.config.styled import inert
from daemon.core.features.queue.state import Queues
from daemon.core.features.standings.cache import BoardCache
from daemon.core.match.matches import Matches
from daemon.core.match.results import opponents_of
from daemon.core.model.phrases import clock, duration, listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import shown
from daemon.core.rating.ranks import global_rating
from daemon.core.state.clock import Clock
from daemon.core.state.seasons import Seasons
from daemon.core.state.settings import LiveSettings

TOP = 10

_Values = Iterator[tuple[str, object]]


@dataclass(frozen=True, slots=True)
class PlaceholderView:
    time: Clock
    settings: LiveSettings
    seasons: Seasons
    queues: Queues
    matches: Matches
    boards: BoardCache

    def of(self, player: Player | None, with_boards: bool) -> dict[str, str]:
        values = [*self._network(player.voice if player else self.settings.owners_voice)]
        if player:
            values += (*self._activity(player), *self._standing(player))
        if with_boards:
            values += self._tops()
        return {name: str(value) for name, value in values}

    def _network(self, voice: Voice) -> _Values:
        left = self.seasons.seconds_left()
        yield "season", self.seasons.number
        yield "season_left", "" if left is None else duration(left)(voice)
        yield "waiting", len(self.queues.waiting)
        yield "fighting", len(self.matches.playing)
        for kit in self.settings.enabled_kits:
            yield f"waiting_{kit.id}", self.queues.by_kit[kit.id].players
            yield f"fighting_{kit.id}", self.matches.fighting[kit.id]

    def _activity(self, player: Player) -> _Values:
        first = next(iter(player.tickets.values()), None)
        match = self.matches.playing.get(player.id)
        yield "activity", player.activity.value
        yield "kits", plain(listing(map(self.settings.kit_label, player.tickets))(player.voice))
        yield "wait", clock(int(self.time.now - first.since)) if first else ""
        yield (
            "opponent",
            plain(opponents_of(match.record, player.id)(player.voice)) if match else "",
        )

    def _standing(self, player: Player) -> _Values:
        if player.profile is None:
            return
        rows, streak = self.boards.cards.get(player.id) or ({}, 0)
        yield "coins", player.profile.coins
        yield "streak", streak
        ratings: dict[str | None, float] = {
            None: global_rating(
                player.profile, self.settings.config, self.seasons.shared.rules.starts
            )
        }
        ratings |= {kit.id: player.rating(kit) for kit in self.settings.enabled_kits}
        for kit, rating in ratings.items():
            suffix, row = f"_{kit}" if kit else "", rows.get(kit)
            yield f"rating{suffix}", shown(rating)
            rank = self.settings.rank_label(rating)
            if self.settings.is_unranked(player, kit):
                rank = phrase("stats.unranked")
            yield f"rank{suffix}", rank(player.voice)
            yield f"position{suffix}", (row and row.position) or "-"
            yield f"wins{suffix}", row.wins if row else 0
            yield f"losses{suffix}", row.losses if row else 0

    def _tops(self) -> _Values:
        for kit, rows in self.boards.tops.items():
            for index in range(TOP):
                name, row = f"top_{kit or 'global'}_{index + 1}", next(iter(rows[index:]), None)
                yield f"{name}_name", inert(row.name) if row else "-"
                yield f"{name}_rating", shown(row.rating or 0) if row else "-"
