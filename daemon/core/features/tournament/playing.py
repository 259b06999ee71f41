"""Plays a running tournament's bouts, each as soon as its two teams are known, rested and free.

A bout is looked at again whenever one of its players changes, and at its next deadline. Every way
in which it can stall has such a deadline, so a tournament always ends.
"""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from daemon.core.features.tournament.bracket import FINAL, ancestors
from daemon.core.features.tournament.ending import Ending
from daemon.core.features.tournament.requests import NEITHER, Bout, DecideBout, SaveBouts
from daemon.core.features.tournament.state import Tournament, Tournaments
from daemon.core.features.tournament.views import round_name
from daemon.core.features.tournament.waiting import BoutWait
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.match.request import MatchRequest, friendly_terms
from daemon.core.model.events import ClaimCancelled, MatchClosed
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord
from daemon.core.model.signals import PlayerGone
from daemon.core.state.env import Env
from daemon.core.state.servers import Servers
from daemon.core.state.store_client import Writes

MAX_TRIES = 5
"""After this many matches without a winner, the better seed goes on."""
_LOOK_AGAIN_SECONDS = 2
_OUTAGE_SECONDS = 300
"""How long an entrant is waited for whose server has lost its link or is restarting."""
_NO_ARENA_SECONDS = 600
"""A tournament is cancelled when no server has hosted any of its matches for this long."""


def _winner_of(match: MatchRecord) -> int | None:
    if match.state == "finished" and match.placings[0] != match.placings[1]:
        return int(match.placings[1] < match.placings[0])
    if match.state == "resolved" and match.chance is not None and match.chance != 0.5:
        return int(match.chance < 0.5)
    return None


class Playing:
    def __init__(
        self,
        env: Env,
        servers: Servers,
        lifecycle: Lifecycle,
        tournaments: Tournaments,
        ending: Ending,
    ) -> None:
        self._env, self._servers, self._lifecycle = env, servers, lifecycle
        self._tournaments, self._ending = tournaments, ending
        self._waits: dict[int, BoutWait] = {}
        self._positions: dict[str, int] = {}
        """The bout that each open match is for."""
        self._hosted_at = 0.0
        self._excused_until: dict[str, float] = {}
        """The entrants whom a server's failure took away, and how long they are waited for."""

    def begin(self, tournament: Tournament) -> None:
        """Takes up a tournament that has just begun, or that was running before a restart."""
        self.stop()
        self._hosted_at = self._env.clock.now
        tournament.refresh_players(tournament.teams)
        if tournament.bracket.holder(FINAL) is not None:
            self._ending.finish(tournament)
        for position in tournament.bracket.due():
            bout = tournament.bracket.bout(position)
            if bout.match in self._lifecycle.matches.open:
                self._set_time_limit(position, bout.match)
            else:
                tournament.bracket.put(replace(bout, match=None))
                self.review_bout(position)

    def stop(self, _: object = None) -> None:
        for wait in self._waits.values():
            wait.cancel()
        self._waits, self._positions, self._excused_until = {}, {}, {}

    def excuse(self, players: Iterable[str]) -> None:
        """Stops the no-show clock of entrants who are offline through no fault of their own."""
        self._excused_until |= dict.fromkeys(players, self._env.clock.now + _OUTAGE_SECONDS)

    def player_gone(self, event: PlayerGone) -> None:
        tournament, player = self._tournaments.current, event.player
        if event.logged_out:
            self._excused_until.pop(player.id, None)
        elif tournament and player.id in tournament.team_of:
            self.excuse([player.id])
        self.review_bout_of(player)

    def review_bout_of(self, player: Player) -> None:
        tournament = self._tournaments.current
        if tournament and tournament.is_playing_on(team := tournament.team_of.get(player.id)):
            self.review_bout(tournament.bracket.reached(team or 0))

    def review_bout(self, position: int) -> None:
        """Does what a bout needs now: a walkover, a forfeit, a match, or a further wait."""
        tournament, now = self._tournaments.current, self._env.clock.now
        if not (tournament and tournament.is_running):
            return
        teams, bout = tournament.bracket.pairing(position), tournament.bracket.bout(position)
        if teams is None or bout.winner is not None:
            return
        if any(gone := [tournament.has_left(team) for team in teams]):
            self._walk_over(tournament, position, gone)
        elif bout.match is None:
            wait = self._wait(position)
            if now < wait.rested_at:
                self._review_at(position, wait.rested_at)
            else:
                self._start_or_await(tournament, position, teams, wait)

    def decide(self, tournament: Tournament, position: int, winner: int) -> None:
        """Decides a bout without a match. Any later bout that this changes is played again."""
        bracket = tournament.bracket
        later = [it for it in ancestors(position) if bracket.bout(it) != Bout(it)]
        for each in position, *ancestors(position):
            self._drop_match(bracket.bout(each))
            self._drop_wait(each)
        for each in later:
            for team in bracket.sides(each):
                tournament.tell(team, "corrected")
        unsettled = [team for each in later for team in bracket.sides(each)]
        was_played = bracket.bout(position).winner is not None
        match = bracket.bout(position).match if was_played else None
        tournament.put_bouts(Bout(position, match, winner), *map(Bout, later))
        tournament.refresh_players(unsettled)
        self._advance_winner(tournament, position)

    # What becomes of its matches.

    def writes_for(self, before: MatchRecord | None, after: MatchRecord) -> Writes:
        """Ties a match to its bout at the start, and decides the bout with the result.

        The result's write finds its bout by the match's id, so it works just after a restart too.
        """
        if before is None or after.origin != "tournament":
            return ()
        tournament, position = self._tournaments.current, self._positions.get(after.id)
        if before.state == "claimed" and tournament and position:
            return (SaveBouts(tournament.record.id, (tournament.bracket.bout(position),)),)
        winner = _winner_of(after)
        return () if winner is None else (DecideBout(after.id, winner),)

    def match_closed(self, event: MatchClosed) -> None:
        tournament, position = self._pop_bout_of(event.match)
        if not (tournament and position):
            return
        self._hosted_at = self._env.clock.now
        self._drop_wait(position)
        bout, teams = tournament.bracket.bout(position), tournament.bracket.pairing(position) or ()
        if (winner := _winner_of(event.match)) is not None:
            tournament.put_bouts(replace(bout, winner=winner))
            self._advance_winner(tournament, position)
        elif bout.tries + 1 >= MAX_TRIES:
            for team in teams:
                tournament.tell(team, "by-seed", count=MAX_TRIES)
            better = min(teams, key=tournament.record.seeds.index)
            self.decide(tournament, position, teams.index(better))
        else:
            for team in teams:
                tournament.tell(team, "again")
            tournament.put_bouts(Bout(position, tries=bout.tries + 1))
            self.review_bout(position)

    def claim_cancelled(self, event: ClaimCancelled) -> None:
        tournament, position = self._pop_bout_of(event.match)
        if not (tournament and position):
            return
        tournament.bracket.put(replace(tournament.bracket.bout(position), match=None))
        wait = self._wait(position)
        wait.rest(max(self._env.settings.config.tournament.break_seconds, _LOOK_AGAIN_SECONDS))
        dodgers = event.leavers if event.dodged else ()
        sides = {it.side for it in event.match.participants if it.player in dodgers}
        if any(gone := wait.note_leavers(sides)):
            self._forfeit(tournament, position, gone)
        else:
            self.review_bout(position)

    # A bout's steps.

    def _start_or_await(
        self, tournament: Tournament, position: int, teams: tuple[int, int], wait: BoutWait
    ) -> None:
        """Starts the match if both teams are free, or else counts the time against who is not."""
        now, limit = self._env.clock.now, self._env.settings.config.tournament.no_show_seconds
        sides = [tournament.present(team) for team in teams]
        is_ready = [
            len(side) == len(tournament.teams[team]) and all(each.is_ready for each in side)
            for team, side in zip(teams, sides, strict=True)
        ]
        is_excused = [self._is_excused(tournament, team) for team in teams]
        missed = wait.note_missing([not (is_ready[it] or is_excused[it]) for it in (0, 1)])
        for side in wait.take_unwarned():
            tournament.tell(teams[side], "called", time=duration(limit))
        left = [limit - seconds for seconds in missed if seconds is not None]
        if left and min(left) <= 0:
            self._forfeit(tournament, position, [(seconds or 0) >= limit for seconds in missed])
        elif left:
            self._review_at(position, now + min(left))
        elif not any(is_excused):
            self._start(tournament, position, sides)
        else:
            self._hosted_at = now
            self._review_at(position, now + _LOOK_AGAIN_SECONDS)

    def _is_excused(self, tournament: Tournament, team: int) -> bool:
        """While the store is down nobody can log in or finish a match, so everyone is excused."""
        now, online = self._env.clock.now, {each.id for each in tournament.present(team)}
        offline = (it.player for it in tournament.teams[team] if it.player not in online)
        is_cut_off = any(now < self._excused_until.get(each, 0) for each in offline)
        return is_cut_off or not self._env.store.is_up

    def _start(self, tournament: Tournament, position: int, sides: list[list[Player]]) -> None:
        kit, now, matches = tournament.kit, self._env.clock.now, self._lifecycle.matches
        server = kit and self._servers.cheapest(kit.loadout, [*sides[0], *sides[1]])
        is_stalled = now > self._hosted_at + _NO_ARENA_SECONDS
        if kit is None:
            self._ending.cancel(tournament, "kit-closed")
        elif is_stalled and not any(match in matches.open for match in self._positions):
            self._ending.cancel(tournament, "no-arena")
        elif not server:
            self._review_at(position, now + _LOOK_AGAIN_SECONDS)
        else:
            rules = self._env.settings.config.tournament
            terms = friendly_terms(kit, rules.final_rounds_to_win if position == FINAL else None)
            terms = replace(terms, on_quit="forfeit", resumable=False)
            request = MatchRequest("tournament", kit, sides, terms, server)
            match = self._lifecycle.forming.request(request)
            tournament.bracket.put(replace(tournament.bracket.bout(position), match=match.id))
            self._set_time_limit(position, match.id)

    def _set_time_limit(self, position: int, match: str) -> None:
        def resolve_on_timeout() -> None:
            if running := self._lifecycle.matches.live(match):
                self._lifecycle.suspending.resolve(running)

        clock, minutes = self._env.clock, self._env.settings.config.tournament.match_minutes
        self._positions[match] = position
        self._wait(position).wake_at(clock.now + 60 * minutes, resolve_on_timeout)

    def _forfeit(self, tournament: Tournament, position: int, gone: list[bool]) -> None:
        for team, is_gone in zip(tournament.bracket.sides(position), gone, strict=True):
            if is_gone:
                tournament.tell(team, "forfeited")
        self._walk_over(tournament, position, gone)

    def _walk_over(self, tournament: Tournament, position: int, gone: list[bool]) -> None:
        self.decide(tournament, position, NEITHER if all(gone) else gone.index(False))

    def _advance_winner(self, tournament: Tournament, position: int) -> None:
        """Tells a decided bout's teams, and looks at the next bout that is still open."""
        bracket, self._hosted_at = tournament.bracket, self._env.clock.now
        onward = next((it for it in ancestors(position) if bracket.holder(it) is None), None)
        for team in bracket.pairing(position) or ():
            if team != bracket.holder(position) and not tournament.has_left(team):
                tournament.tell(team, "knocked-out", place=bracket.place(team))
            elif onward and tournament.is_playing_on(team):
                tournament.tell(team, "advanced", round=round_name(onward))
        if onward is None:
            self._ending.finish(tournament)
            return
        # The bar of whoever awaits the winner of the next bout names both its teams.
        for each in filter(None, (position, onward, onward // 2)):
            tournament.refresh_players(bracket.sides(each))
        self.review_bout(onward)

    def _pop_bout_of(self, match: MatchRecord) -> tuple[Tournament | None, int | None]:
        tournament, position = self._tournaments.current, self._positions.pop(match.id, None)
        return (tournament if tournament and tournament.is_running else None), position

    def _drop_match(self, bout: Bout) -> None:
        if self._positions.pop(bout.match or "", None):
            self._ending.stop_match(bout.match)

    def _drop_wait(self, position: int) -> None:
        if wait := self._waits.pop(position, None):
            wait.cancel()

    def _wait(self, position: int) -> BoutWait:
        if position not in self._waits:
            self._waits[position] = BoutWait(self._env.clock)
            self._waits[position].rest(self._env.settings.config.tournament.break_seconds)
        return self._waits[position]

    def _review_at(self, position: int, when: float) -> None:
        self._wait(position).wake_at(when, partial(self.review_bout, position))
