"""Notices the set-ups in which no match could ever form, and says how to mend them."""

from collections.abc import Iterator
from itertools import islice

from daemon.core.model.events import Alert
from daemon.core.pairing.boosting import Guard
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient

_SAMPLE = 200
_FEWEST_ON_ONE_ADDRESS = 4
"""Online. Two are enough once both are waiting."""
_CHECK_SECONDS = 5
_INCIDENT_SECONDS = 3600
_MAX_INCIDENTS = 100


class AlertView:
    def __init__(
        self,
        clock: Clock,
        settings: LiveSettings,
        out: Outbox,
        store: StoreClient,
        players: Players,
        servers: Servers,
        queues: Queues,
    ) -> None:
        self._clock, self._settings, self._out, self._store = clock, settings, out, store
        self._players, self._servers, self._queues = players, servers, queues
        self._incidents: dict[str, tuple[Alert, float]] = {}
        """By message, each with the time until which it stands."""
        self._raised: set[str] = set()
        self._check_at = 0.0

    def tick(self) -> None:
        """Reports each one when it appears."""
        if self._clock.now >= self._check_at:
            self._check_at = self._clock.now + _CHECK_SECONDS
            alerts = list(self._about_the_network())
            for alert in alerts:
                if alert.message not in self._raised:
                    self._out.emit(alert)
            self._raised = {alert.message for alert in alerts}

    def unreadable_address(self, server: str) -> None:
        message = (
            f"{server} sent a player's address that cannot be read, so anti-boosting is blind to "
            "that player. Its bridge should send an IPv4 or IPv6 address."
        )
        self.note("unreadable-address", message, self._clock.now + _INCIDENT_SECONDS)

    def note(self, code: str, message: str, until: float) -> None:
        """Of something that happened, and cannot be seen from the state."""
        alert = Alert(self._clock.now, code, message)
        if alert.message not in [each.message for each in self._standing()]:
            self._out.emit(alert)
        self._incidents[message] = alert, until
        if len(self._incidents) > _MAX_INCIDENTS:
            del self._incidents[next(iter(self._incidents))]

    def _standing(self) -> list[Alert]:
        return [alert for alert, until in self._incidents.values() if until > self._clock.now]

    def current(self) -> list[Alert]:
        alerts = [*self._standing(), *self._about_the_network()]
        if not self._store.is_up:
            message = "The store is down, so joins are refused. Check the disk or the database."
            alerts.append(Alert(self._clock.now, "store-down", message))
        if not self._servers.connected:
            port = self._settings.config.bridge.port
            message = (
                f"No game server is connected. Point a bridge at port {port}, with the secret."
            )
            alerts.append(Alert(self._clock.now, "no-servers", message))
        return alerts

    def _about_the_network(self) -> Iterator[Alert]:
        servers = [server for server in self._servers.connected.values() if server.synced]
        if self._everyone_on_one_address():
            message = (
                "Everyone online has the same IP address, so no rated match can form. Behind a "
                "proxy, turn on IP forwarding (BungeeCord: ip_forward; Velocity: "
                "player-info-forwarding-mode). For a LAN or a test, add the address to "
                "elo.anti-boost.exempt-ips."
            )
            yield Alert(self._clock.now, "one-ip", message)
        for server in servers:
            if not server.lobby_spawn:
                message = (
                    f"{server.name} has no lobby spawn, so nobody can queue there. Set one in its "
                    "bridge, unless it only hosts arenas."
                )
                yield Alert(self._clock.now, "no-lobby-spawn", message)
        kits = [kit.id for kit in self._settings.enabled_kits if kit.queue] if servers else []
        if unhosted := [kit for kit in kits if not any(server.hosts(kit) for server in servers)]:
            message = (
                f"No server hosts {', '.join(unhosted)}. Add an arena on a game server, or set "
                "enabled: false on the kit."
            )
            yield Alert(self._clock.now, "kit-not-hosted", message)

    def _everyone_on_one_address(self) -> bool:
        if len(self._players.by_id) < _FEWEST_ON_ONE_ADDRESS and len(self._queues.waiting) < 2:
            return False
        first, *others = islice(self._players.by_id.values(), _SAMPLE)
        guards = (Guard(kit) for kit in self._settings.enabled_kits)
        return any(all(guard.same_address(first, other) for other in others) for guard in guards)
