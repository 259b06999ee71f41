"""The action bar. All of it but the clock is rendered once, and again only when it changes."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from sys import intern

from daemon.config import Styled, Voice
from daemon.core.model.phrases import clock, fixed_text, listing
from daemon.core.model.player import Player
from daemon.core.pairing.pool import Reach
from daemon.core.rating.ranks import Division
from daemon.core.state.claims import Claims, Stage
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.queues import Queues
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import ActionBars

_KITS_SHOWN = 3
_BARS_PER_MESSAGE = 250
"""Well inside a frame, even when every kit's name is a gradient."""
_RENDERS_PER_STEP = 300
_BARS_PER_STEP = 5000
_CLOCK_MARK = Styled("\0")
_CACHED_TEXTS = 16384

_Line = tuple[str, float | None, str]
"""The text before the clock, the time from which it counts (None: no clock), the text after."""


class _Clocks(dict[int, str]):
    def __missing__(self, seconds: int) -> str:
        if len(self) >= _CACHED_TEXTS:
            self.clear()
        self[seconds] = clock(seconds)
        return self[seconds]


def _kit_list(voice: Voice, names: tuple[str, ...], more: int) -> str:
    text = listing(map(voice.paint, names))(voice)
    return voice.say("list.more", items=text, count=more) if more > 0 else text


def _band(voice: Voice, low: Division, high: Division) -> str:
    return voice.say("bar.band", low=voice.paint(low.label), high=voice.paint(high.label))


class ActionBarView:
    def __init__(
        self, clock: Clock, settings: LiveSettings, out: Outbox, queues: Queues, claims: Claims
    ) -> None:
        self._clock, self._settings, self._out = clock, settings, out
        self._queues, self._claims = queues, claims
        self._lines: dict[str, dict[str, _Line]] = {}
        """By server, then player."""
        self._stale: dict[Player, None] = {}
        self._widening: dict[int, list[Player]] = {}
        """By the second at which their band may change."""
        self._urgent: dict[str, dict[str, str]] = {}
        self._clocks = _Clocks()
        self._kit_list = lru_cache(_CACHED_TEXTS)(_kit_list)
        self._band = lru_cache(_CACHED_TEXTS)(_band)

    def update(self, player: Player) -> None:
        """A waiting player's bar is drawn with the rest; any other change shows at once."""
        if player.server is None:
            return
        if player.tickets:
            self._stale[player] = None
        elif claim := self._claims.of.get(player):
            asked = claim.stage is Stage.READY_CHECK and player not in claim.accepted
            text = fixed_text(player.voice, "bar.ready-check" if asked else "bar.loading")
            self._lines.setdefault(player.server, {})[player.id] = (text, None, "")
            self._urgent.setdefault(player.server, {})[player.id] = text
        elif self.forget(player):
            self._urgent.setdefault(player.server, {})[player.id] = ""

    def forget(self, player: Player) -> bool:
        """Whether they had a bar on the server that they are on."""
        self._stale.pop(player, None)
        server = player.server or ""
        lines = self._lines.get(server)
        if lines is None or lines.pop(player.id, None) is None:
            return False
        if not lines:
            del self._lines[server]
        return True

    def flush(self) -> None:
        urgent, self._urgent = self._urgent, {}
        for server, bars in urgent.items():
            rows = iter(bars.items())
            while batch := dict(islice(rows, _BARS_PER_MESSAGE)):
                self._out.send(server, ActionBars(bars=batch))

    def draw(self) -> Iterator[None]:
        for due in [each for each in self._widening if each <= self._clock.now]:
            self._stale |= dict.fromkeys(self._widening.pop(due))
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

    def _render(self, player: Player) -> None:
        if not player.tickets or player.server is None:
            return
        voice = player.voice
        first = next(iter(player.tickets.values()))
        queue = self._queues.by_kit[first.kit]
        reach = queue.pool.reach(first, self._clock.now)
        if math.isinf(reach.low) and math.isinf(reach.high):
            band: str = voice.say("bar.any-rank")
        elif queue.kit.elo.pair_by == "skill":
            band, reach = voice.say("bar.similar-skill"), Reach()  # Ranks would give it away.
        else:
            band = self._band(voice, *map(self._settings.ladder.division, (reach.low, reach.high)))
        names = tuple([self._settings.kit_name(kit) for kit in islice(player.tickets, _KITS_SHOWN)])
        kits = self._kit_list(voice, names, len(player.tickets) - _KITS_SHOWN)
        text = voice.say("bar.queued", kits=kits, clock=_CLOCK_MARK, band=band)
        head, mark, tail = text.partition(_CLOCK_MARK)
        line = intern(str(head)), first.since if mark else None, intern(tail.replace(mark, ""))
        self._lines.setdefault(player.server, {})[player.id] = line
        if reach.until < math.inf:
            self._widening.setdefault(math.ceil(reach.until), []).append(player)
