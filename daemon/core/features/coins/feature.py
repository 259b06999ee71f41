"""A player's coins: /coins, and deposits and withdrawals by an admin or an economy plugin."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from daemon.config import Kit
from daemon.core.features.coins.actions import Deposit, Payment, Withdraw
from daemon.core.features.coins.requests import CoinsMoved, TransferCoins
from daemon.core.features.host import FeatureHost
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.commands import Verb, bare, number
from daemon.core.lobby.gates import Refusal, about_kit
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.state.env import Env
from daemon.core.state.profiles import Profiles
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import Action
from plugin_protocol.messages import Balance, Exchange, Exchanged, MoveCoins

_COINS = "kitqueue.coins"
_MAX_DIGITS = 12


def _refusal_for_stake(player: Player, kit: Kit) -> Refusal | None:
    if kit.stake and player.profile and player.profile.coins < kit.stake:
        return about_kit(kit, "not-enough-coins", stake=kit.stake, coins=player.profile.coins)
    return None


@dataclass(frozen=True, slots=True)
class Coins:
    env: Env
    servers: Servers
    profiles: Profiles

    def are_used(self) -> bool:
        """Whether coins can be staked or won on this network, or the owner asks for /coins."""
        config = self.env.settings.config
        is_staked = any(kit.stake for kit in self.env.settings.enabled_kits)
        return is_staked or any(it.coins for it in config.all_rewards) or "coins" in config.commands

    def show(self, player: Player) -> None:
        if player.profile:
            self.env.out.tell(player, "stats.coins", coins=player.profile.coins)
        else:
            self.env.out.tell(player, "refused.loading")

    def exchange(self, sign: int, player: Player, typed: str) -> None:
        """The player's server holds their money, so it makes the move and answers `exchanged`."""
        server, amount = self.servers.connected[player.server or ""], number(typed, _MAX_DIGITS)
        if amount is None:
            self.env.out.tell(player, "coins.usage")
        elif "coins" in server.scopes and server.status and server.status.has_economy:
            self.env.out.send(server.name, Exchange(player=player.id, amount=sign * amount))
        else:
            self.env.out.tell(player, "coins.no-economy")

    def exchanged(self, player: Player, message: Exchanged) -> None:
        way = "deposit" if message.amount > 0 else "withdrawal"
        key = "coins.failed" if message.outcome == "failed" else f"coins.{way}-{message.outcome}"
        self.env.out.tell(player, key, amount=abs(message.amount))

    def from_server(self, server: Server, message: MoveCoins) -> None:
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
        elif not self.env.store.is_up:
            defer()
        else:
            # Each server has keys of its own, so that two which count from 1 do not collide.
            key, now = f"server:{server.name}:{message.key}", self.env.clock.now
            self._move(TransferCoins(key, message.player, message.amount, now), reply, defer)

    def from_admin(self, caller: Caller, command: Payment, who: Identity) -> None:
        def committed(moved: CoinsMoved) -> None:
            if moved.outcome == "moved":
                caller.done(audit, "balance", player=who.name, coins=moved.balance)
            else:
                caller.fail("conflict", moved.outcome, player=who.name, coins=moved.balance)

        amount = -command.amount if isinstance(command, Withdraw) else command.amount
        audit = caller.audit("coins", who.player, amount=amount, key=command.key)
        op = TransferCoins(f"admin:{command.key}", who.player, amount, self.env.clock.now, audit)
        self._move(op, committed, caller.not_stored)

    def _move(self, op: TransferCoins, then: Callable[[CoinsMoved], None], failed: Action) -> None:
        def committed(moved: CoinsMoved) -> None:
            if op.amount:
                self.profiles.apply_balances({op.player: moved.balance})
            then(moved)

        self.env.store.ask(op, committed, failed=failed)


def install(host: FeatureHost) -> None:
    lobby = host.lobby
    coins = Coins(host.env, lobby.servers, lobby.profiles)
    exchanges = [
        Verb("deposit", _COINS, partial(coins.exchange, 1)),
        Verb("withdraw", _COINS, partial(coins.exchange, -1)),
    ]
    lobby.commands.add(
        Verb("coins", _COINS, bare(coins.show), verbs=exchanges, is_of_use=coins.are_used)
    )
    lobby.routes.from_player(Exchanged, coins.exchanged)
    lobby.routes.from_server(MoveCoins, coins.from_server)
    lobby.admin.add_for_player(Deposit, coins.from_admin, strangers=True)
    lobby.admin.add_for_player(Withdraw, coins.from_admin, strangers=True)
    lobby.gates.add_waiting_rule(_refusal_for_stake)
