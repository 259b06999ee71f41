"""The lines of /stats, /leaderboard and /history."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from daemon.core.match.results import opponents_of
from daemon.core.model.phrases import Phrase, duration, phrase, signed
from daemon.core.model.records import Identity, Leaderboard, PastMatch, Placing, shown
from daemon.core.rating.outcomes import verdict_for
from daemon.core.state.clock import Clock
from daemon.core.state.seasons import Seasons
from daemon.core.state.settings import LiveSettings

PAGE_SIZE = 10
_MAX_KITS_LISTED = 50


@dataclass(frozen=True, slots=True)
class PageView:
    clock: Clock
    settings: LiveSettings
    seasons: Seasons

    def stats(self, who: Identity, season: int, rows: Sequence[Placing]) -> Iterator[Phrase]:
        yield phrase("stats.heading" if rows else "stats.empty", player=who.name, season=season)
        for row in rows[:_MAX_KITS_LISTED]:
            key = "stats.row" if row.position else "stats.row-unplaced"
            key = "stats.row-unrated" if row.rating is None else key
            needed = self.settings.config.season.placement_matches
            if row.unlisted == "placing" and needed > 1:
                key = "stats.row-placing"
            progress = {"played": min(row.rated_matches, needed - 1), "needed": needed}
            yield phrase(key, kit=self._title(row.kit), **self._figures(row), **progress)

    def leaderboard(
        self, kit: str | None, season: int, page: int, board: Leaderboard
    ) -> Iterator[Phrase]:
        title, pages = self._title(kit), max(1, math.ceil(board.total / PAGE_SIZE))
        yield phrase("leaderboard.heading", kit=title, season=season, page=page, pages=pages)
        for row in board.rows:
            yield phrase("leaderboard.row", player=row.name, **self._figures(row))
        needed = self.settings.config.season.placement_matches
        if board.total and not board.rows:
            yield phrase("leaderboard.no-such-page", pages=pages)
        elif not board.rows and season == self.seasons.number:
            key = "leaderboard.nobody-placed" if needed > 1 else "leaderboard.nobody-yet"
            yield phrase(key, count=needed)
        elif not board.rows:
            yield phrase("leaderboard.empty")

    def history(
        self, who: Identity, is_own: bool, page: int, matches: Sequence[PastMatch]
    ) -> Iterator[Phrase]:
        key, player = "history.heading" if matches else "history.empty", who.player
        yield phrase(key if is_own else f"{key}-of", page=page, player=who.name)
        for past in matches:
            match, delta, now = past.match, past.delta, self.clock.now
            side = next(each.side for each in match.participants if each.player == player)
            yield phrase(
                "history.row",
                verdict=phrase(f"history.{verdict_for(match, side)}"),
                kit=self.settings.match_label(match),
                opponents=opponents_of(match, player),
                change="" if delta is None else phrase("history.change", change=signed(delta)),
                coins=phrase("history.coins", coins=f"{past.coins:+}")
                if is_own and match.terms.stake
                else "",
                time=duration(now - (match.ended_at or now)),
            )

    def _title(self, kit: str | None) -> Phrase:
        return phrase("stats.global") if kit is None else self.settings.kit_label(kit)

    def _figures(self, row: Placing) -> dict[str, object]:
        counts = {"wins": row.wins, "losses": row.losses, "kills": row.kills, "deaths": row.deaths}
        if row.rating is None:
            return {**counts}
        rank = self.settings.rank_label(row.rating)
        return {**counts, "rank": rank, "rating": shown(row.rating), "position": row.position}
