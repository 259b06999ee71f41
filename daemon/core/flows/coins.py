"""Deposits and withdrawals, by an admin or by a bridge for an economy plugin."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from daemon.core.flows.profiles import Profiles
from daemon.core.model.storage import CoinsMoved, TransferCoins
from daemon.core.state.clock import Clock
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import Action, StoreClient
from plugin_protocol.messages import Balance, MoveCoins


@dataclass(frozen=True, slots=True)
class CoinTransfers:
    clock: Clock
    store: StoreClient
    servers: Servers
    profiles: Profiles

    def move(self, op: TransferCoins, then: Callable[[CoinsMoved], None], failed: Action) -> None:
        def committed(moved: CoinsMoved) -> None:
            if op.amount:
                self.profiles.apply_balances({op.player: moved.balance})
            then(moved)

        self.store.ask(op, committed, failed=failed)

    def requested(self, server: Server, message: MoveCoins) -> None:
        reject = partial(self.servers.reject, server, message.id)
        defer = partial(self.servers.defer, server, message.id)

        def reply(moved: CoinsMoved) -> None:
            if moved.outcome == "moved":
                self.servers.reply(server, Balance(id=message.id, coins=moved.balance))
            elif moved.outcome == "insufficient":
                reject("insufficient-coins", f"The player has only {moved.balance} coins.")
            else:
                problem = f"The key {message.key} was used for another player or amount."
                reject("key-reused", problem)

        if "coins" not in server.scopes:
            problem = f"Moving coins needs the coins scope, under bridge.servers.{server.name}."
            reject("forbidden", problem)
        elif not self.store.is_up:
            defer()
        else:
            # Each server has keys of its own, so that two which count from 1 do not collide.
            key = f"server:{server.name}:{message.key}"
            self.move(
                TransferCoins(key, message.player, message.amount, self.clock.now), reply, defer
            )
