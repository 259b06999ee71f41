"""Admits game servers' connections, maps each to its server, and serves them in turn."""

import asyncio
import logging
import time
from collections import OrderedDict
from typing import Protocol, cast, get_args

from daemon.core.api import Input, ServerRefused
from daemon.service.counters import Counters
from daemon.service.keyring import Keyring
from daemon.service.limits import Limits
from daemon.service.link import Link
from plugin_protocol import Code, Credential, Event, Opened, Refused
from plugin_protocol import messages as m
from plugin_protocol.errors import fatal

log = logging.getLogger(__name__)

STANDING_BY = fatal(Code.STANDBY, "This daemon does not lead. Try the next.", retry=True)
SHUTTING_DOWN = fatal(Code.SHUTTING_DOWN, "The daemon is shutting down.", retry=True)
RECOVERING = fatal(Code.INTERNAL, "The daemon met a bug, and reloads its state.", retry=True)
_FOR_THE_CORE = frozenset(get_args(m.FromBridge))
_TOO_MANY = fatal(Code.TOO_MANY_CONNECTIONS, "The daemon has too many connections.", retry=True)
_RECONFIGURED = fatal(
    Code.RECONFIGURED,
    "A reload changed this server's secret or what it may do, so it reconnects.",
    retry=True,
)


class Sink(Protocol):
    """A sink receives what the servers do. Only `serve_turn` calls the last three methods."""

    def wake(self) -> None: ...
    def tell(self, news: Input) -> None: ...
    def connected(self, server: str, scopes: frozenset[str]) -> None: ...
    def receive(self, server: str, message: m.FromBridge) -> None: ...
    def lost(self, server: str, silent_for: float) -> None: ...


class Gateway:
    def __init__(self, keyring: Keyring, limits: Limits, counters: Counters) -> None:
        self.limits, self.counters = limits, counters
        self.servers: dict[str, Link] = {}
        self._keyring = keyring
        self._sink: Sink | None = None
        self._refusal = STANDING_BY
        self._admitting = True
        # Ordered sets, oldest first.
        self._unauthenticated: dict[Link, None] = {}
        self._leaving: dict[Link, None] = {}
        self._turns: OrderedDict[Link, None] = OrderedDict()
        self._commanding: dict[Link, None] = {}
        """The links in `_turns` on which a player may be waiting for a reply."""
        self._is_commands_turn = False
        self._all_left = asyncio.Event()

    def new_link(self, *, network: bool) -> Link:
        return Link(self, self._keyring.tls if network else None)

    def open(self, sink: Sink) -> None:
        self._sink = sink

    def dismiss(self, reason: m.Error) -> None:
        """Closes every connection, and refuses new ones until the next `open`."""
        self._sink, self._refusal = None, reason
        for link in self._links():
            link.close(reason)
        self.servers.clear()
        self._turns.clear()
        self._commanding.clear()

    def stop_reading(self) -> None:
        """Drops further input before a shutdown, or busy servers would keep it from finishing."""
        self._refusal, self._admitting = SHUTTING_DOWN, False
        for link in list(self._unauthenticated):
            link.close(SHUTTING_DOWN)
        for link in self.servers.values():
            link.drops_input = True

    async def wait_dismissed(self) -> None:
        while self._leaving:
            self._all_left.clear()
            await self._all_left.wait()

    def rekey(self, keyring: Keyring) -> None:
        self._keyring = keyring
        for server, link in list(self.servers.items()):
            if link.credential != keyring.credential_for(server):
                link.close(_RECONFIGURED)

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(self.limits.heartbeat_seconds)
            self.beat()

    def beat(self) -> None:
        for link in self._links():
            link.beat()

    @property
    def waiting_turns(self) -> int:
        return len(self._turns)

    def longest_wait(self) -> float:
        """Returns the longest time, in seconds, for which a link's input has been waiting."""
        now = time.monotonic()
        return max((now - link.unread_since for link in self._turns if link.has_work), default=0.0)

    def serve_turn(self) -> None:
        """Hands the sink a little of what the longest-waiting link has sent.

        Every other turn goes to a link with a command, so it need not wait for a burst of news.
        """
        self._is_commands_turn = bool(self._commanding) and not self._is_commands_turn
        link = next(iter(self._commanding if self._is_commands_turn else self._turns))
        self._drop_turn(link)
        for event in link.take_turn():
            if type(event) not in _FOR_THE_CORE:
                self._take(link, event)
            elif self._sink is not None and link.server is not None:
                self.counters.messages_received += 1
                self._sink.receive(link.server, cast("m.FromBridge", event))
        link.flush()
        if link.has_work:
            self._turns[link] = None
        elif link.ended and not link.unread:
            self._unbind(link)

    def deliver(self, messages: dict[str, list[m.FromDaemon]]) -> None:
        for server, batch in messages.items():
            if link := self.servers.get(server):
                link.send(batch)

    # What a link calls.

    def credential_for(self, server: str) -> Credential | None:
        return self._keyring.credential_for(server)

    def arrived(self, link: Link) -> None:
        # The oldest makes way, or idle connections could keep real servers out.
        if len(self._unauthenticated) >= self.limits.strangers:
            next(iter(self._unauthenticated)).close(_TOO_MANY)
        self._unauthenticated[link] = None

    def greet(self, link: Link) -> None:
        if self._sink is None or not self._admitting:
            link.close(self._refusal)

    def wants_turn(self, link: Link, is_awaited: bool = False) -> None:
        if self._sink is not None:
            self._turns[link] = None
            if is_awaited:
                self._commanding[link] = None
            if link.server is None:
                # A handshake is cheap, and would time out behind a whole network's resync.
                self._turns.move_to_end(link, last=False)
            self._sink.wake()

    def closing(self, link: Link, error: m.Error) -> None:
        if error is not self._refusal:
            facts = {"event": "closed", "server": link.server, "code": error.code}
            log.warning("Closed %s: %s", _name(link), error.message, extra=facts)
        if error.code == Code.WRONG_SECRET and link.claimed_name and self._sink:
            self._sink.tell(ServerRefused(link.claimed_name))
        self._retire(link)
        if link.lingering:
            if len(self._leaving) >= self.limits.strangers:
                next(iter(self._leaving)).abort()
            self._leaving[link] = None

    def gone(self, link: Link) -> None:
        self._retire(link)
        self._leaving.pop(link, None)
        if not self._leaving:
            self._all_left.set()

    def _retire(self, link: Link) -> None:
        self._unauthenticated.pop(link, None)
        if link.server is None:
            link.unread.clear()
            self._drop_turn(link)
        else:
            self.wants_turn(link)  # The sink hears of the loss in turn, after its last words.

    def _drop_turn(self, link: Link) -> None:
        self._turns.pop(link, None)
        self._commanding.pop(link, None)

    def _links(self) -> list[Link]:
        return [*self._unauthenticated, *self.servers.values()]

    def _take(self, link: Link, event: Event) -> None:
        if isinstance(event, Opened):
            self._bind(link, event)
        elif isinstance(event, Refused):
            self.counters.refused_messages += 1
            _note_error(link, event.error, "Refused a message from %s: %s")
        elif isinstance(event, m.Error):
            _note_error(link, event, "%s reports: %s")

    def _bind(self, link: Link, opened: Opened) -> None:
        server = opened.server
        if earlier := self.servers.get(server):
            text = f"Another connection, from {link.peer}, took the name {server!r}."
            earlier.close(fatal(Code.REPLACED, f"{text} Each server needs a name of its own."))
            self._unbind(earlier)
        if len(self.servers) >= self.limits.servers:
            link.close(_TOO_MANY)
        elif self._sink is not None:
            del self._unauthenticated[link]
            link.server, self.servers[server] = server, link
            facts = {"event": "connected", "server": server}
            software = opened.software or "an unnamed bridge"
            log.info("%s connected from %s with %s", server, link.peer, software, extra=facts)
            self._sink.connected(server, opened.scopes)

    def _unbind(self, link: Link) -> None:
        if self._sink and link.server and self.servers.get(link.server) is link:
            del self.servers[link.server]
            facts = {"event": "disconnected", "server": link.server}
            log.info("%s disconnected", link.server, extra=facts)
            self._sink.lost(link.server, link.silent_beats * self.limits.heartbeat_seconds)


def _note_error(link: Link, error: m.Error, template: str) -> None:
    if error.fatal:
        link.close(error)
    else:
        facts = {"event": "bad-message", "server": link.server, "code": error.code}
        log.warning(template, _name(link), error.message, extra=facts)


def _name(link: Link) -> str:
    calling_itself = f" that calls itself {link.claimed_name!r}" if link.claimed_name else ""
    return link.server or f"a connection from {link.peer}{calling_itself}"
