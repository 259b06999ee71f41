"""Answers a bridge's request for placeholders, after reading whatever is out of date."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from daemon.core.features.standings.cache import BoardCache, Card
from daemon.core.features.standings.placeholders import TOP, PlaceholderView
from daemon.core.model.player import Player
from daemon.core.model.storage import ReadLeaderboard, ReadStats, ReadStreak
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Server, Servers
from plugin_protocol.messages import NOBODY, GetPlaceholders, Placeholders


@dataclass(frozen=True, slots=True)
class Scoreboards:
    env: Env
    seasons: Seasons
    players: Players
    servers: Servers
    boards: BoardCache
    view: PlaceholderView

    def answer(self, server: Server, message: GetPlaceholders) -> None:
        player = self.players.get(message.player)
        is_wanted = player is not None or message.player == NOBODY

        def reply() -> None:
            values = self.view.of(player, message.boards) if is_wanted else {}
            self.servers.reply(server, Placeholders(id=message.id, values=values))

        with_card = partial(self._read_card, player, reply)
        self._read_tops(with_card) if is_wanted and message.boards else with_card()

    def _read_tops(self, then: Callable[[], None]) -> None:
        if not (self.env.store.is_up and self.boards.begin_reading(None)):
            then()
            return
        kits = [None, *(kit.id for kit in self.env.settings.enabled_kits if kit.rated)]

        def answered(boards: list[Any]) -> None:
            for kit, board in zip(kits, boards, strict=True):
                self.boards.put_top(kit, board.rows)
            then()

        reads = [ReadLeaderboard(self.seasons.number, kit, 0, TOP) for kit in kits]
        self.env.store.ask_all(reads, answered, failed=then)

    def _read_card(self, player: Player | None, then: Callable[[], None]) -> None:
        is_ready = (
            player and player.profile and self.env.store.is_up and self.players.is_online(player)
        )
        if not (player and is_ready and self.boards.begin_reading(player.id)):
            then()
            return

        def answered(answers: list[Any]) -> None:
            rows, streak = answers
            if self.players.is_online(player):
                self.boards.put_card(player.id, Card({row.kit: row for row in rows}, streak))
            then()

        season = self.seasons.number
        reads = ReadStats(player.id, season), ReadStreak(player.id, season)
        self.env.store.ask_all(reads, answered, failed=then)
