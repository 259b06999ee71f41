"""What servers report of started matches: progress, interruptions, results and resyncs."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from daemon.core.matches.claims import Claims
from daemon.core.matches.settlement import Settler
from daemon.core.matches.table import Match, MatchTable
from daemon.core.matches.unfinished import Unfinished
from daemon.core.model.player import Activity
from daemon.core.model.records import MatchRecord, Position
from daemon.core.model.storage import LoadMatch, SaveMatch
from daemon.core.profiles import Profiles
from daemon.core.servers import Server
from daemon.core.timers import Timer
from daemon.core.world import World
from plugin_protocol.messages import (
    Ack,
    MatchCancel,
    MatchInterrupted,
    MatchPosition,
    MatchProgress,
    MatchReport,
    MatchResult,
    Sync,
)

_SAVE_HEALTH_SECONDS = 15
"""A new score is stored at once; health alone is not worth a write each second."""


def _position(record: MatchRecord, report: MatchReport) -> Position:
    """The last known position, brought up to date by what the report says of its players."""
    last, players = record.position, [each.player for each in record.participants]
    score = last.score
    if len(report.score) == len(score):
        score = tuple([min(rounds, record.terms.rounds_to_win) for rounds in report.score])
    health, chance = (last.health, last.chance) if score == last.score else ({}, None)
    if isinstance(report, MatchPosition) and (report.health or report.chance is not None):
        health = {each: report.health[each] for each in players if each in report.health}
        chance = report.chance
    out = report.out if isinstance(report, MatchProgress) else ()
    return Position(
        score,
        health,
        chance,
        kills=last.kills | {each: report.kills[each] for each in players if each in report.kills},
        deaths=last.deaths
        | {each: report.deaths[each] for each in players if each in report.deaths},
        out=tuple([each for each in players if each in out or each in last.out]),
    )


def _is_about(record: MatchRecord, server: str, attempt: int) -> bool:
    """Only the server of the latest attempt may speak for a match."""
    return record.server == server and record.attempt == attempt


class Running:
    def __init__(
        self,
        world: World,
        table: MatchTable,
        claims: Claims,
        settler: Settler,
        unfinished: Unfinished,
        profiles: Profiles,
    ) -> None:
        self._world = world
        self._table = table
        self._claims = claims
        self._settler = settler
        self._unfinished = unfinished
        self._profiles = profiles
        self._silences: dict[str, Timer] = {}

    def pick_up(self, records: Iterable[MatchRecord]) -> None:
        """Takes over the open matches that the store had at the start."""
        for record in records:
            if record.state == "claimed":
                self._settler.refund(record)
                continue
            match = Match(record)
            self._table.put(match, record)
            if record.state == "running":
                self.server_silent(record.server, since=self._world.now)
            else:
                self._unfinished.schedule(match)

    def progress(self, server: Server, report: MatchProgress) -> None:
        world, match = self._world, self._reported(server, report)
        if match is None or match.record.state != "running":
            return
        last, position = match.record.position, _position(match.record, report)
        record = replace(match.record, position=position)
        if position.score != last.score:
            self._tell_score(record)
        if position.out == last.out:
            match.record = record
        else:
            self._table.put(match, record)
        is_milestone = (position.score, position.out) != (last.score, last.out)
        if world.store_up and (is_milestone or world.now >= match.saved_at + _SAVE_HEALTH_SECONDS):
            match.saved_at = world.now
            world.out.ask(SaveMatch(record))

    def interrupted(self, server: Server, report: MatchInterrupted) -> None:
        match, ack = self._reported(server, report), partial(self._ack, server, report.id)
        if match and (self._world.store_up or match.record.state == "running"):
            self._unfinished.suspend(match, _position(match.record, report), then=ack)
        elif self._world.store_up:
            # Whatever overtook it may not be committed yet, and the answer comes after that.
            self._world.out.ask(LoadMatch(report.match), lambda _: ack())
        else:
            self._world.out.defer(server.name, report.id)

    def result(self, server: Server, report: MatchResult) -> None:
        if match := self._reported(server, report):
            self._finish(server, report, match.record)
        elif self._world.store_up:
            self._table.load(report.match, partial(self._late_result, server, report))
        else:
            self._world.out.defer(server.name, report.id)

    def sync(self, server: Server, message: Sync) -> None:
        self._world.servers.synced(server, has_matches=bool(message.matches))
        if silence := self._silences.pop(server.name, None):
            silence.cancel()
        listed = {(each.match, each.attempt) for each in message.matches}
        for match in self._running_on(server.name):
            if (match.record.id, match.record.attempt) not in listed:
                self._unfinished.suspend(match, match.record.position)
        for each in message.matches:
            if (known := self._table.live(each.match)) is None:
                continue
            if not _is_about(known.record, server.name, each.attempt):
                self._world.out.send(
                    server.name, MatchCancel(match=each.match, attempt=each.attempt)
                )
            elif known.record.state == "unfinished":
                self._revive(known)

    def server_silent(self, name: str, since: float) -> None:
        def give_up() -> None:
            del self._silences[name]
            for match in self._running_on(name):
                self._unfinished.suspend(match, match.record.position)

        if name not in self._silences:
            until = since + self._world.config.unfinished.silence_seconds
            self._silences[name] = self._world.timers.at(until, give_up)

    def _running_on(self, server: str) -> list[Match]:
        matches = map(self._table.live, self._world.servers.matches_on(server))
        return [match for match in matches if match and match.record.state == "running"]

    def _reported(self, server: Server, report: MatchReport) -> Match | None:
        match = self._table.live(report.match)
        return match if match and _is_about(match.record, server.name, report.attempt) else None

    def _revive(self, match: Match) -> None:
        """Its server was only out of reach. If a player has moved on, the result still counts."""
        players = [each.player for each in match.record.participants]
        online = self._world.online(players)
        if any(each in self._table.playing for each in players) or any(
            player.activity is not Activity.IDLE or player.state != "fighting" for player in online
        ):
            return
        match.cancel_timers()
        self._table.put(match, replace(match.record, state="running", ended_at=None, deadline=None))
        self._world.out.ask(SaveMatch(match.record))

    def _late_result(self, server: Server, report: MatchResult, record: MatchRecord | None) -> None:
        if not self._world.servers.is_current(server):
            return
        if record is None:
            self._world.out.reject(
                server.name, report.id, "unknown-match", f"There is no match {report.match}."
            )
        elif record.id in self._table.closing:
            self.result(server, report)
        elif record.state == "resolved" and _is_about(record, server.name, report.attempt):
            self._finish(server, report, record)
        else:
            self._ack(server, report.id)

    def _finish(self, server: Server, report: MatchResult, record: MatchRecord) -> None:
        sides = len(record.position.score)
        if len(report.placings) != sides:
            problem = f"Match {record.id} has {sides} sides, but {len(report.placings)} placings."
            self._world.out.reject(server.name, report.id, "invalid-placings", problem)
            return
        if claim := self._claims.by_match.get(record.id):
            self._claims.cancel(claim, "settled")
        if record.state == "running":
            self._profiles.note_opponents(record)
        finished = replace(
            record,
            state="finished",
            position=_position(record, report),
            placings=tuple(report.placings),
            ended_at=self._world.now,
            chance=None,
        )
        self._settler.close(finished, then=partial(self._ack, server, report.id))

    def _tell_score(self, record: MatchRecord) -> None:
        score = record.position.score
        if len(score) != 2 or max(score) >= record.terms.rounds_to_win:
            return
        for each in record.participants:
            if player := self._world.players.get(each.player):
                own, theirs, goal = (
                    score[each.side],
                    score[1 - each.side],
                    record.terms.rounds_to_win,
                )
                self._world.out.tell(player, "match.score", own=own, theirs=theirs, goal=goal)

    def _ack(self, server: Server, request: int) -> None:
        if self._world.servers.is_current(server):
            self._world.out.send(server.name, Ack(id=request))
