"""Interrupted matches: their deadlines, the reminders, and the resolution by winning chance."""

from functools import partial

from msgspec.structs import replace

from daemon.core.matches.claims import Claims
from daemon.core.matches.settlement import Settler, Then
from daemon.core.matches.table import Match, MatchTable
from daemon.core.model.events import MatchSuspended
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Position, Terms
from daemon.core.model.storage import SaveMatch
from daemon.core.profiles import Profiles
from daemon.core.rating.evaluator import first_side_chance
from daemon.core.views.results import opponents_of
from daemon.core.world import World
from plugin_protocol.messages import MatchCancel

RESYNC_SECONDS = 60
"""After a start, nothing is resolved for this long: a server may hold the real result."""
_REMINDERS = (0.5, 0.1)
"""As shares of the time allowed that are left."""
_DAY = 86400


class Unfinished:
    def __init__(
        self, world: World, table: MatchTable, claims: Claims, settler: Settler, profiles: Profiles
    ) -> None:
        self._world = world
        self._table = table
        self._claims = claims
        self._settler = settler
        self._profiles = profiles

    def suspend(self, match: Match, position: Position, then: Then = None) -> None:
        world, record = self._world, replace(match.record, position=position)
        if len(position.score) > 2:
            self._resolve(record, then)
            return
        fresh = record.state == "running"
        if fresh:
            deadline = world.now + self._time_allowed(record.terms)
            record = replace(record, state="unfinished", ended_at=world.now, deadline=deadline)
            self._profiles.note_opponents(record, at_once=True)
            world.out.emit(MatchSuspended(world.now, record))
            for player in world.online(each.player for each in record.participants):
                self._remind(player, record, "unfinished.interrupted")
        self._table.put(match, record)
        self.schedule(match)
        world.out.ask(SaveMatch(record), lambda _: then() if then else None)

    def schedule(self, match: Match) -> None:
        world, record = self._world, match.record
        match.cancel_timers()
        deadline = record.deadline or world.now
        allowed = deadline - (record.ended_at or 0.0)
        for share in _REMINDERS:
            if (when := deadline - share * allowed) > world.now:
                match.timers.append(world.timers.at(when, partial(self._remind_all, match)))
        due = max(deadline, world.started_at + RESYNC_SECONDS)
        match.timers.append(world.timers.at(due, partial(self._overdue, match)))

    def remind_on_login(self, player: Player) -> None:
        for match in self._table.unfinished_of(player.id):
            self._remind(player, match.record, "unfinished.reminder")

    def resolve(self, match: Match, then: Then = None) -> None:
        """By winning chance, now, even if it is still being played."""
        self.stop(match)
        if match.record.state == "running":
            self._profiles.note_opponents(match.record)
        self._resolve(match.record, then)

    def stop(self, match: Match) -> None:
        """Ends the fight, or the attempt to resume it, ahead of a settlement."""
        record = match.record
        if claim := self._claims.by_match.get(record.id):
            self._claims.cancel(claim, "settled")
        if record.state == "running" and record.server in self._world.servers.connected:
            self._world.out.send(
                record.server, MatchCancel(match=record.id, attempt=record.attempt)
            )

    def _resolve(self, record: MatchRecord, then: Then) -> None:
        chance = first_side_chance(record)
        resolved = replace(record, state="resolved", ended_at=self._world.now, chance=chance)
        self._settler.close(resolved, then)

    def _overdue(self, match: Match) -> None:
        world = self._world
        if match.record.id in self._claims.by_match:
            match.timers = [world.timers.at(world.now + 1, partial(self._overdue, match))]
        else:
            self.resolve(match)

    def _time_allowed(self, terms: Terms) -> float:
        rules = self._world.config.unfinished
        if terms.stake:
            return rules.staked_minutes * 60
        return (rules.rated_days if terms.rated else rules.unrated_days) * _DAY

    def _remind_all(self, match: Match) -> None:
        for player in self._world.online(each.player for each in match.record.participants):
            self._remind(player, match.record, "unfinished.reminder")

    def _remind(self, player: Player, record: MatchRecord, key: str) -> None:
        world, voice = self._world, player.voice
        text = voice.say(
            key,
            kit=voice.paint(world.kits.name(record.kit)),
            opponents=opponents_of(record, player.id)(voice),
            time=duration((record.deadline or world.now) - world.now)(voice),
        )
        world.out.chat(player, text, command=f"/resume {record.id}")
        if url := world.config.unfinished.info_url:
            world.out.chat(player, voice.say("unfinished.rules", url=url), link=url)
