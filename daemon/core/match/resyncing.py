"""Reconciles the daemon's open matches with those that a game server reports after a restart or a
lost link.

A server is the truth about which fights are running on it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from daemon.core.match.matches import Matches, OpenMatch, is_about
from daemon.core.match.settling import Settling
from daemon.core.match.suspending import Suspending
from daemon.core.model.player import Activity
from daemon.core.model.records import MatchRecord
from daemon.core.model.signals import PlayerChanged, PlayerLoggedIn
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import nothing
from plugin_protocol import messages as wire

_VOID_SECONDS = 300
"""A match that cannot be resumed waits this long for a silent server to bring its result."""


@dataclass(frozen=True, slots=True)
class Resyncing:
    env: Env
    players: Players
    servers: Servers
    matches: Matches
    suspending: Suspending
    settling: Settling

    def restore(self, records: Iterable[MatchRecord]) -> None:
        """Takes over the open matches that the store had at the start."""
        for record in records:
            if record.state == "claimed":
                self.settling.refund(record)
            elif record.state == "running":
                self.matches.start(record, {})
                self.server_silent(record.server, since=self.env.clock.now)
            else:
                self.suspending.schedule(self.matches.start(record, {}))

    def player_logged_in(self, event: PlayerLoggedIn) -> None:
        if event.player.id in self.matches.playing:
            self.players.set_activity(event.player, Activity.FIGHTING)

    def player_changed(self, event: PlayerChanged) -> None:
        """A fighter who is reported as fighting shows that their server heard of the start."""
        player = event.player
        match = self.matches.playing.get(player.id)
        if match and player.state == "fighting" and player.server == match.record.server:
            self.matches.confirm(match)

    def server_silent(self, name: str, since: float) -> None:
        def give_up() -> None:
            for match in self.matches.running_on(name):
                if match.record.terms.resumable:
                    self.suspending.suspend(match, match.record)
                else:
                    self.matches.add_timer(match, since + _VOID_SECONDS, void_if_still_silent)

        def void_if_still_silent(match: OpenMatch) -> None:
            if name not in self.servers.connected:
                self.suspending.suspend(match, match.record)

        until = since + self.env.settings.config.unfinished.silence_seconds
        self.servers.await_sync(name, until, otherwise=give_up)
        for match in self.matches.running_on(name):
            self.suspending.suspend_if_deserted(match)

    def sync(self, server: Server, message: wire.Sync) -> None:
        self.servers.synced(server, message)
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
            if known and not is_about(known.record, server, each.attempt):
                self.servers.reply(server, wire.MatchCancel(match=each.match, attempt=each.attempt))
            elif known:
                self.matches.confirm(known)
                self._revive(known)
            else:
                self._stop_if_called_off(server, each)

    def _stop_if_called_off(self, server: Server, attempt: wire.Attempt) -> None:
        """Stops a fight that an admin voided while its server was out of reach."""

        def loaded(record: MatchRecord | None) -> None:
            if record and record.state in ("voided", "cancelled"):
                cancel = wire.MatchCancel(match=attempt.match, attempt=attempt.attempt)
                self.servers.reply(server, cancel)

        self.env.store.load_match(attempt.match, loaded, failed=nothing)

    def _revive(self, match: OpenMatch) -> None:
        """Runs an unfinished match on, if its server was only out of reach and nobody has left."""
        ids = [each.player for each in match.record.participants]
        has_moved_on = any(each in self.matches.playing for each in ids) or any(
            player.activity is not Activity.IDLE or player.state != "fighting"
            for player in self.players.online(ids)
        )
        if match.record.state == "unfinished" and not has_moved_on:
            running = replace(match.record, state="running", ended_at=None, deadline=None)
            self.matches.start(running, match.homes, resumes=match)
            self.matches.save(match, also=self.matches.saves_of_left(ids))
