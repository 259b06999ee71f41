"""The table of matches that have started and are not closed, and who plays in them.

A match is running or unfinished. It is also closing from the moment that its end is decided until
the store has it, and nothing else may touch it meanwhile.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from daemon.core.match.signals import MatchRemoved
from daemon.core.model.player import Activity, Player
from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import SaveMatch
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import RETRY_SECONDS, Action, Writes, nothing

SAVE_SECONDS = 15
"""A new score is stored at once. Lesser news of a fight is stored at most this often."""


class OpenMatch(Struct, eq=False):
    record: MatchRecord
    homes: dict[str, str | None] = {}
    """The server that each player came from."""
    saved_at: float = 0.0
    timers: list[Timer] = []


ExtraWrites = Callable[[MatchRecord | None, MatchRecord], Writes]
"""Given a match before and after a change, returns the writes to commit with that change."""


def is_about(record: MatchRecord, server: Server, attempt: int) -> bool:
    """Only the server of the latest attempt may speak for a match."""
    return record.server == server.name and record.attempt == attempt


def _is_fighting(record: MatchRecord, player: str) -> bool:
    return record.state == "running" and player not in record.position.out


class Matches:
    def __init__(self, env: Env, players: Players, servers: Servers) -> None:
        self._clock, self._store, self._events = env.clock, env.store, env.events
        self._players, self._servers = players, servers
        self._extra_writes: list[ExtraWrites] = []
        self.open: dict[str, OpenMatch] = {}
        self.unfinished: dict[str, OpenMatch] = {}
        self.unconfirmed: dict[str, OpenMatch] = {}
        self.closing: dict[str, Timer] = {}
        """The matches being closed or corrected, each with the timer of its next try."""
        self.playing: dict[str, OpenMatch] = {}
        """The match that each player is fighting in, whether or not they are online."""
        self.fighting: Counter[str] = Counter()
        """How many players are fighting in each kit."""
        self._left: dict[str, list[OpenMatch]] = {}

    def add_extra_writes(self, extra_writes: ExtraWrites) -> None:
        """Has a feature's writes committed with each start, interruption and close of a match.

        The record from before is None if the match was not open: when stakes go back before a
        start, and when a closed match is corrected.
        """
        self._extra_writes.append(extra_writes)

    def writes_for(self, before: MatchRecord | None, after: MatchRecord) -> Writes:
        writes: Writes = ()
        for each in self._extra_writes:
            writes += each(before, after)
        return writes

    def live(self, match: str) -> OpenMatch | None:
        return None if match in self.closing else self.open.get(match)

    def running_on(self, server: str) -> list[OpenMatch]:
        matches = map(self.live, self._servers.matches_on(server))
        return [match for match in matches if match and match.record.state == "running"]

    def left_by(self, player: str) -> Collection[OpenMatch]:
        """The open matches that the player has a part in, and is not playing."""
        return self._left.get(player, ())

    def unfinished_of(self, player: str) -> list[OpenMatch]:
        return [
            match
            for match in self._left.get(player, ())
            if match.record.state == "unfinished" and match.record.id not in self.closing
        ]

    def start(
        self, record: MatchRecord, homes: dict[str, str | None], resumes: OpenMatch | None = None
    ) -> OpenMatch:
        match = resumes or OpenMatch(record)
        match.homes, match.saved_at = homes, self._clock.now
        self.cancel_timers(match)
        self.put(match, record)
        return match

    def put(self, match: OpenMatch, record: MatchRecord) -> list[Player]:
        """Gives it a new record, and holds or frees its players to fit. Returns those freed."""
        were_fighting = self._unindex(match) if record.id in self.open else []
        match.record = record
        self._index(match)
        return self._free(were_fighting)

    def remove(self, match: OpenMatch) -> list[Player]:
        """Takes a closed match out, and returns the players whom that frees."""
        self.cancel_timers(match)
        del self.open[match.record.id]
        self._events.emit(MatchRemoved(match.record.id))
        return self._free(self._unindex(match))

    def update(self, match: OpenMatch, record: MatchRecord) -> None:
        """Does what `put` does, but faster, for a record with the same state and fighters."""
        match.record = record

    def confirm(self, match: OpenMatch) -> None:
        """Notes that its server has heard of the start.

        The store needs that only if the daemon and the server both crash. Unless coins are at
        stake, it waits for the match's next write, since a fight that short has decided nothing.
        """
        if not match.record.confirmed and match.record.id not in self.closing:
            match.record = replace(match.record, confirmed=True)
            del self.unconfirmed[match.record.id]
            if match.record.terms.stake:
                self.save(match)
            else:
                self.add_timer(match, match.saved_at + SAVE_SECONDS, self._save_if_due)

    def is_save_due(self, match: OpenMatch) -> bool:
        return self._clock.now >= match.saved_at + SAVE_SECONDS

    def save(
        self, match: OpenMatch, then: Action = nothing, failed: Action = nothing, also: Writes = ()
    ) -> None:
        def current() -> SaveMatch | None:
            return SaveMatch(match.record) if match.record.id in self.open else None

        match.saved_at = self._clock.now
        self._store.write_behind(current, then, failed, also)

    def saves_of_left(self, players: Iterable[str]) -> Writes:
        """Saves the other matches that they left, so that the store never has them in two."""
        left = {match: SaveMatch(match.record) for it in players for match in self.left_by(it)}
        return tuple(left.values())

    def begin_closing(self, match: str) -> None:
        self.closing[match] = Timer()
        if match in self.open:
            self.cancel_timers(self.open[match])

    def end_closing(self, match: str) -> None:
        del self.closing[match]

    def close_later(self, match: str, again: Action) -> None:
        self.closing[match] = self._clock.after(RETRY_SECONDS, again)

    def hurry_closing(self, match: str) -> None:
        """Brings a try that is due later forward to now."""
        if (timer := self.closing.get(match)) and (again := timer.action):
            timer.cancel()
            again()

    def add_timer(self, match: OpenMatch, at: float, action: Callable[[OpenMatch], None]) -> None:
        match.timers.append(self._clock.at(at, partial(action, match)))

    def cancel_timers(self, match: OpenMatch) -> None:
        while match.timers:
            match.timers.pop().cancel()

    def _save_if_due(self, match: OpenMatch) -> None:
        if self.is_save_due(match):
            self.save(match)

    def _index(self, match: OpenMatch) -> None:
        record = match.record
        self.open[record.id] = match
        if record.state == "running":
            self._servers.occupy(record.server, record.id)
        else:
            self.unfinished[record.id] = match
        if not record.confirmed:
            self.unconfirmed[record.id] = match
        for each in record.participants:
            if not _is_fighting(record, each.player):
                self._left.setdefault(each.player, []).append(match)
                continue
            self.playing[each.player] = match
            self.fighting[record.kit] += 1
            player = self._players.get(each.player)
            if player and player.activity is not Activity.FIGHTING:
                self._players.set_activity(player, Activity.FIGHTING)

    def _unindex(self, match: OpenMatch) -> list[str]:
        """Returns those who were fighting in it."""
        record, fighters = match.record, []
        if record.state == "running":
            self._servers.vacate(record.server, record.id)
        self.unfinished.pop(record.id, None)
        self.unconfirmed.pop(record.id, None)
        for each in record.participants:
            if _is_fighting(record, each.player):
                fighters.append(each.player)
                if self.playing.get(each.player) is match:
                    del self.playing[each.player]
            else:
                self._left[each.player].remove(match)
                if not self._left[each.player]:
                    del self._left[each.player]
        self.fighting[record.kit] -= len(fighters)
        return fighters

    def _free(self, were_fighting: list[str]) -> list[Player]:
        freed = []
        for player in self._players.online(were_fighting):
            if player.id not in self.playing and player.activity is Activity.FIGHTING:
                self._players.set_activity(player, Activity.IDLE)
                freed.append(player)
        return freed
