"""The chest menus: categories, then a category's kits. An open one stays current.

A button stands for a choice. Turning a page is the menu's own affair, and the rest is for a flow.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from daemon.config import Kit, Styled
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.model.records import shown
from daemon.core.state.join_rules import JoinRules
from daemon.core.state.matches import Matches
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.queues import Queues
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import CloseMenu, Item, Menu, MenuClick, MenuClosed

_COLUMNS = 9
_PAGE_SIZE = 5 * _COLUMNS
_MAX_STACK = 64
_MENUS_PER_STEP = 10
_PREVIOUS, _BACK, _LEAVE, _NEXT = 0, 3, 5, 8
"""Columns of the bottom row."""


class _Page(NamedTuple):
    category: str | None
    number: int = 0


class Toggle(NamedTuple):
    kit: str


class LeaveAll:
    pass


_Choice = _Page | Toggle | LeaveAll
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


class MenuView:
    def __init__(
        self,
        settings: LiveSettings,
        out: Outbox,
        parties: Parties,
        queues: Queues,
        matches: Matches,
        rules: JoinRules,
    ) -> None:
        self._settings, self._out, self._rules = settings, out, rules
        self._parties, self._queues, self._matches = parties, queues, matches
        self.open: dict[Player, _OpenMenu] = {}
        self._count = 0

    def show(self, player: Player, category: str | None = None, page: int = 0) -> None:
        self._count += 1
        self.open[player] = _OpenMenu(self._count, category, page)
        self._send(player, self.open[player])

    def click(self, player: Player, message: MenuClick) -> Toggle | LeaveAll | None:
        menu = self.open.get(player)
        buttons = menu.buttons if menu and menu.id == message.menu else []
        choice = next((choice for item, choice in buttons if item.slot == message.slot), None)
        if isinstance(choice, _Page):
            self.show(player, *choice)
            return None
        return choice

    def forget(self, player: Player) -> None:
        self.open.pop(player, None)

    def closed(self, player: Player, message: MenuClosed) -> None:
        if player in self.open and self.open[player].id == message.menu:
            del self.open[player]

    def update(self, player: Player) -> None:
        menu = self.open.get(player)
        if menu and player.free:
            self._send(player, menu)
        elif menu:
            del self.open[player]
            self._out.send(player.server, CloseMenu(player=player.id))

    def draw(self) -> Iterator[None]:
        for count, player in enumerate(list(self.open), 1):
            self.update(player)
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
            buttons.append(button(_LEAVE, "barrier", "menu.leave-all", LeaveAll()))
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
        if kit.rated and player.profile:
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
            icon=kit.icon,
            name=voice.say("menu.kit", kit=voice.paint(kit.name)),
            lore=_lore(*texts),
            count=min(_MAX_STACK, max(1, queue.players)),
            glow=joined,
        )
        return item, Toggle(kit.id)

    def _invitation(self, player: Player, kit: Kit, joined: bool) -> Styled:
        refusal = self._rules.against_kit(player, kit, self._parties.size_of(player.id))
        if refusal and not joined:
            return Styled(refusal.text(player.voice))
        return player.voice.say("menu.click-to-leave" if joined else "menu.click-to-join")
