"""Holds the current tournament. A change takes effect at once, and is then written to the store."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.features.tournament.bracket import Bracket
from daemon.core.features.tournament.requests import (
    ERASED,
    Bout,
    SaveBouts,
    SaveTeam,
    SaveTournament,
    StoredTournament,
    TournamentRecord,
)
from daemon.core.model.phrases import Phrase, listing, painted
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.model.signals import PlayerChanged
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.store_client import Action, Writes, nothing

_MAX_NAMED = 3


class Tournament:
    def __init__(self, env: Env, players: Players, stored: StoredTournament) -> None:
        self._env, self._players = env, players
        self.record, self.teams = stored.record, dict(stored.teams)
        self.team_of = {it.player: team for team, members in self.teams.items() for it in members}
        self.bracket = Bracket(self.record.seeds, stored.bouts)
        self._last_team = max(self.teams, default=0)
        self._unstored: set[int] = set()

    @property
    def is_running(self) -> bool:
        return self.record.state == "running"

    @property
    def kit(self) -> Kit | None:
        """The kit's rules as they are now, or None if the owner has removed or disabled it."""
        settings = self._env.settings
        kit = settings.kits.get(self.record.kit) or settings.friendly_kit(self.record.loadout)
        return kit if kit and kit.enabled else None

    @property
    def title(self) -> Phrase | str:
        return painted(kit.loadout_name) if (kit := self.kit) else self.record.title

    @property
    def entered(self) -> list[int]:
        """The teams that count. One that is disqualified in sign-up stays, so it cannot rejoin."""
        return list(self.record.seeds) or [it for it in self.teams if not self.has_left(it)]

    def has_left(self, team: int) -> bool:
        return team in self.record.withdrawn or team in self.record.disqualified

    def is_playing_on(self, team: int | None) -> bool:
        """Whether the tournament has begun, and the team is still in it."""
        if team is None or not self.is_running:
            return False
        return not self.has_left(team) and self.bracket.is_alive(team)

    def present(self, team: int | None) -> list[Player]:
        members = self.teams.get(team, ()) if team is not None else ()
        return self._players.online(each.player for each in members)

    def label(self, team: int) -> Phrase:
        names = ((self._players.get(each.player) or each).name for each in self.teams[team])
        return listing(names, _MAX_NAMED)

    def tell(self, team: int | None, key: str, /, **values: object) -> None:
        for player in self.present(team):
            self._env.out.tell(player, f"tournament.{key}", **values)

    def refresh_players(self, teams: Iterable[int | None]) -> None:
        """Says that these teams' players have changed, so their queues and bars follow."""
        for team in teams:
            for player in self.present(team):
                self._players.touch(player)
                self._env.events.emit(PlayerChanged(player))

    # Changes.

    def update(self, **changes: object) -> None:
        self.record = replace(self.record, **changes)
        if "seeds" in changes:
            self.bracket = Bracket(self.record.seeds)

    def save(self, then: Action = nothing, failed: Action = nothing, also: Writes = ()) -> None:
        """Takes along any team that is not stored yet, so that no seed lacks its players."""
        also += tuple(map(self._team_as_it_is, sorted(self._unstored)))
        self._env.store.write_behind(lambda: SaveTournament(self.record), then, failed, also)

    def add_team(self, members: Sequence[Player]) -> int:
        self._last_team = team = self._last_team + 1
        self.teams[team] = tuple(Identity(each.id, each.name) for each in members)
        self.team_of |= {each.id: team for each in members}
        self._save_team(team)
        return team

    def remove_team(self, team: int) -> None:
        self.refresh_players([team])
        for each in self.teams.pop(team):
            self.team_of.pop(each.player, None)
        self._save_team(team)

    def forget(self, player: str) -> None:
        """Drops an erased player from their team, which keeps its place in the bracket."""
        if (team := self.team_of.pop(player, None)) is not None:
            members = self.teams[team]
            self.teams[team] = tuple(ERASED if each.player == player else each for each in members)

    def put_bouts(self, *bouts: Bout) -> None:
        """Changes these bouts, and stores them together."""
        for bout in bouts:
            self.bracket.put(bout)

        def current() -> SaveBouts:
            return SaveBouts(self.record.id, tuple(self.bracket.bout(it.position) for it in bouts))

        self._env.store.write_behind(current)

    def _save_team(self, team: int) -> None:
        self._unstored.add(team)
        stored = partial(self._unstored.discard, team)
        self._env.store.write_behind(partial(self._team_as_it_is, team), stored)

    def _team_as_it_is(self, team: int) -> SaveTeam:
        members = self.teams.get(team, ())
        return SaveTeam(self.record.id, team, tuple(it.player for it in members if it.player))


class Tournaments:
    """Holds the one tournament that a realm can have at a time."""

    def __init__(self, env: Env, players: Players) -> None:
        self._env, self._players = env, players
        self.current: Tournament | None = None
        self.is_loaded = False
        """Whether the store has said if one was under way when the daemon started."""

    def load(self, stored: StoredTournament | None) -> None:
        self.is_loaded = True
        if stored and stored.record.ended_at is None:
            self.current = Tournament(self._env, self._players, stored)

    def open(self, record: TournamentRecord) -> Tournament:
        self.current = Tournament(self._env, self._players, StoredTournament(record, {}, ()))
        return self.current

    def close(self) -> None:
        self.current = None
