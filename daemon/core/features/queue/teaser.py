"""The boss bar that shows the lobby one waiting player at a time.

Viewers share one bar per server, language and colour profile, so the cost follows who came and
went, not how many watch.
"""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from daemon.config import Kit, Voice
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.screens import View
from daemon.core.model.phrases import listing
from daemon.core.model.player import Player
from daemon.core.rating.ranks import global_rating
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons
from plugin_protocol.messages import MAX_BATCH, Teaser

_VIEWING_STATES = frozenset({"available", "editing-kit", "pvp-zone"})


@dataclass(slots=True, eq=False)
class _Bar:
    server: str
    voice: Voice
    viewers: int = 0
    added: dict[str, None] = field(default_factory=dict)
    removed: dict[str, None] = field(default_factory=dict)
    showing: tuple[str | None, str | None] = (None, None)


class TeaserView(View):
    def __init__(self, env: Env, players: Players, seasons: Seasons, queues: Queues) -> None:
        self._clock, self._settings, self._out = env.clock, env.settings, env.out
        self._players, self._seasons, self._queues = players, seasons, queues
        self._bars: dict[tuple[str, Voice], _Bar] = {}
        self._changed: dict[_Bar, None] = {}
        self._texts: dict[Voice, str | None] = {}
        self._teased: dict[Player, int] = {}
        """Everyone whom the bar may name, in the order they came, with the round at that time."""
        self._present_round = 0
        self._featured: Player | None = None
        self._round = 0
        """The round in which the featured player began to wait."""
        self._last_round = 0
        """The latest round whose players were put in `_upcoming`."""
        self._rotate_at = 0.0
        self._upcoming: deque[tuple[Player, int]] = deque()

    def update(self, players: Collection[Player]) -> None:
        is_enabled = self._settings.config.queue.teaser_enabled
        for player in players:
            if player.tickets and self._kits_of(player):
                self._teased.setdefault(player, self._present_round)
            elif player in self._teased:
                del self._teased[player]
            if player is self._featured:
                self._redraw()
            watches = is_enabled and player.state in _VIEWING_STATES and not player.in_match
            voice = player.voice if watches and player.server else None
            if voice is not player.teaser_voice:
                self._move(player, voice)

    def _move(self, player: Player, voice: Voice | None) -> None:
        """Moves a viewer to the bar in that voice, or takes them off theirs."""
        if bar := self._bar_of(player):
            self._take_off(player, bar)
        if voice and player.server:
            self._put_on(player, player.server)
        elif bar:
            bar.removed[player.id] = None

    def forget(self, player: Player) -> None:
        """Their server knows that they left, so it is not told to take them off the bar."""
        if bar := self._bar_of(player):
            self._take_off(player, bar)

    def draw(self) -> Iterator[None]:
        if self._featured and self._clock.now >= self._rotate_at:
            self._feature_next()
        return iter(())

    def flush(self) -> None:
        waiting = self._teased
        if waiting.get(self._featured) != self._round if self._featured else waiting:
            self._feature_next()
        changed, self._changed = self._changed, {}
        for bar in changed:
            if bar.voice not in self._texts:
                self._texts[bar.voice] = self._text(bar.voice)
            self._send(bar, self._texts[bar.voice])
            if not bar.viewers:
                del self._bars[bar.server, bar.voice]

    def _feature_next(self) -> None:
        waiting, earlier = self._teased, self._featured
        while self._upcoming and waiting.get(self._upcoming[0][0]) != self._upcoming[0][1]:
            self._upcoming.popleft()
        if not self._upcoming:
            later = takewhile(lambda it: it[1] > self._last_round, reversed(waiting.items()))
            self._upcoming = deque(list(later)[::-1] or waiting.items())
            self._last_round = self._present_round
            self._present_round += 1
        self._featured, self._round = self._upcoming.popleft() if self._upcoming else (None, 0)
        self._rotate_at = self._clock.now + self._settings.config.queue.teaser_rotation_seconds
        if self._featured is not earlier:
            self._redraw()

    def _kits_of(self, player: Player) -> list[Kit]:
        """The queues that the player may be shown to wait in."""
        return [kit for kit in map(self._queues.kit_of, player.tickets.values()) if kit.teaser]

    def _redraw(self) -> None:
        self._changed, self._texts = dict.fromkeys(self._bars.values()), {}

    def _text(self, voice: Voice) -> str | None:
        player = self._featured
        if player is None:
            return None
        most = self._settings.config.queue.teaser_max_kits_shown
        shown, teased = [], self._kits_of(player)
        for kit in teased[:most]:
            icon = voice.paint(self._settings.ladder.division(player.rating(kit)).icon)
            name, is_unranked = voice.paint(kit.name), self._settings.is_unranked(player, kit.id)
            shown.append(name if is_unranked else voice.say("teaser.kit", icon=icon, kit=name))
        kits, more = listing(shown, most)(voice), len(teased) - most
        if more <= 0:
            return str(voice.say("teaser.text", player=player.name, kits=kits))
        rating = global_rating(
            player.profile, self._settings.config, self._seasons.shared.rules.starts
        )
        rank = voice.paint(self._settings.ladder.division(rating).label)
        if self._settings.is_unranked(player, None):
            rank = voice.say("stats.unranked")
        text = voice.say("teaser.text-more", player=player.name, kits=kits, count=more, rank=rank)
        return str(text)

    def _send(self, bar: _Bar, text: str | None) -> None:
        featured = self._featured.id if self._featured else None
        added, removed = list(bar.added), list(bar.removed)
        is_new_text = bar.viewers > 0 and bar.showing != (text, featured)
        bar.added, bar.removed, bar.showing = {}, {}, (text, featured)
        for start in range(0, max(len(added), len(removed), is_new_text), MAX_BATCH):
            message = Teaser(
                bar=bar.voice.key,
                text=text,
                featured=featured,
                add=added[start : start + MAX_BATCH],
                remove=removed[start : start + MAX_BATCH],
            )
            self._out.send(bar.server, message)

    def _bar_of(self, player: Player) -> _Bar | None:
        voice = player.teaser_voice
        return self._bars[player.server, voice] if voice and player.server else None

    def _put_on(self, player: Player, server: str) -> None:
        key = (server, player.voice)
        bar = self._bars.get(key) or self._bars.setdefault(key, _Bar(*key))
        self._players.note_teaser(player, player.voice)
        bar.viewers += 1
        bar.removed.pop(player.id, None)
        bar.added[player.id] = self._changed[bar] = None

    def _take_off(self, player: Player, bar: _Bar) -> None:
        self._players.note_teaser(player, None)
        bar.viewers -= 1
        bar.added.pop(player.id, None)
        self._changed[bar] = None
