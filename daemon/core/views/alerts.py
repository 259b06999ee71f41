"""Notices the set-ups in which no match could ever form, and says how to mend them."""

import math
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
_NEARLY_ALL = 0.9
_CHECK_SECONDS = 5
_INCIDENT_SECONDS = 3600
_MAX_INCIDENTS = 100
_MAX_NAMED = 8
_WORST = ("store-down", "core-fault", "no-servers", "all-drained", "one-ip")
"""These stop every match."""


def _few(names: list[str]) -> str:
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")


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
        self._bridge = settings.config.bridge
        """As it was at the start: a reload moves no socket."""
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
            bridge = self._bridge
            port = f"{bridge.host}:{bridge.port}" if bridge.port else "the address in the log"
            secret = self._settings.config.bridge.secret_file or "its own secret's file"
            message = (
                f"No game server is connected. Point a bridge at {port}, with a copy of {secret}."
            )
            alerts.append(Alert(self._clock.now, "no-servers", message))
        return sorted(alerts, key=lambda it: (it.code not in _WORST, it.code != "store-down"))

    def _about_the_network(self) -> Iterator[Alert]:
        servers = [server for server in self._servers.connected.values() if server.synced]
        if self._everyone_on_one_address():
            message = (
                "Nearly everyone online has the same IP address, so they get no rated match. "
                "Behind a proxy, turn on IP forwarding (BungeeCord: ip_forward; Velocity: "
                "player-info-forwarding-mode). For a LAN or a test, add the address to "
                "elo.anti-boost.exempt-ips."
            )
            yield Alert(self._clock.now, "one-ip", message)
        has_lobby = any(server.lobby_spawn for server in servers)
        # One that hosts arenas needs no spawn, while players have a lobby elsewhere.
        if bare := [
            it.name for it in servers if not it.lobby_spawn and not (has_lobby and it.has_arenas)
        ]:
            message = (
                f"{_few(bare)} {'has' if len(bare) == 1 else 'have'} no lobby spawn, so nobody can "
                "queue there. Set one in the bridge."
            )
            yield Alert(self._clock.now, "no-lobby-spawn", message)
        if (hosts := [it for it in servers if it.has_arenas]) and all(it.draining for it in hosts):
            message = "Every server with arenas is drained, so no match can start. Undrain one."
            yield Alert(self._clock.now, "all-drained", message)
        if lost := self._servers.lately_lost():
            message = f"The link to {_few(lost)} is lost. Check that server's log."
            yield Alert(self._clock.now, "server-lost", message)
        if refused := self._servers.lately_refused():
            bridge = self._settings.config.bridge
            own = bridge.servers.get(refused[0])
            secret = own.secret_file if own else bridge.secret_file or "a secret of its own"
            message = f"{_few(refused)} was refused for a wrong secret. Give it a copy of {secret}."
            yield Alert(self._clock.now, "wrong-secret", message)
        rewards = self._settings.config.season.rewards
        if (
            servers
            and any(it.commands for it in rewards)
            and not any(it.runs_commands for it in servers)
        ):
            message = (
                "No connected server runs rewards' commands, so they would wait. One needs the "
                "rewards scope, and a bridge that runs them."
            )
            yield Alert(self._clock.now, "no-reward-server", message)
        open_kits = (kit.loadout for kit in self._settings.enabled_kits if kit.queue)
        kits = list(dict.fromkeys(open_kits)) if servers else []
        if unhosted := [kit for kit in kits if not any(server.hosts(kit) for server in servers)]:
            message = (
                f"No server hosts {', '.join(unhosted)}. Add an arena on a game server, or set "
                "enabled: false on the kit."
            )
            yield Alert(self._clock.now, "kit-not-hosted", message)

    def _everyone_on_one_address(self) -> bool:
        if len(self._players.by_id) < _FEWEST_ON_ONE_ADDRESS and len(self._queues.waiting) < 2:
            return False
        sample = list(islice(self._players.by_id.values(), _SAMPLE))
        # Staff often come past the proxy, so one on another address proves nothing.
        needed = (
            len(sample)
            if len(sample) <= _FEWEST_ON_ONE_ADDRESS
            else math.floor(len(sample) * _NEARLY_ALL)
        )
        return any(
            sum(guard.same_address(one, other) for other in sample) >= needed
            for guard in map(Guard, self._settings.enabled_kits)
            for one in (sample[0], sample[len(sample) // 2], sample[-1])
        )
