"""Keeps the table of game servers, and picks the one that should host a match.

A `Server` is one connection. The matches that it hosts, and whether it is drained, go by its name
and outlast the connection.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sortedcontainers import SortedList

from daemon.core.model.player import NO_REGION, Player, Region
from daemon.core.model.records import Stored
from daemon.core.model.signals import Reconfigured, ServerDisconnected, ServerReported
from daemon.core.model.storage import SaveDrain
from daemon.core.pairing.regions import Atlas
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.store_client import Action, Writes, nothing
from plugin_protocol.connection import HEARTBEAT_SECONDS
from plugin_protocol.messages import Error, FromDaemon, ServerStatus, Sync

_MAX_REMEMBERED = 100
"""This bounds the servers that are remembered as restarting, and those as refused."""
_REFUSED_SECONDS = 120
_RESTART_SECONDS = 180


@dataclass(slots=True, eq=False)
class Server:
    name: str
    scopes: frozenset[str]
    matches: set[str]
    """The ids of the matches that it hosts, or was asked to host."""
    draining: bool
    status: ServerStatus | None = None
    kits: frozenset[str] | None = None
    synced: bool = False
    failures: int = 0
    backed_off_until: float = 0.0
    load: float = 0.0
    """The higher of the load that it reported and the share of its capacity that is in use."""
    players: dict[str, Player] = field(default_factory=dict)
    region: Region = NO_REGION

    @property
    def lobby_spawn(self) -> bool:
        return self.status is not None and self.status.lobby_spawn

    @property
    def has_arenas(self) -> bool:
        return self.status is not None and self.status.capacity != 0

    @property
    def runs_commands(self) -> bool:
        return "rewards" in self.scopes and self.status is not None and self.status.runs_commands

    def hosts(self, kit: str) -> bool:
        return self.has_arenas and (self.kits is None or kit in self.kits)

    def has_room(self, kit: str, now: float) -> bool:
        if not self.synced or self.status is None or self.draining or now < self.backed_off_until:
            return False
        capacity = self.status.capacity
        return (capacity is None or len(self.matches) < capacity) and self.hosts(kit)


class Servers:
    def __init__(self, env: Env, stored: Stored) -> None:
        self._clock, self._settings, self._events = env.clock, env.settings, env.events
        self._out, self._store = env.out, env.store
        self.connected: dict[str, Server] = {}
        self._atlas = Atlas(env.settings.config.regions)
        env.events.on(Reconfigured, lambda _: self._atlas.reconfigure(env.settings.config.regions))
        self._hosting: dict[str, set[str]] = {}
        self._drained = set(stored.drained)
        self._hung_up: set[str] = set()
        """The drained servers that closed their link, as one that stops does. One that stalls falls
        silent first. This is the best sign of a restart if a bridge does not send `sync.first`."""
        env.events.on(ServerDisconnected, self._note_hang_up)
        self._refused_at: dict[str, float] = {}
        self._silences: dict[str, Timer] = {}
        self._restarting: dict[str, tuple[Server, float]] = {}
        """The servers that have just gone, each with the time until which it is expected back."""
        self._last_host: dict[str, Server] = {}
        """The server last found to host each kit, which spares every join a search."""
        self._by_load: SortedList[tuple[float, str]] = SortedList()

    def connect(self, name: str, scopes: frozenset[str]) -> None:
        matches = self._hosting.setdefault(name, set())
        self.connected[name] = Server(name, scopes, matches, name in self._drained)
        self._by_load.add((0.0, name))
        self._out.open(name)

    def disconnect(self, server: Server) -> None:
        del self.connected[server.name]
        self._by_load.remove((server.load, server.name))
        self._last_host.clear()
        if server.status:
            away = [it for it in self._restarting.items() if it[1][1] > self._clock.now]
            self._restarting = dict(away[-_MAX_REMEMBERED:])
            self._restarting[server.name] = server, self._clock.now + _RESTART_SECONDS
        self._atlas.forget(server.name)
        self._update(server.name)
        self._out.close(server.name)

    def note_refusal(self, name: str) -> None:
        kept = self.lately_refused()[-_MAX_REMEMBERED:]
        self._refused_at = {each: self._refused_at[each] for each in kept}
        self._refused_at[name] = self._clock.now

    def lately_refused(self) -> list[str]:
        since, refused = self._clock.now - _REFUSED_SECONDS, self._refused_at.items()
        return [name for name, at in refused if at > since and name not in self.connected]

    def await_sync(self, name: str, until: float, otherwise: Action) -> None:
        """Runs `otherwise` unless the server has sent its resync by that time."""

        def give_up() -> None:
            del self._silences[name]
            otherwise()

        if name not in self._silences:
            self._silences[name] = self._clock.at(until, give_up)

    def synced(self, server: Server, sync: Sync) -> None:
        """Takes note of a resync. A restart ends the server's drain; a mere reconnect does not."""
        server.synced = True
        if silence := self._silences.pop(server.name, None):
            silence.cancel()
        seems_new = server.name in self._hung_up and not sync.matches
        self._hung_up.discard(server.name)
        if server.draining and (seems_new if sync.first is None else sync.first):
            self.drain(server, False)

    def _note_hang_up(self, event: ServerDisconnected) -> None:
        was_silent = self._clock.now - event.last_heard >= 2 * HEARTBEAT_SECONDS
        if event.server in self._drained and not was_silent:
            self._hung_up.add(event.server)

    def is_drained(self, name: str) -> bool:
        return name in self._drained

    def drain(
        self,
        server: Server,
        draining: bool,
        then: Action = nothing,
        failed: Action = nothing,
        also: Writes = (),
    ) -> None:
        name, server.draining = server.name, draining
        (self._drained.add if draining else self._drained.discard)(name)
        self._store.write_behind(lambda: SaveDrain(name, name in self._drained), then, failed, also)

    def is_current(self, server: Server) -> bool:
        return self.connected.get(server.name) is server

    def reply(self, server: Server, message: FromDaemon) -> None:
        """Answers on the connection that asked. A later one has other ids, and asks again."""
        if self.is_current(server):
            self._out.send(server.name, message)

    def reject(self, server: Server, request: int | None, code: str, problem: str) -> None:
        self.reply(server, Error(id=request, code=code, message=problem))

    def defer(self, server: Server, request: int) -> None:
        problem = "The store cannot take this just now. Ask again later."
        self.reply(server, Error(id=request, code="store-down", message=problem, retry=True))

    def report(self, server: Server, status: ServerStatus) -> None:
        self._restarting.pop(server.name, None)
        had_lobby, server.status = server.lobby_spawn, status
        server.region = self._atlas.place(server.name, status.region)
        server.kits = None if status.kits is None else frozenset(map(str.lower, status.kits))
        self._update(server.name)
        self._events.emit(ServerReported(server.name, had_lobby != server.lobby_spawn))

    def synced_servers(self) -> list[Server]:
        return [server for server in self.connected.values() if server.synced]

    def is_hosted(self, kit: str) -> bool:
        """Whether a server has arenas for the kit, free or not. One that is restarting counts."""
        last = self._last_host.get(kit)
        if last and last.hosts(kit):
            return True
        if host := next((each for each in self.connected.values() if each.hosts(kit)), None):
            self._last_host[kit] = host
        now, away = self._clock.now, self._restarting.values()
        return host is not None or any(now < until and it.hosts(kit) for it, until in away)

    def matches_on(self, name: str) -> list[str]:
        return sorted(self._hosting.get(name, ()))

    def occupy(self, name: str, match: str) -> None:
        if match not in (matches := self._hosting.setdefault(name, set())):
            matches.add(match)
            self._update(name)

    def vacate(self, name: str, match: str) -> None:
        if name in self._hosting:
            self._hosting[name].discard(match)
            self._update(name)

    def back_off(self, name: str) -> bool:
        """Pauses orders to a server. Failures during a pause do not count, and return False."""
        server, now = self.connected.get(name), self._clock.now
        ladder = self._settings.config.servers.backoff_seconds
        if server is None or now < server.backed_off_until:
            return False
        server.backed_off_until = now + (ladder or (0,))[min(server.failures, len(ladder) - 1)]
        server.failures += 1
        return True

    def note_start(self, server: Server) -> None:
        server.failures = 0

    def any_room(self, kit: str) -> bool:
        now = self._clock.now
        return any(self.connected[name].has_room(kit, now) for _, name in self._by_load)

    def cheapest(
        self, kit: str, players: Sequence[Player], but: Collection[str] = ()
    ) -> str | None:
        """Picks the server with the lowest cost: the players' worst ping plus its weighted load.

        A tie goes to a server that one of them is on, which spares them a transfer.
        """
        now, load_weight = self._clock.now, self._settings.config.servers.load_weight_ms
        best, best_cost = None, float("inf")

        def consider(server: Server) -> None:
            nonlocal best, best_cost
            if server.name not in but and server.has_room(kit, now):
                latency = max([player.latency(server.name) for player in players])
                if (cost := latency + load_weight * server.load) < best_cost:
                    best, best_cost = server.name, cost

        least_latency = 0
        for player in players:
            pings = player.pings.values() if player.pings else ()
            least_latency = max(least_latency, min((player.ping, *pings)))
            if player.server != best and (own := self.connected.get(player.server or "")):
                consider(own)
        for load, name in self._by_load:
            if least_latency + load_weight * load >= best_cost:
                break
            consider(self.connected[name])
        return best

    def lobby_for(self, player: Player, home: str | None) -> str | None:
        """Where a player goes after a match: back home, or else to a lobby in its region."""
        for name in (home, player.server):
            server = self.connected.get(name or "")
            if server and server.lobby_spawn and not server.draining:
                return name
        servers = (self.connected[name] for _, name in self._by_load)
        lobbies = [each for each in servers if each.lobby_spawn and not each.draining]
        region = self.connected[home].region if home in self.connected else player.region
        nearest = min(lobbies, key=lambda each: each.region is not region, default=None)
        return nearest.name if nearest else None

    def _update(self, name: str) -> None:
        server = self.connected.get(name)
        if server is None:
            if not self._hosting[name]:
                del self._hosting[name]
        elif status := server.status:
            load = max(status.load, len(server.matches) / status.capacity if status.capacity else 0)
            if load != server.load:
                self._by_load.remove((server.load, name))
                self._by_load.add((load, name))
                server.load = load
