"""Deposits and withdrawals, by an admin or by a bridge for an economy plugin."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from daemon.core.features.coins.requests import CoinsMoved, TransferCoins
from daemon.core.flows.profiles import Profiles
from daemon.core.model.player import Player
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import Action, StoreClient
from plugin_protocol.messages import Balance, Exchange, Exchanged, MoveCoins


@dataclass(frozen=True, slots=True)
class CoinTransfers:
    clock: Clock
    out: Outbox
    store: StoreClient
    servers: Servers
    profiles: Profiles

    def move(self, op: TransferCoins, then: Callable[[CoinsMoved], None], failed: Action) -> None:
        def committed(moved: CoinsMoved) -> None:
            if op.amount:
                self.profiles.apply_balances({op.player: moved.balance})
            then(moved)

        self.store.ask(op, committed, failed=failed)

    def exchange(self, player: Player, amount: int) -> None:
        """The player's server holds their money, so it makes the move and answers `exchanged`."""
        server = self.servers.connected[player.server or ""]
        if "coins" in server.scopes and server.status and server.status.has_economy:
            self.out.send(server.name, Exchange(player=player.id, amount=amount))
        else:
            self.out.tell(player, "coins.no-economy")

    def exchanged(self, player: Player, message: Exchanged) -> None:
        way = "deposit" if message.amount > 0 else "withdrawal"
        key = "coins.failed" if message.outcome == "failed" else f"coins.{way}-{message.outcome}"
        self.out.tell(player, key, amount=abs(message.amount))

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
