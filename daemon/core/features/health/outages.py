"""Warns of each server whose link is lost, and names the matches that it was hosting.

An outage is stored, so that the warning outlasts a restart of the daemon. It ends when the server
is back. Otherwise it stands for a quarter of an hour, and then for as long as one of its matches
is open. A drained server may go without a warning, unless it was still hosting a match.
"""

from collections.abc import Iterator

from daemon.core.features.health.requests import LoadOutages, Outage, SaveOutage
from daemon.core.lobby.alerts import few
from daemon.core.match.matches import Matches
from daemon.core.model.events import MatchSuspended
from daemon.core.model.records import MatchRecord
from daemon.core.model.signals import ServerDisconnected, ServerReported
from daemon.core.rating.outcomes import sides_of
from daemon.core.state.env import Env
from daemon.core.state.servers import Servers

_WARNING_SECONDS = 900
_MAX_OUTAGES = 100


class Outages:
    def __init__(self, env: Env, servers: Servers, matches: Matches) -> None:
        self._env, self._servers, self._matches = env, servers, matches
        self._by_server: dict[str, Outage] = {}

    def load(self) -> None:
        def loaded(stored: dict[str, Outage]) -> None:
            self._by_server = stored | self._by_server
            self._forget_ended()

        self._env.store.ask(LoadOutages(), loaded, failed=self._env.store.later(self.load))

    def server_lost(self, event: ServerDisconnected) -> None:
        running = tuple(match.record.id for match in self._matches.running_on(event.server))
        if running or not self._servers.is_drained(event.server):
            self._set(event.server, Outage(self._env.clock.now, running))
            self._forget_ended()

    def match_suspended(self, event: MatchSuspended) -> None:
        """This is the only sign of a server that died while the daemon was down."""
        server = event.match.server
        outage = self._by_server.get(server) or Outage(event.at, ())
        if server not in self._servers.connected and event.match.id not in outage.matches:
            self._set(server, Outage(outage.at, (*outage.matches, event.match.id)))

    def server_reported(self, event: ServerReported) -> None:
        if event.server in self._by_server:
            self._set(event.server, None)

    def check(self) -> Iterator[tuple[str, str]]:
        idle = []
        for server, outage in self._by_server.items():
            if not self._stands(server, outage):
                continue
            if outage.matches:
                yield "server-lost", self._describe(server, outage)
            else:
                idle.append(server)
        if idle:
            yield "server-lost", f"The link to {few(idle)} is lost. Check that server's log."

    def _describe(self, server: str, outage: Outage) -> str:
        still_open = {match.id: match for match in self._open_matches(server, outage)}
        closed = [match for match in outage.matches if match not in still_open]
        names = [*map(_with_players, still_open.values()), *closed]
        return (
            f"The link to {server} was lost while it hosted {few(names)}. Check that server's log."
        )

    def _open_matches(self, server: str, outage: Outage) -> Iterator[MatchRecord]:
        """Leaves out a match that has been resumed on another server."""
        matches = map(self._matches.live, outage.matches)
        return (match.record for match in matches if match and match.record.server == server)

    def _stands(self, server: str, outage: Outage) -> bool:
        if server in self._servers.connected:
            return False
        is_recent = self._env.clock.now < outage.at + _WARNING_SECONDS
        return is_recent or any(self._open_matches(server, outage))

    def _forget_ended(self) -> None:
        standing = [name for name, outage in self._by_server.items() if self._stands(name, outage)]
        for server in sorted(self._by_server.keys() - standing[-_MAX_OUTAGES:]):
            self._set(server, None)

    def _set(self, server: str, outage: Outage | None) -> None:
        if outage:
            self._by_server[server] = outage
        else:
            del self._by_server[server]
        self._env.store.write_behind(lambda: SaveOutage(server, self._by_server.get(server)))


def _with_players(match: MatchRecord) -> str:
    return f"{match.id} ({' vs '.join(side[0].name for side in sides_of(match)[:2])})"
