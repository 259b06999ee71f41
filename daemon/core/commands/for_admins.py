"""/kitqueue: help for everyone, and locks, reloads and seasons by permission."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from daemon.core.commands.dispatch import Verb
from daemon.core.commands.for_players import number
from daemon.core.flows.admin import Administering, Caller
from daemon.core.flows.lookups import Lookups
from daemon.core.model import admin
from daemon.core.model.phrases import duration, say
from daemon.core.model.player import Player
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings

_LOCK, _RELOAD, _SEASON = "kitqueue.admin.lock", "kitqueue.admin.reload", "kitqueue.admin.season"
_MAX_PROBLEMS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class AdminCommands:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    seasons: Seasons
    players: Players
    servers: Servers
    administering: Administering
    lookups: Lookups

    def verb(self, others: Sequence[Verb], kit_ids: Callable[[Player, str], Iterable[str]]) -> Verb:
        after_season = (
            Verb("rotate", _SEASON, self._rotate),
            Verb("list", _SEASON, lambda player, _: self.lookups.past_seasons(player)),
            Verb("show", _SEASON, self._show_season),
        )
        verbs = (
            Verb("lock", _LOCK, partial(self._lock, admin.Lock), options=kit_ids),
            Verb("unlock", _LOCK, partial(self._lock, admin.Unlock), options=kit_ids),
            Verb("reload", _RELOAD, self._reload),
            Verb("season", _SEASON, self._show_season, verbs=after_season),
        )
        show_help = partial(self._help, others, verbs)
        return Verb("kitqueue", "kitqueue.help", show_help, verbs=verbs)

    def reload_done(self, player_id: str, problems: Sequence[str]) -> None:
        tell = self.out.tell
        for player in self.players.online([player_id]):
            key = "admin.reload-failed" if problems else "admin.reloaded"
            tell(player, key, count=len(problems))
            for problem in problems[:_MAX_PROBLEMS_SHOWN]:
                tell(player, "admin.reload-problem", problem=problem)

    def _help(self, commands: Sequence[Verb], own: Sequence[Verb], player: Player, _: str) -> None:
        names_of = self.settings.config.names_of
        lines = [(names[0], verb) for verb in commands if (names := names_of(verb.name))]
        lines += [(f"{names_of('kitqueue')[0]} {verb.name}", verb) for verb in own]
        for command, verb in lines:
            if self.settings.allows(player, verb.permission):
                text = say(player.voice, f"help.{verb.name}")
                self.out.tell(player, "help.line", command=command, text=text)

    def _caller(self, player: Player) -> Caller | None:
        """The player's server vouches for their permissions, so it must be trusted to."""
        out = self.out
        if "admin" not in self.servers.connected[player.server or ""].scopes:
            out.tell(player, "admin.no-scope")
            return None
        return Caller(f"player:{player.name}", lambda _, text: out.chat(player, text), player.id)

    def _lock(self, kind: type[admin.Lock | admin.Unlock], player: Player, kit: str) -> None:
        if caller := self._caller(player):
            self.administering.run(caller, kind(kit or None))

    def _reload(self, player: Player, _: str) -> None:
        if self._caller(player):
            self.out.reload_for(player)

    def _rotate(self, player: Player, rest: str) -> None:
        """It cannot be undone, so the season to end has to be named."""
        if (season := number(rest)) is None:
            current = self.seasons.number
            self.out.tell(player, "admin.confirm-rotation", season=current)
        elif caller := self._caller(player):
            self.administering.run(caller, admin.RotateSeason(season=season))

    def _show_season(self, player: Player, rest: str) -> None:
        current = self.seasons.number
        season = number(rest) or current
        if season == current and self.seasons.shared.rotation:
            self.out.tell(player, "admin.already-rotating", season=season)
        elif season == current and (due := self.seasons.next_rotation()) is not None:
            self.out.tell(
                player, "season.ending", season=season, time=duration(due - self.clock.now)
            )
        self.lookups.leaderboard(player, None, 1, season)
