"""All that stays on a player's screen, kept in step with the player table."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from daemon.core.matches.section import MatchSection
from daemon.core.model.phrases import Phrase
from daemon.core.model.player import Player
from daemon.core.queues.section import QueueSection
from daemon.core.views.action_bars import ActionBars
from daemon.core.views.hotbar import HotbarItem
from daemon.core.views.menus import Menus
from daemon.core.views.teaser import Teaser
from daemon.core.world import World

_MAX_BROADCASTS = 8
_CHATS_PER_STEP = 500


class Screens:
    def __init__(self, world: World, queues: QueueSection, matches: MatchSection) -> None:
        self._world = world
        self.bars = ActionBars(world, queues.board, matches.claims)
        self.teaser = Teaser(world, queues.board)
        self.menus = Menus(world, queues, matches.table)
        self.hotbar = HotbarItem(world)
        self.broadcasts: deque[tuple[Phrase, Iterator[Player]]] = deque(maxlen=_MAX_BROADCASTS)

    def update(self, player: Player) -> None:
        self.bars.update(player)
        self.teaser.update(player)
        self.menus.update(player)

    def forget(self, player: Player) -> None:
        """They are leaving their server, and all that it showed them."""
        self.bars.forget(player)
        self.teaser.forget(player)
        self.menus.open.pop(player, None)

    def flush(self) -> None:
        self.bars.flush()
        self.teaser.flush()

    def broadcast(self, text: Phrase) -> None:
        """Tells everyone, a slice at a time, in the next draw."""
        self.broadcasts.append((text, iter(list(self._world.players.values()))))

    def draw(self) -> Iterator[None]:
        self.teaser.rotate()
        yield from self.bars.draw()
        while self.broadcasts:
            text, audience = self.broadcasts[0]
            players = list(islice(audience, _CHATS_PER_STEP))
            for player in players:
                self._world.out.chat(player, text(player.voice))
            if not players:
                self.broadcasts.popleft()
            yield
        yield from self.menus.draw()
