"""Sending players through the proxy: to their match, and home again."""

from dataclasses import dataclass
from functools import partial

from daemon.core.model.player import Player
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import Transfer


@dataclass(frozen=True, slots=True)
class Transfers:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    players: Players
    servers: Servers

    def send(self, player: Player, server: str | None) -> None:
        if server is not None and player.server not in (server, None):
            self.players.begin_transfer(player, self._deadline())
            self.out.send(player.server, Transfer(player=player.id, server=server))

    def send_home(self, player: Player, home: str | None) -> None:
        self.send(player, self.servers.lobby_for(player, home))

    def see_home(self, guest: Player, host: Server) -> None:
        """Keeps at it, since a transfer may be lost and a lobby may be down."""
        if guest.is_guest and host.players.get(guest.id) is guest:
            if guest.free and guest.travel_until <= self.clock.now:
                self.send_home(guest, None)
            self.clock.at(self._deadline(), partial(self.see_home, guest, host))

    def _deadline(self) -> float:
        return self.clock.now + self.settings.config.queue.transfer_timeout_seconds
