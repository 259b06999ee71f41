"""The lobby item that opens the menu."""

from daemon.core.model.player import Player
from daemon.core.world import World
from plugin_protocol.messages import Hotbar, Item


class HotbarItem:
    def __init__(self, world: World) -> None:
        self._world = world

    def send(self, player: Player) -> None:
        rules, item = self._world.config.queue, None
        if rules.hotbar_item:
            name = player.voice.say("hotbar.name")
            item = Item(slot=rules.hotbar_slot, icon=rules.hotbar_item, name=name)
        self._world.out.send(player.server, Hotbar(player=player.id, item=item, command="/queue"))
