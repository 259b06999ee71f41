"""Closes a match. Every ending takes this one path: commit, then announce.

The ratings, the coins, what features store about the result and the messages for absent players
are one request. If it fails, the players go free and it is tried again, so a known result never
gives way to chance.
"""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.match.matches import Matches, OpenMatch
from daemon.core.match.results import ResultView
from daemon.core.match.signals import PlayersFreed, TimeToGoHome
from daemon.core.model.events import MatchClosed
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Participant
from daemon.core.model.storage import SaveNotice, Settle, Settlement
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.stakes import payouts_for
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles
from daemon.core.state.store_client import Action, Writes, nothing

_OUTAGE_CHECK_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Settling:
    env: Env
    players: Players
    profiles: Profiles
    loader: ProfileLoader
    matches: Matches
    results: ResultView

    def refund(self, record: MatchRecord, then: Action = nothing) -> None:
        """Closes a match that nobody fought. `then` runs whether or not the first try works."""
        self.close(replace(record, state="cancelled", ended_at=self.env.clock.now), then, then)

    def close(
        self,
        record: MatchRecord,
        then: Action = nothing,
        failed: Action = nothing,
        also: Writes = (),
    ) -> None:
        """Takes a finished, resolved, voided or cancelled record.

        `then` and `failed` tell how the first try went. Only a change to a closed match is not
        tried again.
        """
        match = self.matches.open.get(record.id)
        also += self.matches.writes_for(match.record if match else None, record)
        self._commit(record, then, failed, also)

    def release_players(self, match: OpenMatch, freed: list[Player], fought: bool = True) -> None:
        """Announces that a match has freed these players, and sends them home."""
        if freed:
            events, server = self.env.events, match.record.server
            homes = {it: match.homes.get(it.id) for it in freed if it.server == server}
            events.emit(TimeToGoHome(homes))
            events.emit(PlayersFreed(match.record, freed, fought))

    def _commit(self, record: MatchRecord, then: Action, failed: Action, also: Writes) -> None:
        env, match = self.env, self.matches.open.get(record.id)
        self.matches.begin_closing(record.id)
        op = Settle(record, entries_for(record), payouts_for(record))
        fought = record.state != "cancelled"
        is_correction = match is None and fought
        told = record.participants if fought else ()
        absent = [each for each in told if not self._reachable(each)]

        def committed(settlement: Settlement) -> None:
            self.matches.end_closing(record.id)
            self.profiles.apply_settlement(record, settlement, not is_correction)
            for each in told:
                if each in absent:
                    self.loader.fetch_notices(each.player)
                else:
                    self._tell(each, op, settlement, is_correction)
            if fought:
                closed = MatchClosed(env.clock.now, record, settlement.changes, is_correction)
                env.events.emit(closed)
            if match:
                self.release_players(match, self.matches.remove(match), fought)
            then()

        def not_stored() -> None:
            if is_correction:
                self.matches.end_closing(record.id)
            else:
                again = partial(self._commit, record, nothing, nothing, also)
                self.matches.close_later(record.id, again)
            if match:
                self._free_early(match, fought)
            failed()

        notices = [notice for each in absent for notice in self._notices(op, each, is_correction)]
        env.store.ask(op, committed, failed=not_stored, also=(*also, *notices))
        if match and fought:
            self._watch_for_outage(match)

    def _watch_for_outage(self, match: OpenMatch) -> None:
        """Frees the players if the store is down, since its answer may then be long in coming."""
        if self.env.store.is_up:
            later = self.env.clock.now + _OUTAGE_CHECK_SECONDS
            self.matches.add_timer(match, later, self._watch_for_outage)
        else:
            self._free_early(match, fought=True)

    def _free_early(self, match: OpenMatch, fought: bool) -> None:
        self.matches.cancel_timers(match)
        if match.record.state == "running":
            stopped = replace(match.record, state="unfinished", ended_at=self.env.clock.now)
            freed = self.matches.put(match, stopped)
            for player in freed if fought else ():
                self.env.out.tell(player, "result.pending")
            self.release_players(match, freed, fought)

    def _tell(self, part: Participant, op: Settle, settlement: Settlement, is_late: bool) -> None:
        """Someone who left while the result was being committed gets it as a notice."""
        if player := self._reachable(part):
            self.results.announce(player, op, part, settlement, is_late)
            return
        for notice in self._notices(op, part, is_late):
            self.env.store.ask(notice, lambda _: None, failed=nothing)
        self.loader.fetch_notices(part.player)

    def _reachable(self, participant: Participant) -> Player | None:
        player = self.players.get(participant.player)
        return player if player and player.server else None

    def _notices(self, op: Settle, absent: Participant, is_late: bool) -> list[SaveNotice]:
        notices = self.results.notices_for(op, absent, is_late, self.env.clock.now)
        return [SaveNotice(notice) for notice in notices]
