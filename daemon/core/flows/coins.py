"""Deposits and withdrawals, by an admin or by a bridge for an economy plugin."""

from collections.abc import Callable

from daemon.core.model.storage import CoinsMoved, TransferCoins
from daemon.core.profiles import Profiles
from daemon.core.servers import Server
from daemon.core.world import World
from plugin_protocol.messages import Balance, MoveCoins


class Coins:
    def __init__(self, world: World, profiles: Profiles) -> None:
        self._world = world
        self._profiles = profiles

    def move(self, key: str, player: str, amount: int, then: Callable[[CoinsMoved], None]) -> None:
        def committed(moved: CoinsMoved) -> None:
            if amount:
                self._profiles.apply_balances({player: moved.balance})
            then(moved)

        self._world.out.ask(TransferCoins(key, player, amount, self._world.now), committed)

    def requested(self, server: Server, message: MoveCoins) -> None:
        world, out = self._world, self._world.out

        def reply(moved: CoinsMoved) -> None:
            if not world.servers.is_current(server):
                return
            if moved.outcome == "moved":
                out.send(server.name, Balance(id=message.id, coins=moved.balance))
            elif moved.outcome == "insufficient":
                problem = f"The player has only {moved.balance} coins."
                out.reject(server.name, message.id, "insufficient-coins", problem)
            else:
                problem = f"The key {message.key} was used for another player or amount."
                out.reject(server.name, message.id, "key-reused", problem)

        if "coins" not in server.scopes:
            problem = f"Moving coins needs the coins scope, under bridge.servers.{server.name}."
            out.reject(server.name, message.id, "forbidden", problem)
        elif not world.store_up:
            out.defer(server.name, message.id)
        else:
            # Each server has keys of its own, so that two which count from 1 do not collide.
            self.move(f"server:{server.name}:{message.key}", message.player, message.amount, reply)
