"""/stats, /leaderboard, /history and the seasons: read from the store, shown in chat."""

import math
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from daemon.config import Kit
from daemon.core.model.phrases import Phrase, duration, painted, phrase, signed
from daemon.core.model.player import Player
from daemon.core.model.records import Identity, Leaderboard, PastMatch, Placing, Season, shown
from daemon.core.model.storage import (
    A,
    FindPlayer,
    Op,
    ReadHistory,
    ReadLeaderboard,
    ReadSeasons,
    ReadStats,
)
from daemon.core.rating.outcomes import verdict_for
from daemon.core.views.results import opponents_of
from daemon.core.world import World

_PAGE_SIZE = 10
_MAX_KITS_LISTED = 50
_MAX_READS_PER_PLAYER = 3


def _date(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).date().isoformat()


class Pages:
    def __init__(self, world: World) -> None:
        self._world = world
        self._reads: dict[Player, int] = {}

    def stats(self, player: Player, name: str) -> None:
        def found(identity: Identity | None) -> None:
            if identity is None:
                self._world.out.tell(player, "command.unknown-player", player=name)
            else:
                op = ReadStats(identity.player, self._world.shared.season.number)
                self._read(player, op, partial(self._show_stats, player, identity, op.season))

        if subject := self._world.find(name) if name else player:
            found(Identity(subject.id, subject.name))
        else:
            self._read(player, FindPlayer(name), found)

    def leaderboard(self, player: Player, kit: Kit | None, page: int, season: int) -> None:
        def show(board: Leaderboard) -> None:
            tell, pages = self._world.out.tell, max(1, math.ceil(board.total / _PAGE_SIZE))
            title = self._kit_name(op.kit)
            tell(player, "leaderboard.heading", kit=title, season=season, page=page, pages=pages)
            for row in board.rows:
                tell(player, "leaderboard.row", player=row.name, **self._figures(row))
            if not board.rows:
                tell(player, "leaderboard.empty")

        op = ReadLeaderboard(season, kit.id if kit else None, (page - 1) * _PAGE_SIZE, _PAGE_SIZE)
        self._read(player, op, show)

    def history(self, player: Player, page: int) -> None:
        def show(matches: tuple[PastMatch, ...]) -> None:
            tell = self._world.out.tell
            tell(player, "history.heading" if matches else "history.empty", page=page)
            for past in matches:
                self._show_past_match(player, past)

        self._read(player, ReadHistory(player.id, (page - 1) * _PAGE_SIZE, _PAGE_SIZE), show)

    def seasons(self, player: Player) -> None:
        def show(seasons: tuple[Season, ...]) -> None:
            for season in seasons[:_PAGE_SIZE]:
                key = "season.row-current" if season.ended_at is None else "season.row"
                dates = {"start": _date(season.started_at), "end": _date(season.ended_at or 0)}
                self._world.out.tell(player, key, season=season.number, **dates)

        self._read(player, ReadSeasons(), show)

    def _show_stats(
        self, player: Player, subject: Identity, season: int, rows: tuple[Placing, ...]
    ) -> None:
        tell = self._world.out.tell
        tell(player, "stats.heading" if rows else "stats.empty", player=subject.name, season=season)
        for row in rows[:_MAX_KITS_LISTED]:
            key = "stats.row-unrated" if row.rating is None else "stats.row"
            tell(player, key, kit=self._kit_name(row.kit), **self._figures(row))

    def _show_past_match(self, player: Player, past: PastMatch) -> None:
        match, world = past.match, self._world
        side = next(each.side for each in match.participants if each.player == player.id)
        world.out.tell(
            player,
            "history.row",
            verdict=phrase(f"history.{verdict_for(match, side)}"),
            kit=self._kit_name(match.kit),
            opponents=opponents_of(match, player.id),
            change=""
            if past.delta is None
            else phrase("history.change", change=signed(past.delta)),
            coins=phrase("history.coins", coins=f"{past.coins:+}") if match.terms.stake else "",
            time=duration(world.now - (match.ended_at or world.now)),
        )

    def _kit_name(self, kit: str | None) -> Phrase:
        return phrase("stats.global") if kit is None else painted(self._world.kits.name(kit))

    def _figures(self, row: Placing) -> dict[str, object]:
        counts = {"wins": row.wins, "losses": row.losses, "kills": row.kills, "deaths": row.deaths}
        if row.rating is None:
            return {**counts}
        rank = painted(self._world.ladder.division(row.rating).label)
        return {**counts, "rank": rank, "rating": shown(row.rating), "position": row.position}

    def _read(self, player: Player, op: Op[A], show: Callable[[A], None]) -> None:
        def answered(value: A) -> None:
            self._reads[player] -= 1
            if not self._reads[player]:
                del self._reads[player]
            show(value)

        if self._world.store_up and self._reads.get(player, 0) < _MAX_READS_PER_PLAYER:
            self._reads[player] = self._reads.get(player, 0) + 1
            self._world.out.ask(op, answered)
        else:
            self._world.out.tell(player, "command.try-later")
