"""The matches that have started and are not closed, and who plays in them."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from daemon.core.model.player import Activity
from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import LoadMatch
from daemon.core.timers import Timer
from daemon.core.world import World


@dataclass(slots=True, eq=False)
class Match:
    record: MatchRecord
    homes: dict[str, str | None] = field(default_factory=dict)
    """The server that each player came from."""
    saved_at: float = 0.0
    timers: list[Timer] = field(default_factory=list)
    resume_votes: dict[str, float] = field(default_factory=dict)
    """When each player's /resume lapses."""

    def cancel_timers(self) -> None:
        for timer in self.timers:
            timer.cancel()
        self.timers.clear()


def _fighters(record: MatchRecord | None) -> list[str]:
    if record is None or record.state != "running":
        return []
    return [each.player for each in record.participants if each.player not in record.position.out]


class MatchTable:
    def __init__(self, world: World) -> None:
        self._world = world
        self.open: dict[str, Match] = {}
        self.unfinished: dict[str, Match] = {}
        self.closing: set[str] = set()
        """Matches, open or not, whose settlement awaits its commit. Nothing else may touch them."""
        self.playing: dict[str, Match] = {}
        """By player, online or not."""
        self.fighting: Counter[str] = Counter()
        """Players, by kit."""
        self._unfinished_of: dict[str, list[Match]] = {}
        self.erasures = 0
        """How many have been asked of the store."""

    def live(self, match: str) -> Match | None:
        return None if match in self.closing else self.open.get(match)

    def load(self, match: str, then: Callable[[MatchRecord | None], None]) -> None:
        """Reads a match that may be written back, which must not undo an erasure since."""
        erasures = self.erasures

        def loaded(record: MatchRecord | None) -> None:
            if erasures == self.erasures:
                then(record)
            else:
                self.load(match, then)

        self._world.out.ask(LoadMatch(match), loaded)

    def unfinished_of(self, player: str) -> Collection[Match]:
        return self._unfinished_of.get(player, ())

    def put(self, match: Match, record: MatchRecord) -> None:
        """Adds a match or gives it a new record, and holds or frees its players to fit."""
        earlier = match.record if record.id in self.open else None
        if earlier:
            self._unindex(match)
        match.record = record
        self._index(match)
        self._update_players(match, earlier, record)

    def remove(self, match: Match) -> None:
        match.cancel_timers()
        self._unindex(match)
        del self.open[match.record.id]
        self._update_players(match, match.record, None)

    def _index(self, match: Match) -> None:
        record = match.record
        self.open[record.id] = match
        if record.state == "running":
            self._world.servers.occupy(record.server, record.id)
            self.fighting[record.kit] += len(_fighters(record))
            self.playing |= dict.fromkeys(_fighters(record), match)
        else:
            self.unfinished[record.id] = match
            for each in record.participants:
                self._unfinished_of.setdefault(each.player, []).append(match)

    def _unindex(self, match: Match) -> None:
        record = match.record
        if record.state == "running":
            self._world.servers.vacate(record.server, record.id)
            self.fighting[record.kit] -= len(_fighters(record))
            for player in _fighters(record):
                if self.playing.get(player) is match:
                    del self.playing[player]
        else:
            del self.unfinished[record.id]
            for each in record.participants:
                self._unfinished_of[each.player].remove(match)
                if not self._unfinished_of[each.player]:
                    del self._unfinished_of[each.player]

    def _update_players(
        self, match: Match, earlier: MatchRecord | None, record: MatchRecord | None
    ) -> None:
        world = self._world
        for player in world.online(_fighters(earlier)):
            if player.id not in self.playing and player.activity is Activity.FIGHTING:
                player.become(Activity.IDLE)
                player.held = ()
                world.touch(player)
                if player.server == match.record.server:
                    world.send_home(player, match.homes.get(player.id))
        for player in world.online(_fighters(record)):
            if player.activity is not Activity.FIGHTING:
                player.become(Activity.FIGHTING)
                world.touch(player)
