"""All that stays on a player's screen, and their memo, kept in step with the player table."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from daemon.core.model.phrases import Phrase, fixed_text
from daemon.core.model.player import Player
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.settings import LiveSettings
from daemon.core.views.action_bars import ActionBarView
from daemon.core.views.memos import MemoView
from daemon.core.views.menus import MenuView
from daemon.core.views.teaser import TeaserView
from plugin_protocol.messages import Hotbar, Item

_MAX_BROADCASTS = 8
_CHATS_PER_STEP = 500


@dataclass(slots=True)
class Screens:
    settings: LiveSettings
    out: Outbox
    players: Players
    memos: MemoView
    bars: ActionBarView
    teaser: TeaserView
    menus: MenuView
    _broadcasts: deque[tuple[Phrase, Iterator[Player]]] = field(
        init=False, default_factory=lambda: deque(maxlen=_MAX_BROADCASTS)
    )

    @property
    def has_work(self) -> bool:
        return bool(self._broadcasts or self.menus.open)

    def update(self, changed: Iterable[Player]) -> None:
        for player in changed:
            self.memos.update(player)
            self.bars.update(player)
            self.teaser.update(player)
            if player in self.menus.open:
                self.menus.update(player)

    def forget(self, player: Player) -> None:
        """They are leaving their server, and all that it showed them."""
        self.memos.forget(player)
        self.bars.forget(player)
        self.teaser.forget(player)
        self.menus.forget(player)

    def flush(self) -> None:
        self.bars.flush()
        self.teaser.flush()

    def send_hotbar(self, player: Player) -> None:
        rules, item = self.settings.config.queue, None
        names = self.settings.config.names_of("queue")
        if rules.hotbar_item and names:
            name = fixed_text(player.voice, "hotbar.name")
            item = Item(slot=rules.hotbar_slot, icon=rules.hotbar_item, name=name)
        command = f"/{names[0]}" if names else ""
        self.out.send(player.server, Hotbar(player=player.id, item=item, command=command))

    def broadcast(self, text: Phrase) -> None:
        """Tells everyone, a slice at a time, in the next draw."""
        self._broadcasts.append((text, iter(list(self.players.by_id.values()))))

    def draw(self) -> Iterator[None]:
        self.teaser.rotate()
        yield from self.bars.draw()
        while self._broadcasts:
            text, audience = self._broadcasts[0]
            players = list(islice(audience, _CHATS_PER_STEP))
            for player in players:
                self.out.chat(player, text)
            if not players:
                self._broadcasts.popleft()
            yield
        yield from self.menus.draw()
