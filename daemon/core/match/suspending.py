"""Keeps an interrupted match until it is resumed, or resolves it by winning chance in the end."""

from dataclasses import dataclass

from msgspec.structs import replace

from daemon.core.match.cancelling import Cancelling
from daemon.core.match.claims import Claims
from daemon.core.match.matches import Matches, OpenMatch
from daemon.core.match.results import opponents_of
from daemon.core.match.settling import Settling
from daemon.core.model.events import ClaimCancelled, MatchSuspended
from daemon.core.model.phrases import duration, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Terms
from daemon.core.model.signals import PlayerArrived
from daemon.core.rating.evaluator import resolved
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.store_client import Action, Writes, nothing
from plugin_protocol.messages import MatchCancel

RESYNC_SECONDS = 60
"""After a start, nothing is resolved for this long: a server may hold the real result."""
_REMINDERS = (0.5, 0.1)
"""Players are reminded when these shares of the time allowed are left."""
_DAY = 86400


@dataclass(frozen=True, slots=True)
class Suspending:
    env: Env
    players: Players
    servers: Servers
    claims: Claims
    matches: Matches
    cancelling: Cancelling
    settling: Settling

    def suspend(
        self,
        match: OpenMatch,
        record: MatchRecord,
        then: Action = nothing,
        failed: Action = nothing,
    ) -> None:
        """Makes a match unfinished at the position in `record`, and frees its players at once."""
        if not record.terms.resumable:
            voided = replace(record, state="voided", ended_at=self.env.clock.now)
            self.settling.close(voided, then, failed)
            return
        if len(record.position.score) > 2:
            self.settling.close(resolved(record, self.env.clock.now), then, failed)
            return
        also: Writes = ()
        if record.state == "running":
            now = self.env.clock.now
            deadline = now + self._time_allowed(record.terms)
            record = replace(record, state="unfinished", ended_at=now, deadline=deadline)
            also = self.matches.writes_for(match.record, record)
            self.env.events.emit(MatchSuspended(now, record))
            for player in self._present(record):
                self._remind(player, record, "unfinished.interrupted")
        self.settling.release_players(match, self.matches.put(match, record))
        self.schedule(match)
        self.matches.save(match, then, failed, also)

    def suspend_if_deserted(self, match: OpenMatch) -> None:
        """Suspends a match on a lost server as soon as one of its fighters turns up elsewhere."""
        record = match.record
        if record.server in self.servers.connected or not self.matches.live(record.id):
            return
        if any(
            it.server and self.matches.playing.get(it.id) is match for it in self._present(record)
        ):
            self.suspend(match, record)

    def undo_start(self, match: OpenMatch, before: MatchRecord | None = None) -> None:
        """Takes back a start that no server acted on. `before` is the record from before it."""
        record = match.record

        def announce() -> None:
            self.env.events.emit(ClaimCancelled(self.env.clock.now, record, "not-started"))
            for player in self._present(record):
                self.env.out.tell(player, "match.cancelled.not-started")

        if record.attempt == 1:
            self.stop(match)
            self.settling.refund(record, then=announce)
        elif before:
            self.stop(match)
            self.settling.release_players(match, self.matches.put(match, before), fought=False)
            self.schedule(match)
            self.matches.save(match)
            announce()
        elif record.state == "running":
            self.suspend(match, record)

    def schedule(self, match: OpenMatch) -> None:
        record, now = match.record, self.env.clock.now
        self.matches.cancel_timers(match)
        deadline = record.deadline or now
        allowed = deadline - (record.ended_at or 0.0)
        for share in _REMINDERS:
            if (when := deadline - share * allowed) > now:
                self.matches.add_timer(match, when, self._remind_all)
        due = max(deadline, self.env.clock.started_at + RESYNC_SECONDS)
        self.matches.add_timer(match, due, self._overdue)

    def player_arrived(self, event: PlayerArrived) -> None:
        player = event.player
        for unfinished in self.matches.unfinished_of(player.id) if event.is_login else ():
            self._remind(player, unfinished.record, "unfinished.reminder")
        if match := self.matches.playing.get(player.id):
            self.suspend_if_deserted(match)

    def resolve(
        self, match: OpenMatch, then: Action = nothing, failed: Action = nothing, also: Writes = ()
    ) -> None:
        """Closes a match by winning chance now, even if it is still being played."""
        self.stop(match)
        self.settling.close(resolved(match.record, self.env.clock.now), then, failed, also)

    def stop(self, match: OpenMatch) -> None:
        """Ends the fight, or the attempt to resume it, ahead of a settlement."""
        record = match.record
        self.call_off_resume(record.id)
        if record.state == "running":
            self.env.out.send(record.server, MatchCancel(match=record.id, attempt=record.attempt))

    def call_off_resume(self, match: str) -> None:
        if claim := self.claims.by_match.get(match):
            self.cancelling.cancel(claim, "settled")

    def _overdue(self, match: OpenMatch) -> None:
        if match.record.id in self.claims.by_match:
            self.matches.cancel_timers(match)
            self.matches.add_timer(match, self.env.clock.now + 1, self._overdue)
        else:
            self.resolve(match)

    def _time_allowed(self, terms: Terms) -> float:
        rules = self.env.settings.config.unfinished
        if terms.stake:
            return rules.staked_minutes * 60
        return (rules.rated_days if terms.rated else rules.unrated_days) * _DAY

    def _present(self, record: MatchRecord) -> list[Player]:
        return self.players.online(each.player for each in record.participants)

    def _remind_all(self, match: OpenMatch) -> None:
        for player in self._present(match.record):
            self._remind(player, match.record, "unfinished.reminder")

    def _remind(self, player: Player, record: MatchRecord, key: str) -> None:
        kit, opponents = self.env.settings.match_label(record), opponents_of(record, player.id)
        left = duration((record.deadline or 0.0) - self.env.clock.now)
        text = phrase(key, kit=kit, opponents=opponents, time=left)
        self.env.out.chat(player, text, command=f"/resume {record.id}")
        if url := self.env.settings.config.unfinished.info_url:
            self.env.out.chat(player, phrase("unfinished.rules", url=url), link=url)
