"""Interrupted matches: their deadlines, the reminders, and the resolution by winning chance."""

from dataclasses import dataclass

from msgspec.structs import replace

from daemon.core.flows.cancelling import Cancelling
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.settling import Settling
from daemon.core.model.events import ClaimCancelled, MatchSuspended
from daemon.core.model.phrases import duration, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Terms
from daemon.core.rating.evaluator import resolved
from daemon.core.state.claims import Claims
from daemon.core.state.clock import Clock
from daemon.core.state.matches import Matches, OpenMatch
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import Action, Writes, nothing
from daemon.core.views.results import opponents_of
from plugin_protocol.messages import MatchCancel

RESYNC_SECONDS = 60
"""After a start, nothing is resolved for this long: a server may hold the real result."""
_REMINDERS = (0.5, 0.1)
"""As shares of the time allowed that are left."""
_DAY = 86400


@dataclass(frozen=True, slots=True)
class Suspending:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    players: Players
    servers: Servers
    claims: Claims
    matches: Matches
    profiles: Profiles
    cancelling: Cancelling
    settling: Settling

    def suspend(
        self,
        match: OpenMatch,
        record: MatchRecord,
        then: Action = nothing,
        failed: Action = nothing,
    ) -> None:
        """`record` has the last known position. Its players are free at once."""
        if len(record.position.score) > 2:
            self.settling.close(resolved(record, self.clock.now), then, failed)
            return
        meeting: Writes = ()
        if record.state == "running":
            now = self.clock.now
            deadline = now + self._time_allowed(record.terms)
            record = replace(record, state="unfinished", ended_at=now, deadline=deadline)
            meeting = self.profiles.meeting_of(record)
            self.profiles.apply_meetings(meeting)
            self.out.emit(MatchSuspended(now, record))
            for player in self._present(record):
                self._remind(player, record, "unfinished.interrupted")

        def committed() -> None:
            self.profiles.apply_meetings(meeting)  # Again, for a profile that loaded meanwhile.
            then()

        self.settling.let_go(match, self.matches.put(match, record))
        self.schedule(match)
        self.matches.save(match, committed, failed, meeting)

    def suspend_if_deserted(self, match: OpenMatch) -> None:
        """Its server's link is lost. A fighter who turns up elsewhere has no fight to wait for."""
        record = match.record
        if record.server in self.servers.connected or not self.matches.live(record.id):
            return
        if any(
            it.server and self.matches.playing.get(it.id) is match for it in self._present(record)
        ):
            self.suspend(match, record)

    def undo_start(self, match: OpenMatch, before: MatchRecord | None = None) -> None:
        """No server acted on its last start. `before` is what the store has, if it has no start."""
        record = match.record

        def announce() -> None:
            self.out.emit(ClaimCancelled(self.clock.now, record, "not-started"))
            for player in self._present(record):
                self.out.tell(player, "match.cancelled.not-started")

        if record.attempt == 1:
            self.stop(match)
            self.settling.refund(record, then=announce)
        elif before:
            self.stop(match)
            self.settling.let_go(match, self.matches.put(match, before), requeue=True)
            self.schedule(match)
            self.matches.save(match)
            announce()
        elif record.state == "running":
            self.suspend(match, record)

    def schedule(self, match: OpenMatch) -> None:
        record, now = match.record, self.clock.now
        self.matches.cancel_timers(match)
        deadline = record.deadline or now
        allowed = deadline - (record.ended_at or 0.0)
        for share in _REMINDERS:
            if (when := deadline - share * allowed) > now:
                self.matches.add_timer(match, when, self._remind_all)
        due = max(deadline, self.clock.started_at + RESYNC_SECONDS)
        self.matches.add_timer(match, due, self._overdue)

    def remind_on_login(self, player: Player) -> None:
        for match in self.matches.unfinished_of(player.id):
            self._remind(player, match.record, "unfinished.reminder")

    def resolve(
        self, match: OpenMatch, then: Action = nothing, failed: Action = nothing, also: Writes = ()
    ) -> None:
        """By winning chance, now, even if it is still being played."""
        self.stop(match)
        self.settling.close(resolved(match.record, self.clock.now), then, failed, also)

    def stop(self, match: OpenMatch) -> None:
        """Ends the fight, or the attempt to resume it, ahead of a settlement."""
        record = match.record
        if claim := self.claims.by_match.get(record.id):
            self.cancelling.cancel(claim, "settled")
        if record.state == "running":
            self.out.send(record.server, MatchCancel(match=record.id, attempt=record.attempt))

    def _overdue(self, match: OpenMatch) -> None:
        if match.record.id in self.claims.by_match:
            self.matches.cancel_timers(match)
            self.matches.add_timer(match, self.clock.now + 1, self._overdue)
        else:
            self.resolve(match)

    def _time_allowed(self, terms: Terms) -> float:
        rules = self.settings.config.unfinished
        if terms.stake:
            return rules.staked_minutes * 60
        return (rules.rated_days if terms.rated else rules.unrated_days) * _DAY

    def _present(self, record: MatchRecord) -> list[Player]:
        return self.players.online(each.player for each in record.participants)

    def _remind_all(self, match: OpenMatch) -> None:
        for player in self._present(match.record):
            self._remind(player, match.record, "unfinished.reminder")

    def _remind(self, player: Player, record: MatchRecord, key: str) -> None:
        kit, opponents = self.settings.match_label(record), opponents_of(record, player.id)
        left = duration((record.deadline or 0.0) - self.clock.now)
        text = phrase(key, kit=kit, opponents=opponents, time=left)
        self.out.chat(player, text, command=f"/resume {record.id}")
        if url := self.settings.config.unfinished.info_url:
            self.out.chat(player, phrase("unfinished.rules", url=url), link=url)
