"""The text of a waiting player's action bar: their kits, their wait, and whom they can meet."""

import math
from functools import lru_cache
from itertools import islice
from sys import intern

from daemon.config import Styled, Voice
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.action_bars import BarText
from daemon.core.model.phrases import listing
from daemon.core.model.player import Player
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings

_KITS_SHOWN = 3
_CLOCK_MARK = Styled("\0")
_CACHED_TEXTS = 16384


def _text(
    voice: Voice, names: tuple[str, ...], more: int, band: str | tuple[str, str]
) -> tuple[str, bool, str]:
    """Returns the text before the clock, whether there is a clock, and the text after it.

    `band` is a lang key, or the labels of the lowest and the highest division within reach.
    """
    kits = listing(map(voice.paint, names))(voice)
    if more > 0:
        kits = voice.say("list.more", items=kits, count=more)
    if isinstance(band, str):
        reach = voice.say(band)
    else:
        reach = voice.say("bar.band", low=voice.paint(band[0]), high=voice.paint(band[1]))
    text = voice.say("bar.queued", kits=kits, clock=_CLOCK_MARK, band=reach)
    head, mark, tail = text.partition(_CLOCK_MARK)
    return intern(str(head)), bool(mark), intern(tail.replace(mark, ""))


class QueueBar:
    def __init__(self, clock: Clock, settings: LiveSettings, queues: Queues) -> None:
        self._clock, self._settings, self._queues = clock, settings, queues
        self._text = lru_cache(_CACHED_TEXTS)(_text)

    def text_for(self, player: Player) -> BarText:
        first = next(iter(player.tickets.values()))
        queue, division = self._queues.by_kit[first.kit], self._settings.ladder.division
        low, high, until = queue.pool.reach(first, self._clock.now)
        band: str | tuple[str, str]
        if math.isinf(low) and math.isinf(high):
            band = "bar.any-rank"
        elif queue.kit.elo.pair_by == "skill":
            band, until = "bar.similar-skill", math.inf  # Ranks would give it away.
        else:
            band = division(low).label, division(high).label
        names = tuple(map(self._settings.kit_name, islice(player.tickets, _KITS_SHOWN)))
        more = len(player.tickets) - _KITS_SHOWN
        head, has_clock, tail = self._text(player.voice, names, more, band)
        return BarText(head, first.since if has_clock else None, tail, until)
