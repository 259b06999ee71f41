"""/stats, /leaderboard, /history and the seasons: read from the store, then shown in chat."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from daemon.config import Kit
from daemon.core.features.season.requests import ReadSeasons
from daemon.core.model.phrases import Phrase, no_single_fit
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.model.storage import A, FindPlayer, Op, ReadHistory, ReadLeaderboard, ReadStats
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.profiles import ProfileCache
from daemon.core.state.seasons import Seasons
from daemon.core.state.store_client import StoreClient
from daemon.core.views.pages import PAGE_SIZE, PageView


@dataclass(frozen=True, slots=True)
class Lookups:
    out: Outbox
    store: StoreClient
    seasons: Seasons
    players: Players
    cache: ProfileCache
    pages: PageView

    def stats(self, player: Player, name: str) -> None:
        def found(who: Identity) -> None:
            op = ReadStats(who.player, self.seasons.number)
            self.show(player, op, partial(self.pages.stats, who, op.season))

        self.find(player, name or player.id, found)

    def find(self, asker: Player, typed: str, then: Callable[[Identity], None]) -> None:
        """Online or not. The asker is told if nobody fits, or several do."""

        def found(fits: tuple[Identity, ...]) -> list[Phrase]:
            if len(fits) != 1:
                return [no_single_fit(typed, fits)]
            then(fits[0])
            return []

        if subject := self.players.find_exactly(typed):
            then(Identity(subject.id, subject.name))
        else:
            self.show(asker, FindPlayer(typed), found)

    def leaderboard(self, player: Player, kit: Kit | None, page: int, season: int) -> None:
        op = ReadLeaderboard(season, kit.id if kit else None, (page - 1) * PAGE_SIZE, PAGE_SIZE)
        self.show(player, op, partial(self.pages.leaderboard, op.kit, season, page))

    def history(self, player: Player, page: int) -> None:
        op = ReadHistory(player.id, (page - 1) * PAGE_SIZE, PAGE_SIZE)
        self.show(player, op, partial(self.pages.history, player.id, page))

    def past_seasons(self, player: Player) -> None:
        self.show(player, ReadSeasons(), self.pages.seasons)

    def show(self, player: Player, op: Op[A], lines: Callable[[A], Iterable[Phrase]]) -> None:
        def answered(value: A) -> None:
            self.cache.end_lookup(player)
            for line in lines(value):
                self.out.chat(player, line)

        def failed() -> None:
            self.cache.end_lookup(player)
            self.out.tell(player, "command.try-later")

        if self.store.is_up and self.cache.begin_lookup(player):
            self.store.ask(op, answered, failed=failed)
        else:
            self.out.tell(player, "command.try-later")
