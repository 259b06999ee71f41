"""The chest menus: categories, then a category's kits. An open one stays current."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from daemon.config import Kit, Styled
from daemon.core.matches.table import MatchTable
from daemon.core.model.phrases import duration
from daemon.core.model.player import Player
from daemon.core.model.records import shown
from daemon.core.queues.section import QueueSection
from daemon.core.world import World
from plugin_protocol.messages import CloseMenu, Item, Menu, MenuClick, MenuClosed

_COLUMNS = 9
_PAGE_SIZE = 5 * _COLUMNS
_MAX_STACK = 64
_MENUS_PER_STEP = 10
_PREVIOUS, _BACK, _LEAVE, _NEXT = 0, 3, 5, 8
"""Columns of the bottom row."""

_Button = tuple[Item, Callable[[], object]]


@dataclass(slots=True, eq=False)
class _OpenMenu:
    id: int
    category: str | None
    page: int
    rows: int = 0
    buttons: list[_Button] = field(default_factory=list)


def _lore(*texts: str) -> list[str]:
    return [line for text in texts for line in text.splitlines()]


class Menus:
    def __init__(self, world: World, queues: QueueSection, matches: MatchTable) -> None:
        self._world = world
        self._queues = queues
        self._matches = matches
        self.open: dict[Player, _OpenMenu] = {}
        self._count = 0

    def show(self, player: Player, category: str | None = None, page: int = 0) -> None:
        self._count += 1
        self.open[player] = _OpenMenu(self._count, category, page)
        self._send(player, self.open[player])

    def click(self, player: Player, message: MenuClick) -> None:
        menu = self.open.get(player)
        if menu and menu.id == message.menu:
            for item, action in menu.buttons:
                if item.slot == message.slot:
                    action()

    def closed(self, player: Player, message: MenuClosed) -> None:
        if player in self.open and self.open[player].id == message.menu:
            del self.open[player]

    def update(self, player: Player) -> None:
        menu = self.open.get(player)
        if menu and player.free:
            self._send(player, menu)
        elif menu:
            del self.open[player]
            self._world.out.send(player.server, CloseMenu(player=player.id))

    def draw(self) -> Iterator[None]:
        for count, player in enumerate(list(self.open), 1):
            self.update(player)
            if count % _MENUS_PER_STEP == 0:
                yield

    def _send(self, player: Player, menu: _OpenMenu) -> None:
        voice, categories = player.voice, self._world.kits.categories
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
            self._world.out.send(player.server, message)
        menu.rows, menu.buttons = rows, buttons

    def _bottom_row(self, player: Player, menu: _OpenMenu, first: int, total: int) -> list[_Button]:
        def button(column: int, icon: str, key: str, action: Callable[[], object]) -> _Button:
            return Item(slot=first + column, icon=icon, name=player.voice.say(key)), action

        turn_to, buttons = partial(self.show, player, menu.category), []
        if menu.page:
            buttons.append(
                button(_PREVIOUS, "paper", "menu.previous", partial(turn_to, menu.page - 1))
            )
        if total > (menu.page + 1) * _PAGE_SIZE:
            buttons.append(button(_NEXT, "paper", "menu.next", partial(turn_to, menu.page + 1)))
        if menu.category is not None:
            buttons.append(button(_BACK, "arrow", "menu.back", partial(self.show, player)))
        if self._queues.entrance.kits_of(player):
            leave = partial(self._queues.joining.leave_all, player)
            buttons.append(button(_LEAVE, "barrier", "menu.leave-all", leave))
        return buttons

    def _category_button(self, player: Player, category: str, slot: int) -> _Button:
        world, voice = self._world, player.voice
        kits = world.kits.categories[category]
        waiting = sum(self._queues.board.queues[kit.id].players for kit in kits)
        fighting = sum(self._matches.fighting[kit.id] for kit in kits)
        item = Item(
            slot=slot,
            icon=world.config.category_icons.get(category, kits[0].icon),
            name=voice.say("menu.category", category=voice.paint(category)),
            lore=_lore(voice.say("menu.counts", waiting=waiting, fighting=fighting)),
            glow=any(kit.id in player.tickets for kit in kits),
        )
        return item, partial(self.show, player, category)

    def _kit_button(self, player: Player, kit: Kit, slot: int) -> _Button:
        voice, queue = player.voice, self._queues.board.queues[kit.id]
        joined = kit.id in self._queues.entrance.kits_of(player)
        fighting = self._matches.fighting[kit.id]
        texts = [voice.say("menu.counts", waiting=queue.players, fighting=fighting)]
        if kit.rated and player.profile:
            rating = player.rating(kit)
            rank = voice.paint(self._world.ladder.division(rating).label)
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
        return item, partial(self._toggle, player, kit.id)

    def _invitation(self, player: Player, kit: Kit, joined: bool) -> Styled:
        refusal = self._queues.rules.against_kit(
            player, kit, self._queues.parties.size_of(player.id)
        )
        if refusal and not joined:
            return Styled(refusal.text(player.voice))
        return player.voice.say("menu.click-to-leave" if joined else "menu.click-to-join")

    def _toggle(self, player: Player, kit_id: str) -> None:
        if kit := self._world.config.kits.get(kit_id):
            self._queues.joining.toggle(player, kit)
