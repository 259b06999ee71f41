"""The action bar, which fades unless it is sent again every second.

Its text comes from sources: a queue, a found match or a tournament. All of a bar but its clock is
rendered once, and again only when it changes.
"""

import math
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from msgspec import Struct

from daemon.core.lobby.screens import View
from daemon.core.model.phrases import clock
from daemon.core.model.player import Activity, Player
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from plugin_protocol.messages import ActionBars

_BARS_PER_MESSAGE = 250
"""This fits well inside a frame, even when every kit's name is a gradient."""
_RENDERS_PER_STEP = 150
_BARS_PER_STEP = 2000
_CACHED_CLOCKS = 16384


class BarText(Struct, frozen=True, gc=False):
    """A bar's text: `head`, then a clock that counts from `since` if that is set, then `tail`."""

    head: str
    since: float | None = None
    tail: str = ""
    valid_until: float = math.inf
    """When its source must be asked again, even if the player has not changed."""


BarSource = Callable[[Player], BarText | None]


class _Clocks(dict[int, str]):
    def __missing__(self, seconds: int) -> str:
        if len(self) >= _CACHED_CLOCKS:
            self.clear()
        self[seconds] = clock(seconds)
        return self[seconds]


class ActionBarView(View):
    def __init__(self, clock: Clock, out: Outbox) -> None:
        self._clock, self._out = clock, out
        self._sources: dict[Activity, list[BarSource]] = {activity: [] for activity in Activity}
        self._lines: dict[str, dict[str, tuple[str, float | None, str]]] = {}
        """The bar of each player, by server."""
        self._stale: dict[Player, None] = {}
        """The players whose bar is rendered again in the next draw."""
        self._expiring: dict[int, list[Player]] = {}
        """The players whose bar may change by itself, by the second at which it does."""
        self._urgent: dict[str, dict[str, str]] = {}
        self._clocks = _Clocks()

    def add_source(self, activity: Activity, source: BarSource) -> None:
        """Adds a source for players who are doing that. The first that has a text wins."""
        self._sources[activity].append(source)

    @property
    def has_work(self) -> bool:
        return bool(self._lines or self._stale)

    def update(self, players: Collection[Player]) -> None:
        """A waiting player's bar is drawn with the rest. Any other change shows at once."""
        for player in players:
            if player.server is None:
                continue
            if player.activity is Activity.QUEUED:
                self._stale[player] = None
            elif (text := self._render(player)) is not None:
                self._urgent.setdefault(player.server, {})[player.id] = text

    def forget(self, player: Player) -> None:
        self._drop(player)

    def flush(self) -> None:
        urgent, self._urgent = self._urgent, {}
        for server, bars in urgent.items():
            rows = iter(bars.items())
            while batch := dict(islice(rows, _BARS_PER_MESSAGE)):
                self._out.send(server, ActionBars(bars=batch))

    def draw(self) -> Iterator[None]:
        for due in [each for each in self._expiring if each <= self._clock.now]:
            self._stale |= dict.fromkeys(self._expiring.pop(due))
        # Inputs between the steps add to the stale ones, so the count is fixed here.
        for count in range(1, len(self._stale) + 1):
            if self._stale:
                self._render(self._stale.popitem()[0])
            if count % _RENDERS_PER_STEP == 0:
                yield
        self._stale = dict(self._stale)  # A dict never gives back the room of a burst.
        drawn = 0
        for server in list(self._lines):
            drawn += self._draw_server(server)
            if drawn >= _BARS_PER_STEP:
                drawn = 0
                yield

    def _draw_server(self, server: str) -> int:
        lines, clocks, now = self._lines.get(server, {}), self._clocks, self._clock.now
        rows = iter(lines.items())
        while bars := {
            player: head if since is None else f"{head}{clocks[int(now - since)]}{tail}"
            for player, (head, since, tail) in islice(rows, _BARS_PER_MESSAGE)
        }:
            self._out.send(server, ActionBars(bars=bars))
        return len(lines)

    def _render(self, player: Player) -> str | None:
        """Returns the text to show now: empty if the bar has gone, None if there was none."""
        for source in self._sources[player.activity] if player.server else ():
            if bar := source(player):
                head, since, tail, valid_until = bar.head, bar.since, bar.tail, bar.valid_until
                self._lines.setdefault(player.server or "", {})[player.id] = head, since, tail
                if valid_until < math.inf:
                    self._expiring.setdefault(math.ceil(valid_until), []).append(player)
                waited = "" if since is None else self._clocks[int(self._clock.now - since)]
                return f"{head}{waited}{tail}"
        return "" if self._drop(player) else None

    def _drop(self, player: Player) -> bool:
        """Returns whether the player had a bar on the server that they are on."""
        self._stale.pop(player, None)
        lines = self._lines.get(server := player.server or "")
        if lines is None or lines.pop(player.id, None) is None:
            return False
        if not lines:
            del self._lines[server]
        return True
