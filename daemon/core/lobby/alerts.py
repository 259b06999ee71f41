"""Warns the owner of set-ups in which matches cannot form, and says how to mend them.

The checks on servers are here. A feature adds its own.
"""

from collections.abc import Callable, Iterable, Iterator

from daemon.core.model.events import Alert
from daemon.core.state.env import Env
from daemon.core.state.servers import Servers

_CHECK_SECONDS = 5
_INCIDENT_SECONDS = 3600
_MAX_INCIDENTS = 100
_MAX_NAMED = 8
_WORST = ("store-down", "core-fault", "no-servers", "all-drained", "one-ip")
"""The alerts with these codes stop every match, so they are listed first."""

Check = Callable[[], Iterable[tuple[str, str]]]
"""Gives the code and the message of each thing that is wrong just now."""


def few(names: list[str]) -> str:
    """Lists the first few names, and counts the rest."""
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")


class Alerts:
    def __init__(self, env: Env, servers: Servers) -> None:
        self._env, self._servers = env, servers
        self._checks: list[Check] = [self._about_servers]
        self._incidents: dict[str, tuple[Alert, float]] = {}
        """Each incident and the time until which it stands, by its message."""
        self._bridge = env.settings.config.bridge
        """The bridge's settings as the daemon started with them. A reload moves no socket."""
        self._raised: set[str] = set()
        self._check_at = 0.0

    def add_check(self, check: Check) -> None:
        self._checks.append(check)

    def tick(self) -> None:
        """Runs the checks every few seconds, and reports each alert when it appears."""
        if self._env.clock.now >= self._check_at:
            self._check_at = self._env.clock.now + _CHECK_SECONDS
            alerts = self._checked()
            for alert in alerts:
                if alert.message not in self._raised:
                    self._env.events.emit(alert)
            self._raised = {alert.message for alert in alerts}

    def note(self, code: str, message: str, until: float | None = None) -> None:
        """Raises an alert for an incident, which no check could see. It stands for an hour."""
        now = self._env.clock.now
        alert = Alert(now, code, message)
        if alert.message not in [each.message for each in self._standing()]:
            self._env.events.emit(alert)
        self._incidents[message] = alert, now + _INCIDENT_SECONDS if until is None else until
        if len(self._incidents) > _MAX_INCIDENTS:
            del self._incidents[next(iter(self._incidents))]

    def current(self) -> list[Alert]:
        """Lists every alert that holds now, with the worst first."""
        alerts, now = [*self._standing(), *self._checked()], self._env.clock.now
        if not self._env.store.is_up:
            message = "The store is down, so joins are refused. Check the disk or the database."
            alerts.append(Alert(now, "store-down", message))
        if not self._servers.connected:
            bridge = self._bridge
            port = f"{bridge.host}:{bridge.port}" if bridge.port else "the address in the log"
            secret = self._env.settings.config.bridge.secret_file or "its own secret's file"
            message = (
                f"No game server is connected. Point a bridge at {port}, with a copy of {secret}."
            )
            alerts.append(Alert(now, "no-servers", message))
        return sorted(alerts, key=lambda it: (it.code not in _WORST, it.code != "store-down"))

    def _standing(self) -> list[Alert]:
        return [alert for alert, until in self._incidents.values() if until > self._env.clock.now]

    def _checked(self) -> list[Alert]:
        now = self._env.clock.now
        alerts = [Alert(now, code, message) for check in self._checks for code, message in check()]
        return sorted(alerts, key=lambda alert: alert.code not in _WORST)

    def _about_servers(self) -> Iterator[tuple[str, str]]:
        servers = self._servers.synced_servers()
        has_lobby = any(server.lobby_spawn for server in servers)
        # A server that hosts arenas needs no spawn, while players have a lobby elsewhere.
        if bare := [
            it.name for it in servers if not it.lobby_spawn and not (has_lobby and it.has_arenas)
        ]:
            message = (
                f"{few(bare)} {'has' if len(bare) == 1 else 'have'} no lobby spawn, so nobody can "
                "queue there. Set one in the bridge."
            )
            yield "no-lobby-spawn", message
        if (hosts := [it for it in servers if it.has_arenas]) and all(it.draining for it in hosts):
            message = "Every server with arenas is drained, so no match can start. Undrain one."
            yield "all-drained", message
        if refused := self._servers.lately_refused():
            bridge = self._env.settings.config.bridge
            own = bridge.servers.get(refused[0])
            secret = own.secret_file if own else bridge.secret_file or "a secret of its own"
            message = f"{few(refused)} was refused for a wrong secret. Give it a copy of {secret}."
            yield "wrong-secret", message
