"""Takes rewards to their winners: tells those who are online, and has servers run the commands.

A command goes to the winner's own server once they are out of any fight. If they are offline, or
their server runs no commands, it goes to a lobby, unless it has to wait for their login.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from daemon.core.features.rewards.requests import (
    ConfirmRewards,
    Delivery,
    Order,
    ReadOrders,
    Recipient,
    Reward,
    TakeRewards,
)
from daemon.core.model.phrases import painted
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import Action, nothing
from plugin_protocol.messages import CommandDone, RunCommand

SETTLING_SECONDS = 2
"""Time for servers to report their players and the commands that they have run already."""
_MAX_RECEIPTS = 50_000


class ServerIdle:
    """A server has confirmed every command that it was sent, or has gone without doing so."""


class Courier:
    def __init__(self, env: Env, players: Players, servers: Servers, profiles: Profiles) -> None:
        self._env, self._players, self._servers, self._profiles = env, players, servers, profiles
        self._unconfirmed: dict[str, set[str]] = {}
        """For each connected server that runs commands, the keys that it has yet to confirm."""
        self._receipts: dict[str, None] = {}
        """The keys that servers say they have run. A restored store may not know of them."""
        self._told: set[str] = set()
        """The rewards that players were told of, until the store has noted that."""
        self._waiting: dict[Player, Recipient] = {}
        """Online players with rewards left to deliver, and how the last attempt was addressed."""
        self._commands_allowed_at = 0.0

    # Servers.

    def note_server(self, server: Server) -> bool:
        """Follows whether a server runs commands. Returns True if it has just begun to."""
        if not server.runs_commands:
            self.forget_server(server.name)
        elif server.name not in self._unconfirmed:
            self._unconfirmed[server.name] = set()
            self.hold_commands(SETTLING_SECONDS)
            return True
        return False

    def hold_commands(self, seconds: float) -> None:
        """Hands out no command for a while, so that servers can say which they have run."""
        self._commands_allowed_at = max(self._commands_allowed_at, self._env.clock.now + seconds)
        self._env.clock.at(self._commands_allowed_at, self._reconsider_all)

    def forget_server(self, name: str) -> None:
        if self._unconfirmed.pop(name, None):
            self._env.events.emit(ServerIdle())

    def is_available(self, name: str) -> bool:
        return name in self._unconfirmed

    def is_busy(self, name: str | None) -> bool:
        return bool(self._unconfirmed.get(name or ""))

    def default_server(self) -> str | None:
        """Returns the server for offline winners' commands: the first lobby by name, if any."""
        servers = map(self._servers.connected.get, self._unconfirmed)
        ranked = [(not server.lobby_spawn, server.name) for server in servers if server]
        return min(ranked)[1] if ranked else None

    def resend(self, name: str) -> None:
        """Sends a server the commands that it was handed earlier and has not confirmed."""
        if self.is_available(name) and not self.is_busy(name):
            self._env.store.ask(ReadOrders(name), self._send, failed=nothing)

    def confirmed(self, server: Server, message: CommandDone) -> None:
        if "rewards" not in server.scopes:
            return
        self._receipts[message.key] = None
        if len(self._receipts) > _MAX_RECEIPTS:
            del self._receipts[next(iter(self._receipts))]
        if message.key in self._unconfirmed.get(server.name, ()):
            self._confirm([message.key], partial(self._close_order, server.name, message.key))

    # Players.

    def deliver(self, player_ids: Iterable[str], then: Action = nothing) -> None:
        """Delivers all that these players are owed and can be given now."""
        ids = list(player_ids)
        op = TakeRewards(tuple(map(self._recipient, ids)), self._env.clock.now)

        def taken(delivery: Delivery) -> None:
            self._hand_over(op.recipients, delivery)
            then()

        again = self._env.store.later(partial(self.deliver, ids, then))
        self._env.store.ask(op, taken, failed=again)

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def profile_loaded(self, player: Player) -> None:
        if player.profile and player.profile.has_rewards:
            self.deliver([player.id])

    def retry_delivery(self, player: Player) -> None:
        """Tries again for a player whose rewards wait, if they can now be reached another way."""
        tried = self._waiting.get(player)
        if tried and tried != self._recipient(player.id):
            del self._waiting[player]
            self.deliver([player.id])

    def forget_player(self, player: Player) -> None:
        self._waiting.pop(player, None)

    def _reconsider_all(self) -> None:
        self._env.clock.for_each(self._waiting, self.retry_delivery)

    def _recipient(self, player_id: str) -> Recipient:
        player, is_settled = (
            self._players.get(player_id),
            self._env.clock.now >= self._commands_allowed_at,
        )
        if player is None:
            return Recipient(player_id, self.default_server() if is_settled else None)
        if player.server is None:
            return Recipient(player_id, None)
        if not is_settled or self._would_lose_items(player):
            return Recipient(player_id, None, name=player.name)
        is_host = self.is_available(player.server)
        server = player.server if is_host else self.default_server()
        return Recipient(player_id, server, is_host, player.name)

    def _would_lose_items(self, player: Player) -> bool:
        """Items would be lost in a fight or a kit editor, or on the way back from a fight."""
        if not player.free:
            return True
        is_in_lobby = self._servers.connected[player.server or ""].lobby_spawn
        return not is_in_lobby and self._servers.lobby_for(player, None) is not None

    def _hand_over(self, recipients: Sequence[Recipient], delivery: Delivery) -> None:
        self._profiles.apply_balances(delivery.balances)
        self._send(delivery.orders)
        unserved, told = set(delivery.waiting), []
        for reward in delivery.news:
            player = self._players.get(reward.player)
            if player is None or player.server is None:
                unserved.add(reward.player)
            elif reward.id not in self._told:
                self._tell(player, reward)
                told.append(reward.id)
        if told:
            self._told.update(told)
            self._confirm(told, partial(self._told.difference_update, told))
        for tried in recipients:
            if tried.is_host and tried.server:
                self.resend(tried.server)
            player = self._players.get(tried.player)
            if player and (tried.player in unserved or tried.name is None):
                self._waiting[player] = tried if player.server else Recipient(player.id, None)
                self.retry_delivery(player)

    def _tell(self, player: Player, reward: Reward) -> None:
        tell, source = self._env.out.tell, reward.source
        if reward.kind == "message":
            tell(player, f"{source}.reward", text=painted(reward.text))
        else:
            values = {"coins": reward.coins, "kit": reward.title, source: reward.occasion}
            tell(player, f"{source}.reward-coins", **values)

    # Orders.

    def _send(self, orders: Sequence[Order]) -> None:
        """An order for a server that has gone meanwhile is sent when that server is back."""
        for order in orders:
            keys = self._unconfirmed.get(order.server)
            if keys is None or order.key in keys:
                continue
            if order.key not in self._receipts and self._must_wait(order):
                continue
            keys.add(order.key)
            if order.key in self._receipts:
                self._confirm([order.key], partial(self._close_order, order.server, order.key))
            else:
                self._env.out.send(order.server, RunCommand(key=order.key, line=order.line))

    def _must_wait(self, order: Order) -> bool:
        """Whether its winner has left the server that was handed it, and has to come back first."""
        if order.awaits is None:
            return False
        player, recipient = self._players.get(order.awaits), self._recipient(order.awaits)
        if player and (recipient.server, recipient.is_host) == (order.server, True):
            return False
        if player:
            self._waiting[player] = recipient
        return True

    def _confirm(self, keys: Sequence[str], then: Action) -> None:
        again = self._env.store.later(partial(self._confirm, keys, then))
        self._env.store.ask(ConfirmRewards(tuple(keys)), lambda _: then(), failed=again)

    def _close_order(self, server: str, key: str) -> None:
        self._unconfirmed.get(server, set()).discard(key)
        if not self.is_busy(server):
            self._env.events.emit(ServerIdle())
