"""What staff can do to a tournament: host, start or cancel it, and overrule its bracket."""

from dataclasses import dataclass

from daemon.core.features.tournament.actions import (
    AdvanceEntrant,
    CancelTournament,
    Disqualify,
    HostTournament,
    StartTournament,
)
from daemon.core.features.tournament.ending import Ending
from daemon.core.features.tournament.entering import Entering
from daemon.core.features.tournament.playing import Playing
from daemon.core.features.tournament.state import Tournament, Tournaments
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.gates import Gates
from daemon.core.model.phrases import painted, phrase
from daemon.core.model.records import Identity
from daemon.core.state.env import Env


@dataclass(frozen=True, slots=True)
class Hosting:
    env: Env
    gates: Gates
    tournaments: Tournaments
    entering: Entering
    playing: Playing
    ending: Ending

    def host(self, caller: Caller, command: HostTournament) -> None:
        """A kit alone stands for its first type, as it does after /queue."""
        settings, rules = self.env.settings, self.env.settings.config.tournament
        kit = settings.first_queue(command.kit)
        if kit is None:
            caller.reply("unknown", settings.unknown_kit(command.kit))
        elif not kit.enabled:
            caller.reply("conflict", phrase("refused.kit-disabled", kit=painted(kit.name)))
        elif refusal := self.gates.refusal_if_unhosted(kit):
            caller.reply("conflict", refusal.text)
        elif self.tournaments.current or not self.tournaments.is_loaded:
            caller.fail("conflict", "tournament-under-way")
        else:
            seconds = command.sign_up_seconds or rules.sign_up_seconds
            tournament = self.entering.open(kit, seconds, rules.rewards)
            audit = caller.audit("host-tournament", tournament=tournament.record.id, kit=kit.id)
            answers = caller.answers(audit, "tournament-hosted", kit=tournament.title)
            tournament.save(*answers, also=(audit,))

    def start(self, caller: Caller, _: StartTournament) -> None:
        if (tournament := self._current(caller)) is None:
            return
        if tournament.is_running:
            caller.fail("conflict", "tournament-under-way")
        elif len(tournament.entered) < 2:
            caller.fail("conflict", "tournament-too-few")
        else:
            audit = caller.audit("start-tournament", tournament=tournament.record.id)
            self.entering.start(tournament, *caller.answers(audit, "tournament-started"), (audit,))

    def cancel(self, caller: Caller, _: CancelTournament) -> None:
        if tournament := self._current(caller):
            audit = caller.audit("cancel-tournament", tournament=tournament.record.id)
            answers = caller.answers(audit, "tournament-cancelled")
            self.ending.cancel(tournament, "staff", *answers, also=(audit,))

    def disqualify(self, caller: Caller, _: Disqualify, who: Identity) -> None:
        """Works on a team that is already out too, which then wins no prize."""
        if (tournament := self._current(caller)) is None:
            return
        team = tournament.team_of.get(who.player)
        if team is None or team in tournament.record.disqualified:
            caller.fail("unknown", "not-an-entrant", player=who.name)
        else:
            self.entering.disqualify(tournament, team)
            self._audit(caller, tournament, "disqualify", "disqualified", who)

    def advance(self, caller: Caller, _: AdvanceEntrant, who: Identity) -> None:
        """Gives a team the bout that it is playing, or the one that it lost."""
        if (tournament := self._current(caller)) is None:
            return
        team = tournament.team_of.get(who.player)
        if team is None or not tournament.is_running or tournament.has_left(team):
            caller.fail("unknown", "not-an-entrant", player=who.name)
            return
        position = tournament.bracket.reached(team)
        bout, teams = tournament.bracket.bout(position), tournament.bracket.pairing(position)
        # A bout that has not begun is refused, or a repeated command would give the next one away.
        if teams and (bout.match or bout.winner is not None):
            self.playing.decide(tournament, position, teams.index(team))
            self._audit(caller, tournament, "advance", "advanced", who)
        else:
            caller.fail("conflict", "nothing-to-advance", player=who.name)

    def _current(self, caller: Caller) -> Tournament | None:
        tournament = self.tournaments.current
        if tournament and tournament.record.ended_at is None:
            return tournament
        caller.fail("conflict", "no-tournament")
        return None

    def _audit(
        self, caller: Caller, tournament: Tournament, action: str, key: str, who: Identity
    ) -> None:
        audit = caller.audit(action, who.player, tournament=tournament.record.id)
        self.env.store.write_behind(lambda: audit, *caller.answers(audit, key, player=who.name))
