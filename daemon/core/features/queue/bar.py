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
from daemon.core.pairing.pool import Reach
from daemon.core.rating.ranks import Division
from daemon.core.state.clock import Clock
from daemon.core.state.settings import LiveSettings

_KITS_SHOWN = 3
_CLOCK_MARK = Styled("\0")
_CACHED_TEXTS = 16384


def _kit_list(voice: Voice, names: tuple[str, ...], more: int) -> str:
    text = listing(map(voice.paint, names))(voice)
    return voice.say("list.more", items=text, count=more) if more > 0 else text


def _band(voice: Voice, low: Division, high: Division) -> str:
    return voice.say("bar.band", low=voice.paint(low.label), high=voice.paint(high.label))


class QueueBar:
    def __init__(self, clock: Clock, settings: LiveSettings, queues: Queues) -> None:
        self._clock, self._settings, self._queues = clock, settings, queues
        self._kit_list = lru_cache(_CACHED_TEXTS)(_kit_list)
        self._band = lru_cache(_CACHED_TEXTS)(_band)

    def text_for(self, player: Player) -> BarText:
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
        since = first.since if mark else None
        return BarText(intern(str(head)), since, intern(tail.replace(mark, "")), reach.until)
