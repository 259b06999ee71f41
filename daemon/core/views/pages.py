"""The lines of /stats, /leaderboard, /history and the list of seasons."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from daemon.core.model.phrases import Phrase, duration, phrase, signed
from daemon.core.model.records import Identity, Leaderboard, PastMatch, Placing, Season, shown
from daemon.core.rating.outcomes import verdict_for
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings
from daemon.core.views.results import opponents_of

PAGE_SIZE = 10
_MAX_KITS_LISTED = 50


def _date(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).date().isoformat()


@dataclass(frozen=True, slots=True)
class PageView:
    clock: Clock
    settings: LiveSettings

    def stats(self, who: Identity, season: int, rows: Sequence[Placing]) -> Iterator[Phrase]:
        yield phrase("stats.heading" if rows else "stats.empty", player=who.name, season=season)
        for row in rows[:_MAX_KITS_LISTED]:
            key = "stats.row" if row.position else "stats.row-unplaced"
            key = "stats.row-unrated" if row.rating is None else key
            yield phrase(key, kit=self._title(row.kit), **self._figures(row))

    def leaderboard(
        self, kit: str | None, season: int, page: int, board: Leaderboard
    ) -> Iterator[Phrase]:
        title, pages = self._title(kit), max(1, math.ceil(board.total / PAGE_SIZE))
        yield phrase("leaderboard.heading", kit=title, season=season, page=page, pages=pages)
        for row in board.rows:
            yield phrase("leaderboard.row", player=row.name, **self._figures(row))
        if not board.rows:
            yield phrase("leaderboard.empty")

    def history(self, player: str, page: int, matches: Sequence[PastMatch]) -> Iterator[Phrase]:
        yield phrase("history.heading" if matches else "history.empty", page=page)
        for past in matches:
            match, delta, now = past.match, past.delta, self.clock.now
            side = next(each.side for each in match.participants if each.player == player)
            yield phrase(
                "history.row",
                verdict=phrase(f"history.{verdict_for(match, side)}"),
                kit=self.settings.match_label(match),
                opponents=opponents_of(match, player),
                change="" if delta is None else phrase("history.change", change=signed(delta)),
                coins=phrase("history.coins", coins=f"{past.coins:+}") if match.terms.stake else "",
                time=duration(now - (match.ended_at or now)),
            )

    def seasons(self, seasons: Sequence[Season]) -> Iterator[Phrase]:
        for season in seasons[:PAGE_SIZE]:
            key = "season.row-current" if season.ended_at is None else "season.row"
            start, end = _date(season.started_at), _date(season.ended_at or 0)
            yield phrase(key, season=season.number, start=start, end=end)

    def _title(self, kit: str | None) -> Phrase:
        return phrase("stats.global") if kit is None else self.settings.kit_label(kit)

    def _figures(self, row: Placing) -> dict[str, object]:
        counts = {"wins": row.wins, "losses": row.losses, "kills": row.kills, "deaths": row.deaths}
        if row.rating is None:
            return {**counts}
        rank = self.settings.rank_label(row.rating)
        return {**counts, "rank": rank, "rating": shown(row.rating), "position": row.position}
