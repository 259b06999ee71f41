"""A link is one socket to a game server, with its bounded buffers and its protocol state."""

import asyncio
import contextlib
import logging
import ssl
import time
from typing import Protocol, cast

from daemon.service.counters import Counters
from daemon.service.limits import Limits
from plugin_protocol import (
    Code,
    Credential,
    DaemonConnection,
    Event,
    ProtocolError,
    State,
)
from plugin_protocol import messages as m
from plugin_protocol.codec import type_name
from plugin_protocol.errors import fatal

log = logging.getLogger(__name__)

TURN_BYTES = 4096
"""This much of one server's input is handled before the next server has its turn."""
AWAITED: frozenset[type[m.Message]] = frozenset({m.Command, m.MenuClick, m.Complete})
"""A player waits for the reply to these, so they get an early turn, and the reply goes at once."""
_AWAITED_NAMES = [type_name(kind).encode() for kind in AWAITED]


class Host(Protocol):
    """This is the part of the gateway that a link uses."""

    limits: Limits
    counters: Counters

    def credential_for(self, server: str) -> Credential | None: ...
    def arrived(self, link: "Link") -> None: ...
    def greet(self, link: "Link") -> None: ...
    def wants_turn(self, link: "Link", is_awaited: bool = False) -> None: ...
    def closing(self, link: "Link", error: m.Error) -> None: ...
    def gone(self, link: "Link") -> None: ...


def _halves(message: m.FromDaemon) -> list[m.FromDaemon]:
    if type(message) is not m.ActionBars or len(bars := list(message.bars.items())) < 2:
        return []
    return [m.ActionBars(bars=dict(bars[::2])), m.ActionBars(bars=dict(bars[1::2]))]


class Link(asyncio.Protocol):
    """Bytes wait here undecoded until the link's turn, so a flood costs only its sender."""

    _transport: asyncio.Transport

    def __init__(self, host: Host, tls: ssl.SSLContext | None) -> None:
        self.server: str | None = None
        self.claimed_name: str | None = None
        self.credential: Credential | None = None
        self.peer = "a Unix socket"
        self.ended = False
        """Once ended, nothing more is read or sent. What is in `unread` may still be handled."""
        self.drops_input = False
        """If set, input is dropped. The bridge will send it again to the next daemon."""
        self.unread = bytearray()
        self.unread_since = 0.0
        self.silent_beats = 0
        self._host, self._limits, self._counters = host, host.limits, host.counters
        self._end = DaemonConnection(
            self._credential_for, heartbeat_seconds=host.limits.heartbeat_seconds
        )
        self._tls = tls
        self._securing: asyncio.Task[None] | None = None
        self._goodbye: asyncio.TimerHandle | None = None
        self._allowance = host.limits.bytes_per_beat
        self._beats = 0
        self._behind_since: int | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        if isinstance(address := transport.get_extra_info("peername"), tuple):
            self.peer = address[0]
        if self._tls is not None:
            # Left to the listener, connections that stall in TLS's handshake would go uncounted.
            self._securing = asyncio.create_task(self._secure(self._tls))
        self._host.arrived(self)
        if self._tls is None:
            self._begin()

    def data_received(self, data: bytes) -> None:
        self.silent_beats = 0
        if self.ended or self.drops_input:
            return
        self._counters.bytes_received += len(data)
        if not self.unread:
            self.unread_since = time.monotonic()
        self.unread += data
        if len(self.unread) > self._limits.unread_bytes:
            self._transport.pause_reading()
        if self._securing is None:
            # The bytes are not decoded yet, and a wrong guess only changes the order of turns.
            self._host.wants_turn(self, is_awaited=any(map(data.__contains__, _AWAITED_NAMES)))

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended = True
        if self._goodbye is not None:
            self._goodbye.cancel()
            self._goodbye = None
        self._host.gone(self)

    def pause_writing(self) -> None:
        self._behind_since = self._beats

    def resume_writing(self) -> None:
        self._behind_since = None

    @property
    def lingering(self) -> bool:
        return self._goodbye is not None

    @property
    def has_work(self) -> bool:
        return bool(self.unread) and self._allowance > 0

    def take_turn(self) -> list[Event]:
        if not self.has_work:
            return []
        chunk = bytes(self.unread[:TURN_BYTES])
        del self.unread[:TURN_BYTES]
        if not self.unread and not self.ended:
            self._transport.resume_reading()
        events = self._end.receive(chunk)
        self._allowance -= len(chunk)
        if self._allowance <= 0 and self._end.state is State.OPEN:
            text = f"Over {self._limits.bytes_per_beat} bytes in a heartbeat: the rest must wait."
            self._end.send(m.Error(code=Code.RATE_LIMITED.value, message=text, retry=True))
        return events

    def send(self, messages: list[m.FromDaemon]) -> None:
        """Sends the messages in one write."""
        if self.ended or self._end.state is not State.OPEN:
            return
        if self._behind_since is not None:
            messages = [kept for message in messages if (kept := self._without_bars(message))]
        self._encode(messages)
        self.flush()

    def flush(self) -> None:
        if self._write() and self._transport.get_write_buffer_size() > self._limits.outgoing_bytes:
            self._cut_off()

    def beat(self) -> None:
        self._beats += 1
        self._allowance = self._limits.bytes_per_beat
        if self.unread and self._securing is None:
            self._host.wants_turn(self)
        else:
            self.silent_beats += 1
        if self.server is None:
            if self._beats > self._limits.handshake_beats:
                self.close(fatal(Code.TIMEOUT, "The handshake took too long.", retry=True))
        elif self.silent_beats > self._limits.silent_beats:
            self.close(fatal(Code.TIMEOUT, "The server has gone silent.", retry=True))
        elif self._stalled():
            self._cut_off()
        elif not self.ended:
            self._end.send(m.Ping())
            self.flush()

    def close(self, error: m.Error) -> None:
        """Tells the server why, unless it has been told, and drops its unread input."""
        self.unread.clear()
        if self.ended:
            self._host.wants_turn(self)  # Its loss is noticed in a turn.
            return
        if self._securing is None and self._end.state is not State.CLOSED:
            self._end.send(error)
        self._write()
        self.ended = True
        if self._securing is None:
            self._linger()
        else:
            self.abort()
        self._host.closing(self, error)

    def abort(self) -> None:
        self._transport.abort()
        if self._securing is not None:
            self._securing.cancel()
        self.connection_lost(None)

    def _linger(self) -> None:
        """Waits before closing, as a close with input on its way can lose the error just sent."""
        self._transport.resume_reading()
        if self._transport.can_write_eof():
            with contextlib.suppress(OSError):
                self._transport.write_eof()
        loop = asyncio.get_running_loop()
        self._goodbye = loop.call_later(self._limits.goodbye_seconds, self.abort)

    async def _secure(self, tls: ssl.SSLContext) -> None:
        loop = asyncio.get_running_loop()
        try:
            secured = await loop.start_tls(self._transport, self, tls, server_side=True)
        except OSError as error:
            text = "TLS with %s failed: %s. Does its address begin with tls://, and is the "
            text += "certificate trusted there?"
            log.warning(text, self.peer, str(error) or "it hung up", extra={"event": "tls-failed"})
            secured = None
        self._securing = None
        if secured is None:
            self.abort()
        elif not self.ended:
            self._transport = secured
            self._begin()
            self._host.wants_turn(self)

    def _begin(self) -> None:
        self._transport.set_write_buffer_limits(self._limits.behind_bytes)
        self._host.greet(self)

    def _credential_for(self, server: str) -> Credential | None:
        self.claimed_name, self.credential = server, self._host.credential_for(server)
        return self.credential

    def _without_bars(self, message: m.FromDaemon) -> m.FromDaemon | None:
        """Drops action bars, which the next second replaces, but keeps those that clear a bar."""
        if type(message) is not m.ActionBars:
            return message
        clears = {player: "" for player, text in message.bars.items() if not text}
        self._counters.dropped_bars += len(message.bars) - len(clears)
        return m.ActionBars(bars=clears) if clears else None

    def _encode(self, messages: list[m.FromDaemon]) -> None:
        """A message that cannot be sent is split if it can be, and costs none of the others."""
        try:
            self._end.send_all(messages)
        except (ProtocolError, TypeError, OverflowError):
            parts = messages if len(messages) > 1 else _halves(messages[0])
            for part in parts:
                self._encode([part])
            if not parts:
                kind = type(messages[0]).__name__
                log.exception("Cannot send %s a %s", self.server, kind, extra={"event": "bug"})

    def _write(self) -> bool:
        data = self._end.data_to_send()
        if not data or self.ended or self._transport.is_closing():
            return False
        self._counters.bytes_sent += len(data)
        self._transport.write(data)
        return True

    def _stalled(self) -> bool:
        since = self._behind_since
        return since is not None and self._beats - since > self._limits.stalled_beats

    def _cut_off(self) -> None:
        self._counters.cut_off += 1
        self.close(fatal(Code.TOO_SLOW, "The server does not read what it is sent.", retry=True))
