"""Ends a tournament: with a champion and the prizes, or cancelled for a reason."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from daemon.core.features.rewards.requests import Grant, GrantRewards
from daemon.core.features.tournament.bracket import EMPTY, FINAL
from daemon.core.features.tournament.events import TournamentEnded
from daemon.core.features.tournament.requests import SaveTournament
from daemon.core.features.tournament.state import Tournament, Tournaments
from daemon.core.lobby.screens import Screens
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.model.phrases import phrase
from daemon.core.state.env import Env
from daemon.core.state.store_client import Action, Writes, nothing


def _grants(tournament: Tournament) -> Iterator[Grant]:
    """A prize needs a match that was played out, unless it is the champion's."""
    record, bracket = tournament.record, tournament.bracket
    for team in record.seeds:
        place = bracket.place(team)
        if team in record.disqualified or not (place == 1 or bracket.has_played(team)):
            continue
        for number, prize in enumerate(record.prizes):
            for member in tournament.teams[team]:
                if member.player and prize.places[0] <= place <= prize.places[1]:
                    yield Grant(
                        source="tournament",
                        occasion=record.occasion,
                        prize=str(number),
                        player=member.player,
                        board=record.loadout,
                        title=record.title,
                        place=place,
                        coins=prize.coins,
                        message=prize.message,
                        commands=prize.commands,
                        needs_login=prize.needs_login,
                    )


@dataclass(frozen=True, slots=True)
class Ending:
    env: Env
    screens: Screens
    lifecycle: Lifecycle
    tournaments: Tournaments

    def finish(self, tournament: Tournament) -> None:
        """Takes a tournament whose final is decided. Its prizes are committed with its end."""
        champion = tournament.bracket.holder(FINAL)
        if champion is None or champion == EMPTY or tournament.has_left(champion):
            self.cancel(tournament, "nobody-left")
            return
        tournament.update(state="finished", ended_at=self.env.clock.now)
        self._commit(tournament, champion, nothing, nothing, ())

    def cancel(
        self,
        tournament: Tournament,
        reason: str,
        then: Action = nothing,
        failed: Action = nothing,
        also: Writes = (),
    ) -> None:
        tournament.update(state="cancelled", ended_at=self.env.clock.now, reason=reason)
        for position in tournament.bracket.due():
            self.stop_match(tournament.bracket.bout(position).match)
        self._commit(tournament, None, then, failed, also)

    def stop_match(self, match_id: str | None) -> None:
        """Calls off or voids a match that no longer decides anything."""
        life = self.lifecycle
        if claim := life.claims.by_match.get(match_id or ""):
            life.cancelling.cancel(claim, "admin")
        elif match := life.matches.live(match_id or ""):
            life.suspending.stop(match)
            life.settling.close(replace(match.record, state="voided", ended_at=self.env.clock.now))

    def _commit(
        self,
        tournament: Tournament,
        champion: int | None,
        then: Action,
        failed: Action,
        also: Writes,
    ) -> None:
        """Frees the entrants at once. Another tournament can open only after the commit."""
        env, record = self.env, tournament.record
        grants = () if champion is None else tuple(_grants(tournament))
        tournament.refresh_players(tournament.teams)

        def committed(_: None) -> None:
            self.tournaments.close()
            winners = () if champion is None else tournament.teams[champion]
            if champion is None:
                why = phrase(f"tournament.reason.{record.reason}")
                text = phrase("tournament.cancelled", kit=tournament.title, reason=why)
            else:
                names = tournament.label(champion)
                text = phrase("tournament.won", kit=tournament.title, players=names)
            self.screens.broadcast(text)
            env.events.emit(TournamentEnded(env.clock.now, record, winners))
            then()

        def not_stored() -> None:
            env.store.later(lambda: self._commit(tournament, champion, nothing, nothing, also))()
            failed()

        prizes = (GrantRewards(grants, env.clock.now),) if grants else ()
        env.store.ask(SaveTournament(record), committed, failed=not_stored, also=(*also, *prizes))
