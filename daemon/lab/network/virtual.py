"""Runs a whole network in one thread: the real core and store, fake servers, a virtual clock.

    net = Network(settings_from({}))
    ann, bob = net.join("Ann", rating=1100), net.join("Bob")
    ann.type("/queue sumo")
    bob.type("/queue sumo")
    net.advance(3)
    net.win(ann)

When a call returns, everything that it set off has been committed and delivered.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from ipaddress import IPv4Address
from itertools import count
from typing import Any, Self, TypeVar

from daemon.config import Settings
from daemon.config.models import SCOPES
from daemon.core import api
from daemon.core.engine import Core
from daemon.core.model.events import Event
from daemon.core.model.records import Standing
from daemon.core.model.storage import LoadProfile, Request
from daemon.lab.network.player import FakePlayer, ImpossibleError
from daemon.lab.network.server import Fight, GameServer
from daemon.store import SyncStore
from plugin_protocol import messages as wire

EPOCH = 1_767_225_600
"""The clock starts at 2026-01-01 00:00 UTC unless it is told otherwise."""
MAX_KEPT = 100_000
"""A network keeps this many events, errors and replies. The oldest are dropped first."""
_FIRST_ADDRESS = IPv4Address("10.0.0.1")

E = TypeVar("E", bound=Event)
Reply = wire.Ack | wire.Error | wire.Completions | wire.Placeholders | wire.Balance


class Network:
    def __init__(
        self, settings: Settings, *, seed: int = 0, start: float = EPOCH, draw: bool = True
    ) -> None:
        """Without `draw` there are no action bars, teasers or menu refreshes, which is quicker."""
        self.settings = settings
        self.start = self.now = start
        self.store = SyncStore()
        self.core = Core(settings, self.store.boot(start), start, seed)
        self.servers: dict[str, GameServer] = {}
        self.players: dict[str, FakePlayer] = {}
        """Players are kept under their first name, whether or not they are online."""
        self.events: deque[Event] = deque(maxlen=MAX_KEPT)
        self.errors: deque[wire.Error] = deque(maxlen=MAX_KEPT)
        self.replies: deque[api.AdminReply] = deque(maxlen=MAX_KEPT)
        self.on_event: list[Callable[[Event], None]] = []
        self.on_message: list[Callable[[GameServer, wire.FromDaemon], None]] = []
        self.on_settled: list[Callable[[], None]] = []
        """These are called whenever nothing is left in flight. They may look, but not act."""
        self.fails: Callable[[Request], bool] = lambda _: False
        """Picks the requests that the store refuses."""
        self._seeds = count(seed + 1)
        self._admin_ids = count(1)
        self._draws = draw
        self._clock_ahead = 0.0
        self._inbox: deque[tuple[str, wire.FromBridge]] = deque()
        self._uncommitted: list[Request] = []
        self._loading: set[str] = set()
        self._store_is_up = True
        self._is_busy = False
        self._is_stirred = True
        self.handle(api.StoreHealth(up=True))  # Commits what a new core asks for.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    @property
    def elapsed(self) -> float:
        return self.now - self.start

    @property
    def fights(self) -> list[Fight]:
        return [fight for server in self.servers.values() for fight in server.fights.values()]

    def events_of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    # Time.

    def advance(self, seconds: float = 1) -> None:
        self.run_until(self.elapsed + seconds)

    def run_until(self, elapsed: float) -> None:
        """Ticks up to and including that many seconds from the start."""
        while self.tick_towards(elapsed):
            pass

    def tick_towards(self, elapsed: float) -> bool:
        """Runs the next tick that can do anything, or if it is not due by then, moves there."""
        wake = self.now if self._is_stirred else self.core.next_wake()
        due = math.inf if wake is None else max(math.floor(self.now) + 1, math.ceil(wake))
        if due > self.start + elapsed:
            self.now = max(self.now, self.start + elapsed)
            return False
        self.now, self._is_stirred = due, False
        with self.at_once():
            deque(self.core.tick(due), maxlen=0)
            if self._draws:
                deque(self.core.draw(due), maxlen=0)
        return True

    def set_clock(self, by: float) -> None:
        """Sets the clock of the daemon's machine forward or back. No time passes."""
        self._clock_ahead += by
        self.handle(api.ClockCorrected(self._clock_ahead))

    # Servers.

    def add_server(self, name: str, *, lobby_spawn: bool = True, **status: Any) -> GameServer:
        """Connects a new server. `status` has ServerStatus fields, such as load and region."""
        report = wire.ServerStatus(lobby_spawn=lobby_spawn, **status)
        server = self.servers[name] = GameServer(name, report, self.servers)
        self.connect(server)
        return server

    def connect(self, server: GameServer, scopes: Iterable[str] = SCOPES) -> None:
        if server.link:
            raise ImpossibleError(f"{server.name} is connected already")
        server.link = partial(self._post, server.name)
        self.handle(api.ServerConnected(server.name, frozenset(scopes)))
        server.resync()

    def disconnect(self, server: GameServer) -> None:
        """Cuts a server's link. Its players and fights carry on without the daemon."""
        if server.link:
            server.lose_link()
            self.handle(api.ServerLost(server.name))

    def crash(self, server: GameServer) -> None:
        """Crashes a server, which loses its players and fights. `connect` brings it back."""
        self.disconnect(server)
        server.lose_everything()

    def request(self, server: GameServer, kind: Callable[..., Any], **fields: object) -> Any:
        """Sends a message that takes an id, such as MoveCoins. Returns the reply, or None."""
        request = kind(id=next(server.request_ids), **fields)
        found: list[Reply] = []

        def listen(to: GameServer, message: wire.FromDaemon) -> None:
            if to is server and isinstance(message, Reply) and message.id == request.id:
                found.append(message)

        self.on_message.append(listen)
        try:
            server.send(request)
        finally:
            self.on_message.remove(listen)
        return found[0] if found else None

    # Players.

    def add_player(
        self,
        name: str,
        *,
        rating: float | None = None,
        standings: Mapping[str, Standing] | None = None,
        coins: int = 0,
        **traits: Any,
    ) -> FakePlayer:
        """Adds an offline player. `traits` are FakePlayer fields, and by default the IP is unique.

        `rating` holds in every kit that `standings` leaves out.
        """
        if name in self.players:
            raise ImpossibleError(f"there is already a player called {name}")
        traits.setdefault("ip", str(_FIRST_ADDRESS + len(self.players)))
        player = self.players[name] = FakePlayer(name, **traits)
        queues = self.core.settings.kits
        kits = () if rating is None else queues
        stored = dict.fromkeys(kits, Standing(rating=rating)) | dict(standings or {})
        if stored or coins:
            starts = {key: it.elo.starting_rating for key, it in queues.items()}
            self.store.seed(player.id, name, stored, coins, starts)
        return player

    def join(
        self, name: str, server: str | None = None, *, loading: bool = False, **traits: Any
    ) -> FakePlayer:
        """Logs a player in, on the first server unless one is named; `traits` make a new one.

        With `loading`, their stats do not arrive until `finish_loading`.
        """
        is_known = name in self.players and not traits
        player = self.players[name] if is_known else self.add_player(name, **traits)
        if player.server:
            raise ImpossibleError(f"{name} is online already")
        if not self.servers:
            self.add_server("lobby")
        (self._loading.add if loading else self._loading.discard)(player.id)
        self.servers[server or next(iter(self.servers))].admit(player)
        return player

    def rename(self, player: FakePlayer, name: str) -> None:
        """Changes an account's name, which takes a new login. `players` keeps the first name."""
        if server := player.server:
            player.quit()
        player.name = name
        if server:
            server.admit(player)

    def finish_loading(self, player: FakePlayer) -> None:
        with self.at_once():
            self._loading.discard(player.id)

    def complete(self, player: FakePlayer, line: str) -> list[str]:
        """Returns what Tab would offer the player for that line."""
        return list(self.request(player.host, wire.Complete, player=player.id, line=line).options)

    def win(self, player: FakePlayer) -> None:
        fight = fight_of(player)
        fight.server.win(fight, player.id)

    def interrupt(
        self,
        player: FakePlayer,
        *,
        score: Mapping[FakePlayer, int] | None = None,
        health: Mapping[FakePlayer, float] | None = None,
        chance: float | None = None,
    ) -> None:
        """Leaves that player's match unfinished. `chance` is that player's."""
        fight = fight_of(player)
        for named in (*(score or ()), *(health or ())):
            if all(named.id not in side for side in fight.sides):
                raise ImpossibleError(f"{named.name} is not in {player.name}'s match")
        for scorer, rounds in (score or {}).items():
            fight.score[fight.side_of(scorer.id)] = rounds
        fight.health |= {fighter.id: left for fighter, left in (health or {}).items()}
        if chance is not None and fight.side_of(player.id) != 0:
            chance = 1 - chance
        fight.server.interrupt(fight, chance)

    # The daemon.

    def handle(self, given: api.Input) -> None:
        with self.at_once():
            self._is_stirred = True
            self.core.handle(given, self.now)

    def next_admin_id(self) -> int:
        return next(self._admin_ids)

    def admin(self, command: api.AdminCommand) -> api.AdminReply | None:
        """Returns the answer. If there is none yet, it will appear in `replies` later."""
        request = self.next_admin_id()
        self.handle(api.Admin(request, "console", command))
        return next((reply for reply in reversed(self.replies) if reply.id == request), None)

    def reload(self, settings: Settings) -> None:
        self.settings = settings
        self.handle(api.Reconfigure(settings))

    def set_store_up(self, up: bool) -> None:
        """Takes the store down or brings it back. While it is down, requests wait."""
        self._store_is_up = up
        self.handle(api.StoreHealth(up))

    def restart(self, downtime: float = 0) -> None:
        """Kills the daemon, and starts another on the same store. The servers reconnect."""
        linked = [server for server in self.servers.values() if server.link]
        for server in linked:
            server.lose_link()
        self._uncommitted.clear()
        self._store_is_up = self._is_stirred = True
        self.now += downtime
        self.core = Core(self.settings, self.store.boot(self.now), self.now, next(self._seeds))
        if self._clock_ahead:
            self.set_clock(0)
        for server in linked:
            self.connect(server)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Holds back what is done inside until the end, and commits it together."""
        if self._is_busy:
            yield
            return
        self._is_busy = True
        try:
            yield
            while self._deliver() or self._commit():
                pass
            for observer in self.on_settled:
                observer()
        finally:
            self._is_busy = False

    def _post(self, server: str, messages: Sequence[wire.FromBridge]) -> None:
        with self.at_once():
            self._inbox.extend((server, message) for message in messages)

    def _deliver(self) -> bool:
        """Makes one round trip between the servers and the core. Returns whether there is more."""
        while self._inbox:
            self._is_stirred = True
            self.core.receive(*self._inbox.popleft(), self.now)
        effects = self.core.take_effects()
        self._uncommitted += effects.requests
        self.replies += effects.replies
        for event in effects.events:
            self.events.append(event)
            for observer in self.on_event:
                observer(event)
        for name, messages in effects.messages.items():
            for message in messages if self.servers[name].link else ():
                self._hand_over(self.servers[name], message)
        for player in effects.reloads:
            self.core.handle(api.Reconfigure(self.settings), self.now)
            self.core.handle(api.ReloadDone(player), self.now)
        return bool(self._inbox or effects.reloads or effects.events)

    def _hand_over(self, server: GameServer, message: wire.FromDaemon) -> None:
        if isinstance(message, wire.Error):
            self.errors.append(message)
        for observer in self.on_message:
            observer(server, message)
        server.receive(message)

    def _commit(self) -> bool:
        def is_held(request: Request) -> bool:
            return isinstance(request.op, LoadProfile) and request.op.player in self._loading

        batch = [request for request in self._uncommitted if not is_held(request)]
        if not (batch and self._store_is_up):
            return False
        self._uncommitted = [request for request in self._uncommitted if is_held(request)]
        self._is_stirred = True
        refused = {request.id for request in batch if self.fails(request)}
        answers = self.store.apply([request for request in batch if request.id not in refused])
        self.core.handle(api.Committed(answers), self.now)
        for request in sorted(refused):
            self.core.handle(api.Failed(request), self.now)
        return True


def fight_of(player: FakePlayer) -> Fight:
    if player.fight is None:
        raise ImpossibleError(f"{player.name} is not in a fight")
    return player.fight
