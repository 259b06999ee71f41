"""Closing a match. Every ending takes this one path: commit, then announce.

The ratings, the coins, who met whom and the messages for absent players are one request. If it
fails, the players go free and it is tried again, so a known result never gives way to chance.
"""

from dataclasses import dataclass
from functools import partial
from itertools import permutations

from msgspec.structs import replace

from daemon.core.flows.joining import Joining
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.transfers import Transfers
from daemon.core.model.events import MatchClosed
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Participant
from daemon.core.model.storage import SaveNotice, Settle, Settlement
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.stakes import payouts_for
from daemon.core.state.clock import Clock
from daemon.core.state.matches import Matches, OpenMatch
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from daemon.core.state.store_client import Action, StoreClient, Writes, nothing
from daemon.core.views.results import ResultView


@dataclass(frozen=True, slots=True)
class Settling:
    clock: Clock
    out: Outbox
    store: StoreClient
    players: Players
    queues: Queues
    matches: Matches
    results: ResultView
    profiles: Profiles
    transfers: Transfers
    joining: Joining

    def refund(self, record: MatchRecord, then: Action = nothing) -> None:
        """For a match that nobody fought. `then` runs whether or not the first try works."""
        self.close(replace(record, state="cancelled", ended_at=self.clock.now), then, then)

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
        if match and match.record.state == "running" and record.state in ("finished", "resolved"):
            also += self.profiles.meeting_of(record)
        self.matches.begin_closing(record.id)
        op = Settle(record, entries_for(record), payouts_for(record))
        is_correction = match is None and record.state != "cancelled"
        told = () if record.state == "cancelled" else record.participants
        present = [each for each in told if self._reachable(each)]
        notices = self._notices(op, [each for each in told if each not in present], is_correction)

        def committed(settlement: Settlement) -> None:
            self.matches.end_closing(record.id)
            self.profiles.apply_meetings(also)
            self.profiles.apply_settlement(record, settlement, not is_correction)
            if match and len(told) == 2:
                self._note_duel(record)
            for each in present:
                if player := self._reachable(each):
                    self.results.announce(player, op, each, settlement, is_correction)
                else:
                    for notice in self._notices(op, [each], is_correction):
                        self.store.ask(notice, lambda _: None, failed=nothing)
            for each in told:
                if each not in present or not self._reachable(each):
                    self.profiles.fetch_notices(each.player)
            if match:
                self.let_go(match, self.matches.remove(match), record.state == "cancelled")
            if told:
                self.out.emit(MatchClosed(self.clock.now, record, settlement.changes))
            then()

        def not_stored() -> None:
            if is_correction:
                self.matches.end_closing(record.id)
            else:
                self.matches.close_later(record.id, partial(self.close, record, also=also))
            if match and match.record.state == "running":
                self.profiles.apply_meetings(also)
                stopped = replace(match.record, state="unfinished", ended_at=self.clock.now)
                self.let_go(match, self.matches.put(match, stopped), record.state == "cancelled")
            failed()

        self.store.ask(op, committed, failed=not_stored, also=(*also, *notices))

    def let_go(self, match: OpenMatch, freed: list[Player], requeue: bool = False) -> None:
        """Sends home those whom a match has freed. They `requeue` if nobody fought."""
        for player in freed:
            if requeue:
                self.joining.restore_held(player)
            self.queues.hold(player, ())
            if player.server == match.record.server:
                self.transfers.send_home(player, match.homes.get(player.id))

    def _note_duel(self, record: MatchRecord) -> None:
        for one, other in permutations(record.participants):
            if player := self.players.get(one.player):
                self.players.note_duel(player, other.player, record.kit)

    def _reachable(self, participant: Participant) -> Player | None:
        player = self.players.get(participant.player)
        return player if player and player.server else None

    def _notices(self, op: Settle, absent: list[Participant], is_late: bool) -> list[SaveNotice]:
        return [
            SaveNotice(notice)
            for each in absent
            for notice in self.results.notices_for(op, each, is_late, self.clock.now)
        ]
