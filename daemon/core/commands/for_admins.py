"""/kitqueue: help for everyone, and locks, reloads and seasons by permission."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from daemon.core import api
from daemon.core.admin import AdminDesk, Caller
from daemon.core.commands.dispatch import Verb
from daemon.core.commands.for_players import number
from daemon.core.flows.rotating import Seasons
from daemon.core.model.phrases import duration, say
from daemon.core.model.player import Player
from daemon.core.views.pages import Pages
from daemon.core.world import World

_LOCK, _RELOAD, _SEASON = "kitqueue.admin.lock", "kitqueue.admin.reload", "kitqueue.admin.season"
_MAX_PROBLEMS_SHOWN = 5


class AdminCommands:
    def __init__(self, world: World, desk: AdminDesk, seasons: Seasons, pages: Pages) -> None:
        self._world = world
        self._desk = desk
        self._seasons = seasons
        self._pages = pages

    def verb(self, others: Sequence[Verb], kit_ids: Callable[[Player, str], Iterable[str]]) -> Verb:
        after_season = (
            Verb("rotate", _SEASON, self._rotate),
            Verb("list", _SEASON, lambda player, _: self._pages.seasons(player)),
            Verb("show", _SEASON, self._show_season),
        )
        verbs = (
            Verb("lock", _LOCK, partial(self._lock, api.Lock), options=kit_ids),
            Verb("unlock", _LOCK, partial(self._lock, api.Unlock), options=kit_ids),
            Verb("reload", _RELOAD, self._reload),
            Verb("season", _SEASON, self._show_season, verbs=after_season),
        )
        show_help = partial(self._help, others, verbs)
        return Verb("kitqueue", "kitqueue.help", show_help, ("kq",), verbs=verbs)

    def reload_done(self, done: api.ReloadDone) -> None:
        tell = self._world.out.tell
        for player in self._world.online([done.player]):
            key = "admin.reload-failed" if done.problems else "admin.reloaded"
            tell(player, key, count=len(done.problems))
            for problem in done.problems[:_MAX_PROBLEMS_SHOWN]:
                tell(player, "admin.reload-problem", problem=problem)

    def _help(self, commands: Sequence[Verb], own: Sequence[Verb], player: Player, _: str) -> None:
        world = self._world
        for prefix, verbs in (("", commands), ("kitqueue ", own)):
            for verb in verbs:
                if world.permissions.allow(player, verb.permission):
                    text = say(player.voice, f"help.{verb.name}")
                    world.out.tell(player, "help.line", command=prefix + verb.name, text=text)

    def _caller(self, player: Player) -> Caller | None:
        """The player's server vouches for their permissions, so it must be trusted to."""
        out = self._world.out
        if "admin" not in self._world.servers.connected[player.server or ""].scopes:
            out.tell(player, "admin.no-scope")
            return None
        return Caller(f"player:{player.name}", lambda _, text: out.chat(player, text(player.voice)))

    def _lock(self, kind: type[api.Lock | api.Unlock], player: Player, kit: str) -> None:
        if caller := self._caller(player):
            self._desk.run(caller, kind(kit or None))

    def _reload(self, player: Player, _: str) -> None:
        if self._caller(player):
            self._world.out.effects.reloads.append(player.id)

    def _rotate(self, player: Player, rest: str) -> None:
        """It cannot be undone, so the season to end has to be named."""
        if (season := number(rest)) is None:
            current = self._world.shared.season.number
            self._world.out.tell(player, "admin.confirm-rotation", season=current)
        elif caller := self._caller(player):
            self._desk.run(caller, api.RotateSeason(season=season))

    def _show_season(self, player: Player, rest: str) -> None:
        world, current = self._world, self._world.shared.season.number
        season = number(rest) or current
        if season == current and world.shared.rotation:
            world.out.tell(player, "admin.already-rotating", season=season)
        elif season == current and (due := self._seasons.next_rotation()) is not None:
            world.out.tell(player, "season.ending", season=season, time=duration(due - world.now))
        self._pages.leaderboard(player, None, 1, season)
