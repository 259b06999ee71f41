"""Opens a tournament, takes its entries, and seeds the teams when sign-up closes."""

from collections.abc import Sequence
from statistics import fmean

from daemon.config import Kit, owner_plain
from daemon.config.models import TournamentReward
from daemon.core.features.party.state import Parties
from daemon.core.features.tournament.ending import Ending
from daemon.core.features.tournament.events import TournamentOpened
from daemon.core.features.tournament.playing import Playing
from daemon.core.features.tournament.requests import TournamentPrize, TournamentRecord
from daemon.core.features.tournament.state import Tournament, Tournaments
from daemon.core.lobby.gates import Refusal
from daemon.core.lobby.screens import Screens
from daemon.core.model.phrases import Phrase, duration, painted, phrase
from daemon.core.model.player import Player
from daemon.core.model.signals import PlayerErased, ProfileChanged
from daemon.core.rating.estimates import belief_in
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.store_client import Action, Writes, nothing

MAX_TEAMS = 1024
_RESYNC_SECONDS = 10
"""After a restart, sign-up stays open this long, so that the entrants are back to be seeded."""


class Entering:
    def __init__(
        self,
        env: Env,
        screens: Screens,
        parties: Parties,
        tournaments: Tournaments,
        playing: Playing,
        ending: Ending,
    ) -> None:
        self._env, self._screens, self._parties = env, screens, parties
        self._tournaments, self._playing, self._ending = tournaments, playing, ending
        self._timer = Timer()

    def open(
        self,
        kit: Kit,
        seconds: float,
        rewards: Sequence[TournamentReward],
        occasion: str | None = None,
    ) -> Tournament:
        """Opens sign-up and announces it. The caller stores the tournament."""
        env, key = self._env, self._env.clock.new_id()
        record = TournamentRecord(
            id=key,
            occasion=occasion or key,
            kit=kit.id,
            loadout=kit.loadout,
            title=owner_plain(kit.loadout_name),
            team_size=kit.team_size,
            opened_at=env.clock.now,
            starts_at=env.clock.now + seconds,
            prizes=tuple(
                TournamentPrize(it.places, it.coins, it.message, it.commands, it.wait_for_login)
                for it in rewards
            ),
        )
        tournament = self._tournaments.open(record)
        text = phrase("tournament.opened", kit=tournament.title, time=duration(seconds))
        self._screens.broadcast(text, command="/tournament join")
        env.events.emit(TournamentOpened(env.clock.now, record))
        self._close_at(tournament, record.starts_at)
        return tournament

    def restore(self, tournament: Tournament) -> None:
        """Carries on with a tournament that was under way before a restart."""
        if tournament.is_running:
            self._playing.begin(tournament)
            self._playing.excuse(tournament.team_of)
        else:
            soonest = self._env.clock.now + _RESYNC_SECONDS
            self._close_at(tournament, max(tournament.record.starts_at, soonest))

    def start(
        self,
        tournament: Tournament,
        then: Action = nothing,
        failed: Action = nothing,
        also: Writes = (),
    ) -> None:
        """Seeds the teams by their mean skill. One with nobody online is seeded last."""
        self._timer.cancel()
        kit, kits, now = tournament.kit, self._env.settings.kits, self._env.clock.now
        if kit is None or len(tournament.entered) < 2:
            self._ending.cancel(tournament, "too-few" if kit else "kit-closed", then, failed, also)
            return

        def weakness(team: int) -> float:
            skills = [belief_in(kit, it.profile, kits, now).mean for it in tournament.present(team)]
            return -fmean(skills) if skills else float("inf")

        seeds = tuple(sorted(tournament.entered, key=weakness))
        tournament.update(state="running", seeds=seeds, starts_at=now)
        tournament.save(then, failed, also)
        for team in seeds:
            tournament.tell(team, "began", kit=tournament.title, count=len(seeds))
        self._playing.begin(tournament)

    def join(self, player: Player) -> None:
        tournament = self._tournaments.current
        if tournament is None:
            self._env.out.tell(player, "tournament.none")
            return
        members = self._parties.present(player) if tournament.record.team_size > 1 else [player]
        if problem := self._refusal_to_enter(tournament, player, members):
            self._env.out.chat(player, problem)
            return
        team = tournament.add_team(members)
        left = duration(tournament.record.starts_at - self._env.clock.now)
        tournament.tell(team, "joined", kit=tournament.title, time=left)
        tournament.refresh_players([team])

    def leave(self, player: Player) -> None:
        """Takes the player's whole team out."""
        tournament, tell = self._tournaments.current, self._env.out.tell
        if tournament is None or (team := self.entry_of(tournament, player.id)) is None:
            tell(player, "tournament.not-in")
            return
        for member in tournament.present(team):
            key = "tournament.you-left" if member is player else "tournament.left"
            tell(member, key, player=player.name)
        self._take_out(tournament, team, "withdrawn")

    def disqualify(self, tournament: Tournament, team: int) -> None:
        tournament.tell(team, "disqualified")
        self._take_out(tournament, team, "disqualified")

    def entry_of(self, tournament: Tournament, player: str) -> int | None:
        """The player's team, if it has signed up and is not out yet."""
        team = tournament.team_of.get(player)
        if tournament.record.state == "sign-up":
            return None if team is None or tournament.has_left(team) else team
        return team if tournament.is_playing_on(team) else None

    def refusal_to_play(self, player: Player, _: Kit | None = None) -> Refusal | None:
        """Keeps those who are still in a running tournament free for it."""
        tournament = self._tournaments.current
        if tournament and tournament.is_playing_on(tournament.team_of.get(player.id)):
            return Refusal("in-tournament")
        return None

    def profile_changed(self, event: ProfileChanged) -> None:
        tournament, player = self._tournaments.current, event.player
        if tournament and player.profile and player.profile.banned:
            if (team := self.entry_of(tournament, player.id)) is not None:
                self.disqualify(tournament, team)
        else:
            self._playing.review_bout_of(player)

    def player_erased(self, event: PlayerErased) -> None:
        if tournament := self._tournaments.current:
            team = self.entry_of(tournament, event.player)
            tournament.forget(event.player)
            if team is not None:
                self._take_out(tournament, team, "withdrawn")

    def _take_out(self, tournament: Tournament, team: int, how: str) -> None:
        if not tournament.is_running and how == "withdrawn":
            tournament.remove_team(team)
            return
        tournament.update(**{how: (*getattr(tournament.record, how), team)})
        tournament.save()
        tournament.refresh_players([team])
        if tournament.is_running:
            self._playing.review_bout(tournament.bracket.reached(team))

    def _refusal_to_enter(
        self, tournament: Tournament, leader: Player, members: list[Player]
    ) -> Phrase | None:
        kit, size, settings = tournament.kit, tournament.record.team_size, self._env.settings
        if tournament.record.state != "sign-up" or kit is None:
            return phrase("tournament.too-late")
        if entered := [each for each in members if each.id in tournament.team_of]:
            is_barred = tournament.has_left(tournament.team_of[entered[0].id])
            key = "banned" if is_barred else "already-in"
            return phrase(f"tournament.{key}", player=entered[0].name)
        if size > 1 and (len(members) != size or self._parties.leader_of(leader.id) != leader.id):
            return phrase("tournament.needs-party", count=size)
        for member in members:
            if member.profile is None:
                return phrase("refused.loading")
            if member.profile.banned:
                return phrase("tournament.banned", player=member.name)
            nodes = filter(None, (kit.permission, kit.type_permission))
            if not all(settings.allows(member, node) for node in nodes):
                return phrase("duel.not-free", player=member.name, kit=painted(kit.loadout_name))
        return phrase("tournament.full") if len(tournament.teams) >= MAX_TEAMS else None

    def _close_at(self, tournament: Tournament, when: float) -> None:
        def close() -> None:
            if tournament.record.state == "sign-up":
                self.start(tournament)

        self._timer.cancel()
        self._timer = self._env.clock.at(when, close)
