"""Notices the set-ups in which no match could ever form, and says how to mend them."""

from collections.abc import Iterator
from itertools import islice

from daemon.core.model.events import Alert
from daemon.core.pairing.boosting import Guard
from daemon.core.queues.board import Board
from daemon.core.world import World

_SAMPLE = 200
_FEWEST_ON_ONE_ADDRESS = 4
"""Online. Two are enough once both are waiting."""
_CHECK_SECONDS = 5


class Alerts:
    def __init__(self, world: World, board: Board) -> None:
        self._world = world
        self._board = board
        self._raised: set[str] = set()
        self._check_at = 0.0

    def tick(self) -> None:
        """Reports each one when it appears."""
        if self._world.now >= self._check_at:
            self._check_at = self._world.now + _CHECK_SECONDS
            alerts = list(self._about_the_network())
            for alert in alerts:
                if alert.message not in self._raised:
                    self._world.out.emit(alert)
            self._raised = {alert.message for alert in alerts}

    def current(self) -> list[Alert]:
        world, alerts = self._world, list(self._about_the_network())
        if not world.store_up:
            message = "The store is down, so joins are refused. Check the disk or the database."
            alerts.append(Alert(world.now, "store-down", message))
        if not world.servers.connected:
            port = world.config.bridge.port
            message = (
                f"No game server is connected. Point a bridge at port {port}, with the secret."
            )
            alerts.append(Alert(world.now, "no-servers", message))
        return alerts

    def _about_the_network(self) -> Iterator[Alert]:
        world = self._world
        servers = [server for server in world.servers.connected.values() if server.synced]
        if self._everyone_on_one_address():
            message = (
                "Everyone online has the same IP address, so no rated match can form. Behind a "
                "proxy, turn on IP forwarding (BungeeCord: ip_forward; Velocity: "
                "player-info-forwarding-mode). For a LAN or a test, add the address to "
                "elo.anti-boost.exempt-ips."
            )
            yield Alert(world.now, "one-ip", message)
        for server in servers:
            if not server.lobby_spawn:
                message = (
                    f"{server.name} has no lobby spawn, so nobody can queue there. Set one in its "
                    "bridge, unless it only hosts arenas."
                )
                yield Alert(world.now, "no-lobby-spawn", message)
        kits = [kit.id for kit in world.kits.enabled if kit.queue] if servers else []
        if unhosted := [kit for kit in kits if not any(server.hosts(kit) for server in servers)]:
            message = (
                f"No server hosts {', '.join(unhosted)}. Add an arena on a game server, or set "
                "enabled: false on the kit."
            )
            yield Alert(world.now, "kit-not-hosted", message)

    def _everyone_on_one_address(self) -> bool:
        world = self._world
        if len(world.players) < _FEWEST_ON_ONE_ADDRESS and len(self._board.waiting) < 2:
            return False
        first, *others = islice(world.players.values(), _SAMPLE)
        guards = (Guard(kit) for kit in world.kits.enabled)
        return any(all(guard.same_address(first, other) for other in others) for guard in guards)
