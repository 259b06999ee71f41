"""What staff can do to the season and the locks, in the game and through the admin's desk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from daemon.core.features.season import actions
from daemon.core.features.season.requests import ReadSeasons
from daemon.core.features.season.rotating import Rotating
from daemon.core.features.standings.commands import StandingsCommands
from daemon.core.features.standings.pages import PAGE_SIZE
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.commands import Verb, bare, number
from daemon.core.lobby.lookups import Lookups
from daemon.core.model.phrases import Phrase, duration, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Season
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons

_SEASON = "kitqueue.admin.season"


@dataclass(frozen=True, slots=True)
class SeasonCommands:
    env: Env
    seasons: Seasons
    lookups: Lookups
    standings: StandingsCommands
    rotating: Rotating

    def verb(self) -> Verb:
        staff = partial(Verb, for_staff=True)
        words = [staff("list", _SEASON, bare(self._list)), staff("show", _SEASON, self._show)]
        return staff("season", _SEASON, self._show, verbs=words)

    def rotate(self, caller: Caller, command: actions.RotateSeason) -> None:
        season = self.seasons.number
        if command.keep is not None and not 0 <= command.keep <= 1:
            caller.fail("invalid", "bad-keep")
        elif caller.typist and command.season is None:
            # Nothing in the game asks for a confirmation, so the season to end has to be named.
            caller.fail("invalid", "confirm-rotation", season=season)
        elif command.season not in (None, season):
            caller.fail("conflict", "other-season", season=season)
        elif self.seasons.shared.rotation:
            caller.fail("conflict", "already-rotating", season=season)
        else:
            keep = self.env.settings.config.season.keep if command.keep is None else command.keep
            audit = caller.audit("rotate", season=season, keep=f"{keep:g}")
            done = partial(caller.done, audit, "rotating", season=season)
            self.rotating.begin(keep, audit, done, caller.not_stored)

    def _show(self, player: Player, rest: str) -> None:
        current, tell = self.seasons.number, self.env.out.tell
        season = number(rest) or current
        if season == current and self.seasons.shared.rotation:
            tell(player, "admin.already-rotating", season=season)
        elif season == current and (left := self.seasons.seconds_left()) is not None:
            tell(player, "season.ending", season=season, time=duration(left))
        self.standings.show_board(player, None, 1, season)

    def _list(self, player: Player) -> None:
        self.lookups.show(player, ReadSeasons(), self._rows)

    def _rows(self, seasons: Sequence[Season]) -> Iterator[Phrase]:
        zone = self.env.settings.config.season.time_zone
        for season in seasons[:PAGE_SIZE]:
            key = "season.row-current" if season.ended_at is None else "season.row"
            times = season.started_at, season.ended_at or 0
            start, end = (datetime.fromtimestamp(at, zone).date().isoformat() for at in times)
            yield phrase(key, season=season.number, start=start, end=end)
