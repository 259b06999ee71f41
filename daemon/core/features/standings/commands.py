"""/stats, /leaderboard and /history: each reads from the store, and shows a page in chat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from daemon.core.features.standings.pages import PAGE_SIZE, PageView
from daemon.core.lobby.commands import Verb, number
from daemon.core.lobby.lookups import Lookups
from daemon.core.model.phrases import Phrase, painted, say_plain
from daemon.core.model.player import Player
from daemon.core.model.records import Identity, PastMatch
from daemon.core.model.storage import ReadHistory, ReadLeaderboard, ReadStats
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons


@dataclass(frozen=True, slots=True)
class StandingsCommands:
    env: Env
    seasons: Seasons
    lookups: Lookups
    pages: PageView

    def verbs(self) -> list[Verb]:
        names, types = self.lookups.names, self.env.settings.complete_kit_or_type
        verb = partial(Verb, only_shows=True)
        return [
            verb("stats", "kitqueue.stats", self._stats, names),
            verb("leaderboard", "kitqueue.leaderboard", self._leaderboard, self._boards, types),
            verb("history", "kitqueue.history", self._history, names),
        ]

    def show_board(self, player: Player, kit: str | None, page: int, season: int) -> None:
        op = ReadLeaderboard(season, kit, (page - 1) * PAGE_SIZE, PAGE_SIZE)
        self.lookups.show(player, op, partial(self.pages.leaderboard, kit, season, page))

    def _stats(self, player: Player, name: str) -> None:
        def found(who: Identity) -> None:
            op = ReadStats(who.player, self.seasons.number)
            self.lookups.show(player, op, partial(self.pages.stats, who, op.season))

        self.lookups.find(player, name or player.id, found)

    def _boards(self, player: Player, begun: str) -> Iterable[str]:
        return dict.fromkeys([*self.env.settings.kit_keys(player, begun), "global"])

    def _leaderboard(self, player: Player, rest: str) -> None:
        """Reads `[kit] [page] [season]`, where a kit may be called 1.8 or 2."""
        settings, tell = self.env.settings, self.env.out.tell
        words, numbers = rest.split(), list[int]()
        while words and not settings.find_kit(" ".join(words)) and (last := number(words[-1])):
            numbers.insert(0, last)
            words.pop()
        name, page = " ".join(words), numbers[0] if numbers else 1
        season = numbers[1] if len(numbers) > 1 else self.seasons.number
        kit = settings.find_kit(name) if name else None
        own_word = say_plain(player.voice, "stats.global").casefold()
        if kit is None and name.casefold() not in ("", "global", own_word):
            self.env.out.chat(player, settings.unknown_kit(name))
        elif season > self.seasons.number:
            tell(player, "leaderboard.no-such-season", season=season)
        elif kit and not kit.rated and season == self.seasons.number:
            tell(player, "leaderboard.unrated", kit=painted(kit.name))
        else:
            self.show_board(player, kit.id if kit else None, page, season)

    def _show_history(
        self, player: Player, who: Identity, page: int, matches: Sequence[PastMatch]
    ) -> list[Phrase]:
        """Staff can click each row to have that match explained."""
        heading, *rows = self.pages.history(who, who.player == player.id, page, matches)
        is_staff = self.env.settings.allows(player, "kitqueue.admin.match")
        self.env.out.chat(player, heading)
        for row, past in zip(rows, matches, strict=True):
            command = f"/kitqueue match {past.match.id}" if is_staff else None
            self.env.out.chat(player, row, command=command)
        return []

    def _history(self, player: Player, rest: str) -> None:
        """Reads `[player] [page]`."""
        name, _, last = rest.rpartition(" ")
        page = number(last)

        def found(who: Identity) -> None:
            op = ReadHistory(who.player, ((page or 1) - 1) * PAGE_SIZE, PAGE_SIZE)
            self.lookups.show(player, op, partial(self._show_history, player, who, page or 1))

        self.lookups.find(player, (name if page else rest) or player.id, found)
