"""The lobby items: one opens the menu, and one leaves the queues while a player is in any."""

from collections.abc import Collection, Iterator

from daemon.config import Voice
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.screens import View
from daemon.core.model.phrases import fixed_text
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from plugin_protocol.messages import Hotbar, HotbarExtra, Item

_PLAYERS_PER_STEP = 500

_Items = tuple[Item | None, str, list[HotbarExtra]]


class HotbarView(View):
    def __init__(self, env: Env, players: Players, queues: Queues) -> None:
        self._clock, self._settings, self._out = env.clock, env.settings, env.out
        self._players, self._queues = players, queues
        self._later: dict[Player, None] = {}
        """The players to look at in the next draw."""
        self._made: dict[tuple[Voice, bool], _Items] = {}

    def reconfigure(self, _: object) -> None:
        self._made = {}

    @property
    def has_work(self) -> bool:
        return bool(self._later)

    def update(self, players: Collection[Player]) -> None:
        """The item to leave comes with the next draw, by when many a wait is over."""
        for player in players:
            if player.tickets and player.hotbar:
                self._later[player] = None
            else:
                self._show(player)

    def draw(self) -> Iterator[None]:
        later, self._later = self._later, {}
        for count, player in enumerate(later, 1):
            self._show(player)
            if count % _PLAYERS_PER_STEP == 0:
                yield

    def _show(self, player: Player) -> None:
        """A server gives the items only to available players, so nobody else is sent any."""
        if player.server is None or player.state != "available" or player.in_match:
            return
        if player.is_sent_away(self._clock.now):
            self._later[player] = None  # They need the items only if the transfer fails.
            return
        key = player.voice, bool(player.tickets or player.id in self._queues.pending)
        items = self._made.get(key) or self._made.setdefault(key, self._make(*key))
        if items is not player.hotbar:
            self._players.note_hotbar(player, items)
            item, command, extras = items
            hotbar = Hotbar(player=player.id, item=item, command=command, extras=extras)
            self._out.send(player.server, hotbar)

    def forget(self, player: Player) -> None:
        self._players.note_hotbar(player, None)

    def _make(self, voice: Voice, is_waiting: bool) -> _Items:
        config = self._settings.config
        rules, opens, leaves = config.queue, config.names_of("queue"), config.names_of("leavequeue")
        if is_waiting and not (rules.leave_item and leaves):
            return self._made.setdefault((voice, False), self._make(voice, False))
        item, extras = None, []
        if rules.hotbar_item and opens:
            name = fixed_text(voice, "hotbar.name")
            item = Item(slot=rules.hotbar_slot, icon=rules.hotbar_item, name=name)
        if is_waiting and rules.leave_item:
            name = fixed_text(voice, "hotbar.leave")
            leave = Item(slot=rules.leave_slot, icon=rules.leave_item, name=name)
            extras = [HotbarExtra(item=leave, command=f"/{leaves[0]}")]
        if item and extras and item.slot == rules.leave_slot:
            item = None  # The two share a slot, so one takes the other's place.
        return item, f"/{opens[0]}" if opens else "", extras
