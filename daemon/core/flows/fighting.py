"""What servers report of started matches: progress, interruptions, results and resyncs.

A server keeps an ending until it is acknowledged, and the acknowledgement follows the commit. So
whenever the store cannot take an ending, the answer is "ask again".
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from daemon.core.flows.cancelling import Cancelling
from daemon.core.flows.settling import Settling
from daemon.core.flows.suspending import Suspending
from daemon.core.model.player import Activity
from daemon.core.model.records import MatchRecord, Position
from daemon.core.state.claims import Claims
from daemon.core.state.clock import Clock
from daemon.core.state.matches import Matches, OpenMatch
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import Action, StoreClient, nothing
from plugin_protocol import messages as wire

_SAVE_HEALTH_SECONDS = 15
"""A new score is stored at once; health alone is not worth a write each second."""

_Ending = wire.MatchInterrupted | wire.MatchResult


def _updated(record: MatchRecord, report: wire.MatchReport) -> MatchRecord:
    """With the last known position, brought up to date by what the report says of its players."""
    last, players = record.position, [each.player for each in record.participants]
    score = last.score
    if len(report.score) == len(score):
        score = tuple([min(rounds, record.terms.rounds_to_win) for rounds in report.score])
    health, chance = (last.health, last.chance) if score == last.score else ({}, None)
    if isinstance(report, wire.MatchPosition) and (report.health or report.chance is not None):
        health = {each: report.health[each] for each in players if each in report.health}
        chance = report.chance
    out = report.out if isinstance(report, wire.MatchProgress) else ()
    position = Position(
        score,
        health,
        chance,
        kills=last.kills | {each: report.kills[each] for each in players if each in report.kills},
        deaths=last.deaths
        | {each: report.deaths[each] for each in players if each in report.deaths},
        out=tuple([each for each in players if each in out or each in last.out]),
    )
    return replace(record, position=position, confirmed=True)


def _is_about(record: MatchRecord, server: Server, attempt: int) -> bool:
    """Only the server of the latest attempt may speak for a match."""
    return record.server == server.name and record.attempt == attempt


@dataclass(frozen=True, slots=True)
class Fighting:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    store: StoreClient
    players: Players
    servers: Servers
    claims: Claims
    matches: Matches
    cancelling: Cancelling
    suspending: Suspending
    settling: Settling

    def progress(self, server: Server, report: wire.MatchProgress) -> None:
        match = self._reported(server, report)
        if match is None or match.record.state != "running":
            return
        self.matches.confirm(match)
        record = _updated(match.record, report)
        last, position = match.record.position, record.position
        if position.score != last.score:
            self._tell_score(record)
        if position.out == last.out:
            self.matches.update(match, record)
        else:
            self.settling.let_go(match, self.matches.put(match, record))
        is_milestone = (position.score, position.out) != (last.score, last.out)
        is_due = self.clock.now >= match.saved_at + _SAVE_HEALTH_SECONDS
        if self.store.is_up and (is_milestone or is_due):
            self.matches.save(match)

    def _tell_score(self, record: MatchRecord) -> None:
        score, goal = record.position.score, record.terms.rounds_to_win
        for each in record.participants if len(score) == 2 and max(score) < goal else ():
            if player := self.players.get(each.player):
                own, theirs = score[each.side], score[1 - each.side]
                self.out.tell(player, "match.score", own=own, theirs=theirs, goal=goal)

    # Endings.

    def interrupted(self, server: Server, report: wire.MatchInterrupted) -> None:
        match = self._reported(server, report)
        if match and (self.store.is_up or match.record.state == "running"):
            record = _updated(match.record, report)
            self.suspending.suspend(match, record, *self._answers(server, report))
        else:
            self._look_up(server, report)

    def result(self, server: Server, report: wire.MatchResult) -> None:
        if match := self._reported(server, report):
            self._finish(server, report, match.record)
        else:
            self._look_up(server, report)

    def _reported(self, server: Server, report: wire.MatchReport) -> OpenMatch | None:
        match = self.matches.live(report.match)
        return match if match and _is_about(match.record, server, report.attempt) else None

    def _answers(self, server: Server, report: _Ending) -> tuple[Action, Action]:
        """For when it is stored, and for when it could not be."""
        stored = partial(self.servers.reply, server, wire.Ack(id=report.id))
        return stored, partial(self.servers.defer, server, report.id)

    def _look_up(self, server: Server, report: _Ending) -> None:
        """A repeat, or an ending that something has overtaken. Only the store knows for sure."""
        acknowledge, defer = self._answers(server, report)

        def loaded(record: MatchRecord | None) -> None:
            is_result = isinstance(report, wire.MatchResult)
            if not self.servers.is_current(server):
                return
            if record is None and is_result:
                problem = f"There is no match {report.match}."
                self.servers.reject(server, report.id, "unknown-match", problem)
            elif record is None or not _is_about(record, server, report.attempt):
                acknowledge()
            elif record.id in self.matches.closing or record.id in self.matches.open:
                defer()
            elif record.state == "resolved" and isinstance(report, wire.MatchResult):
                self._finish(server, report, record)
            else:
                acknowledge()

        if self.store.is_up:
            self.matches.hurry_closing(report.match)
            self.store.load_match(report.match, loaded, failed=defer)
        else:
            defer()

    def _finish(self, server: Server, report: wire.MatchResult, record: MatchRecord) -> None:
        sides = len(record.position.score)
        if len(report.placings) != sides:
            problem = f"Match {record.id} has {sides} sides, but {len(report.placings)} placings."
            self.servers.reject(server, report.id, "invalid-placings", problem)
            return
        if claim := self.claims.by_match.get(record.id):
            self.cancelling.cancel(claim, "settled")
        finished = replace(
            _updated(record, report),
            state="finished",
            placings=tuple(report.placings),
            ended_at=self.clock.now,
            chance=None,
        )
        self.settling.close(finished, *self._answers(server, report))

    # Restarts, of the daemon or of a server.

    def pick_up(self, records: Iterable[MatchRecord]) -> None:
        """Takes over the open matches that the store had at the start."""
        for record in records:
            if record.state == "claimed":
                self.settling.refund(record)
            elif record.state == "running":
                self.matches.start(record, {})
                self.server_silent(record.server, since=self.clock.now)
            else:
                self.suspending.schedule(self.matches.start(record, {}))

    def server_silent(self, name: str, since: float) -> None:
        def give_up() -> None:
            for match in self.matches.running_on(name):
                self.suspending.suspend(match, match.record)

        until = since + self.settings.config.unfinished.silence_seconds
        self.servers.await_sync(name, until, otherwise=give_up)
        for match in self.matches.running_on(name):
            self.suspending.suspend_if_deserted(match)

    def sync(self, server: Server, message: wire.Sync) -> None:
        self.servers.synced(server, has_matches=bool(message.matches))
        listed = {(each.match, each.attempt) for each in message.matches}
        expected = [*self.matches.running_on(server.name), *self.matches.unconfirmed.values()]
        for match in dict.fromkeys(expected):
            record = match.record
            is_lost = record.server == server.name and (record.id, record.attempt) not in listed
            if is_lost and record.confirmed:
                self.suspending.suspend(match, record)
            elif is_lost and self.matches.live(record.id):
                self.suspending.undo_start(match)
        for each in message.matches:
            known = self.matches.live(each.match)
            if known and not _is_about(known.record, server, each.attempt):
                self.out.send(server.name, wire.MatchCancel(match=each.match, attempt=each.attempt))
            elif known:
                self.matches.confirm(known)
                self._revive(known)
            else:
                self._stop_if_called_off(server, each)

    def _stop_if_called_off(self, server: Server, attempt: wire.Attempt) -> None:
        """Its server was out of reach when an admin voided it."""

        def loaded(record: MatchRecord | None) -> None:
            if record and record.state in ("voided", "cancelled"):
                cancel = wire.MatchCancel(match=attempt.match, attempt=attempt.attempt)
                self.servers.reply(server, cancel)

        self.store.load_match(attempt.match, loaded, failed=nothing)

    def _revive(self, match: OpenMatch) -> None:
        """Its server was only out of reach. If a player has moved on, the result still counts."""
        ids = [each.player for each in match.record.participants]
        has_moved_on = any(each in self.matches.playing for each in ids) or any(
            player.activity is not Activity.IDLE or player.state != "fighting"
            for player in self.players.online(ids)
        )
        if match.record.state == "unfinished" and not has_moved_on:
            running = replace(match.record, state="running", ended_at=None, deadline=None)
            self.matches.start(running, match.homes, resumes=match)
            self.matches.save(match, also=self.matches.saves_of_left(ids))
