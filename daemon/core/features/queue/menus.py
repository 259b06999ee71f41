"""The chest menus: categories, then a category's kits. An open one stays current."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from daemon.config import Kit, Styled
from daemon.core.features.queue.joining import Joining
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.gates import Gates
from daemon.core.lobby.screens import View
from daemon.core.match.matches import Matches
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.model.records import shown
from daemon.core.state.env import Env
from plugin_protocol.messages import CloseMenu, Item, Menu, MenuClick, MenuClosed

_COLUMNS = 9
_PAGE_SIZE = 5 * _COLUMNS
_MAX_STACK = 64
_MENUS_PER_STEP = 10
_PREVIOUS, _BACK, _LEAVE, _NEXT = 0, 3, 5, 8
_SHORTCUTS = 4, 6, 2, 7
"""These are the columns of the bottom row."""


class _Page(NamedTuple):
    category: str | None
    number: int = 0


_Choice = _Page | Callable[[Player], object]
Shortcut = Callable[[Player, int], tuple[Item, Callable[[Player], object]] | None]
"""Makes a button in the given slot for a player, with what a click does. None leaves it out."""
_Button = tuple[Item, _Choice]


@dataclass(slots=True, eq=False)
class _OpenMenu:
    id: int
    category: str | None
    page: int
    rows: int = 0
    buttons: list[_Button] = field(default_factory=list)


def _lore(*texts: str) -> list[str]:
    return [line for text in texts for line in text.splitlines()]


class MenuView(View):
    def __init__(
        self,
        env: Env,
        gates: Gates,
        queues: Queues,
        matches: Matches,
        joining: Joining,
        leaving: Leaving,
    ) -> None:
        self._settings, self._out, self._gates = env.settings, env.out, gates
        self._queues, self._matches = queues, matches
        self._joining, self._leaving = joining, leaving
        self.open: dict[Player, _OpenMenu] = {}
        self._count = 0
        self._shortcuts: list[Shortcut] = []

    def add_shortcut(self, shortcut: Shortcut) -> None:
        """Gives another feature a button in the bottom row. There is room for four."""
        self._shortcuts.append(shortcut)

    @property
    def has_work(self) -> bool:
        return bool(self.open)

    def show(self, player: Player, category: str | None = None, page: int = 0) -> None:
        self._count += 1
        self.open[player] = _OpenMenu(self._count, category, page)
        self._send(player, self.open[player])

    def click(self, player: Player, message: MenuClick) -> None:
        menu = self.open.get(player)
        buttons = menu.buttons if menu and menu.id == message.menu else []
        choice = next((choice for item, choice in buttons if item.slot == message.slot), None)
        if isinstance(choice, _Page):
            self.show(player, *choice)
        elif choice:
            choice(player)

    def forget(self, player: Player) -> None:
        self.open.pop(player, None)

    def closed(self, player: Player, message: MenuClosed) -> None:
        if player in self.open and self.open[player].id == message.menu:
            del self.open[player]

    def update(self, players: Collection[Player]) -> None:
        for player in [each for each in players if each in self.open] if self.open else ():
            self._refresh(player)

    def _refresh(self, player: Player) -> None:
        menu = self.open.get(player)
        if menu and player.free:
            self._send(player, menu)
        elif menu:
            del self.open[player]
            self._out.send(player.server, CloseMenu(player=player.id))

    def draw(self) -> Iterator[None]:
        for count, player in enumerate(list(self.open), 1):
            self._refresh(player)
            if count % _MENUS_PER_STEP == 0:
                yield

    def _send(self, player: Player, menu: _OpenMenu) -> None:
        voice, categories = player.voice, self._settings.categories
        if menu.category is None:
            entries: Sequence[Callable[[int], _Button]] = [
                partial(self._category_button, player, category) for category in categories
            ]
            title = voice.say("menu.title")
        else:
            kits = categories.get(menu.category, [])
            entries = [partial(self._kit_button, player, kit) for kit in kits]
            title = voice.say("menu.category-title", category=voice.paint(menu.category))
        page = entries[menu.page * _PAGE_SIZE :][:_PAGE_SIZE]
        rows = max(1, math.ceil(len(page) / _COLUMNS)) + 1
        if menu.rows not in (0, rows):
            # A reload changed its size, which an open chest cannot do.
            self.show(player, menu.category)
            return
        margin = (_COLUMNS - len(page)) // 2 if len(page) < _COLUMNS else 0
        buttons = [entry(margin + index) for index, entry in enumerate(page)]
        buttons += self._bottom_row(player, menu, (rows - 1) * _COLUMNS, len(entries))
        items = [item for item, _ in buttons]
        if not menu.rows or items != [item for item, _ in menu.buttons]:
            message = Menu(
                player=player.id,
                menu=menu.id,
                title=title,
                rows=rows,
                items=items,
                refresh=bool(menu.rows),
            )
            self._out.send(player.server, message)
        menu.rows, menu.buttons = rows, buttons

    def _bottom_row(self, player: Player, menu: _OpenMenu, first: int, total: int) -> list[_Button]:
        def button(column: int, icon: str, key: str, choice: _Choice) -> _Button:
            return Item(slot=first + column, icon=icon, name=player.voice.say(key)), choice

        turn_to, buttons = partial(_Page, menu.category), []
        if menu.page:
            buttons.append(button(_PREVIOUS, "paper", "menu.previous", turn_to(menu.page - 1)))
        if total > (menu.page + 1) * _PAGE_SIZE:
            buttons.append(button(_NEXT, "paper", "menu.next", turn_to(menu.page + 1)))
        if menu.category is not None:
            buttons.append(button(_BACK, "arrow", "menu.back", _Page(None)))
        if self._queues.kits_of(player):
            buttons.append(button(_LEAVE, "barrier", "menu.leave-all", self._leaving.leave_all))
        for shortcut, column in zip(self._shortcuts, _SHORTCUTS, strict=False):
            if made := shortcut(player, first + column):
                buttons.append(made)
        return buttons

    def _category_button(self, player: Player, category: str, slot: int) -> _Button:
        voice = player.voice
        kits = self._settings.categories[category]
        waiting = sum(self._queues.by_kit[kit.id].players for kit in kits)
        fighting = sum(self._matches.fighting[kit.id] for kit in kits)
        item = Item(
            slot=slot,
            icon=self._settings.category_icons.get(category, kits[0].icon),
            name=voice.say("menu.category", category=voice.paint(category)),
            lore=_lore(voice.say("menu.counts", waiting=waiting, fighting=fighting)),
            glow=any(kit.id in player.tickets for kit in kits),
        )
        return item, _Page(category)

    def _kit_button(self, player: Player, kit: Kit, slot: int) -> _Button:
        voice, queue = player.voice, self._queues.by_kit[kit.id]
        joined = kit.id in self._queues.kits_of(player)
        fighting = self._matches.fighting[kit.id]
        texts = [voice.say("menu.counts", waiting=queue.players, fighting=fighting)]
        if kit.rated and (placing := self._settings.placement_progress(player.standing(kit.id))):
            texts.append(voice.say("menu.placing", **placing))
        elif kit.rated and player.profile:
            rating = player.rating(kit)
            rank = voice.paint(self._settings.ladder.division(rating).label)
            texts.append(voice.say("menu.rank", rank=rank, rating=shown(rating)))
        if kit.stake:
            texts.append(voice.say("menu.stake", stake=kit.stake))
        if queue.estimate is None:
            texts.append(voice.say("menu.no-estimate"))
        else:
            texts.append(voice.say("menu.estimate", time=duration(queue.estimate)(voice)))
        texts.append(self._invitation(player, kit, joined))
        item = Item(
            slot=slot,
            icon="barrier" if self._gates.refusal_if_unhosted(kit) else kit.icon,
            name=voice.say("menu.kit", kit=voice.paint(kit.name)),
            lore=_lore(*texts),
            count=min(_MAX_STACK, max(1, queue.players)),
            glow=joined,
        )
        return item, partial(self._toggle, kit.id)

    def _toggle(self, kit_id: str, player: Player) -> None:
        if kit := self._settings.kits.get(kit_id):
            self._joining.toggle(player, kit)

    def _invitation(self, player: Player, kit: Kit, joined: bool) -> Styled:
        refusal = self._gates.refusal_to_join(player, kit)
        if refusal and not joined:
            return Styled(refusal.text(player.voice))
        return player.voice.say("menu.click-to-leave" if joined else "menu.click-to-join")
