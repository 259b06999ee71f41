"""Takes what servers report of started matches: progress, interruptions and results.

A server keeps an ending until it is acknowledged, and the acknowledgement follows the commit. So
whenever the store cannot take an ending, the answer is "ask again".
"""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from daemon.core.match.matches import Matches, OpenMatch, is_about
from daemon.core.match.settling import Settling
from daemon.core.match.signals import ResultOfVoided
from daemon.core.match.suspending import Suspending
from daemon.core.model.records import MatchRecord, Position
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import Action
from plugin_protocol import messages as wire

_Ending = wire.MatchInterrupted | wire.MatchResult


def _updated(record: MatchRecord, report: wire.MatchReport) -> MatchRecord:
    """Brings the last known position up to date with what the report says of its players."""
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


def _went_by_chance(record: MatchRecord) -> bool:
    """Whether it was resolved. It keeps its chance if it is voided afterwards."""
    return record.state == "resolved" or record.chance is not None


@dataclass(frozen=True, slots=True)
class Fighting:
    env: Env
    players: Players
    servers: Servers
    matches: Matches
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
            self.settling.release_players(match, self.matches.put(match, record))
        is_milestone = (position.score, position.out) != (last.score, last.out)
        if self.env.store.is_up and (is_milestone or self.matches.is_save_due(match)):
            self.matches.save(match)

    def _tell_score(self, record: MatchRecord) -> None:
        score, goal = record.position.score, record.terms.rounds_to_win
        for each in record.participants if len(score) == 2 and max(score) < goal else ():
            if player := self.players.get(each.player):
                own, theirs = score[each.side], score[1 - each.side]
                self.env.out.tell(player, "match.score", own=own, theirs=theirs, goal=goal)

    # Endings.

    def interrupted(self, server: Server, report: wire.MatchInterrupted) -> None:
        match = self._reported(server, report)
        if match and (self.env.store.is_up or match.record.state == "running"):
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
        return match if match and is_about(match.record, server, report.attempt) else None

    def _answers(self, server: Server, report: _Ending) -> tuple[Action, Action]:
        """Returns the answer for when the ending is stored, and for when it could not be."""
        stored = partial(self.servers.reply, server, wire.Ack(id=report.id))
        return stored, partial(self.servers.defer, server, report.id)

    def _look_up(self, server: Server, report: _Ending) -> None:
        """Asks the store about an ending that is a repeat, or that something has overtaken."""
        acknowledge, defer = self._answers(server, report)

        def loaded(record: MatchRecord | None) -> None:
            is_result = isinstance(report, wire.MatchResult)
            if not self.servers.is_current(server):
                return
            if record is None and is_result:
                problem = f"There is no match {report.match}."
                self.servers.reject(server, report.id, "unknown-match", problem)
            elif record is None or not is_about(record, server, report.attempt):
                acknowledge()
            elif record.id in self.matches.closing or record.id in self.matches.open:
                defer()
            elif _went_by_chance(record) and isinstance(report, wire.MatchResult):
                self._finish(server, report, record)
            else:
                acknowledge()

        if self.env.store.is_up:
            self.matches.hurry_closing(report.match)
            self.env.store.load_match(report.match, loaded, failed=defer)
        else:
            defer()

    def _finish(self, server: Server, report: wire.MatchResult, record: MatchRecord) -> None:
        sides = len(record.position.score)
        if len(report.placings) != sides:
            problem = f"Match {record.id} has {sides} sides, but {len(report.placings)} placings."
            self.servers.reject(server, report.id, "invalid-placings", problem)
            return
        self.suspending.call_off_resume(record.id)
        finished = replace(
            _updated(record, report),
            state="finished",
            placings=tuple(report.placings),
            ended_at=self.env.clock.now,
            chance=None,
        )
        if record.state == "voided":
            self.env.events.emit(ResultOfVoided(finished, *self._answers(server, report)))
        else:
            self.settling.close(finished, *self._answers(server, report))
