"""An asyncio bridge client that finds the leading daemon, reconnects and resyncs."""

import asyncio
import contextlib
import itertools
import logging
import random
import ssl
from collections.abc import Callable, Iterable, Mapping
from typing import Self, cast

from plugin_protocol import messages as m
from plugin_protocol.address import Address
from plugin_protocol.connection import BridgeConnection, Event, Opened, Refused
from plugin_protocol.errors import ProtocolError
from plugin_protocol.resync import Ending, ServerState
from plugin_protocol.session import Session

log = logging.getLogger(__name__)

Request = m.Complete | m.GetPlaceholders | m.MoveCoins | Ending
Reply = m.Ack | m.Completions | m.Placeholders | m.Balance

_FIRST_PAUSE, _LONGEST_PAUSE, _PAUSE_AFTER_REFUSAL = 0.1, 2.0, 5.0
# A frozen daemon still accepts connections, so patience starts short and grows.
_FIRST_PATIENCE, _LONGEST_PATIENCE = 1.0, 8.0
_RESEND_SECONDS = 1.0
_LOBBY_AND_ARENA = m.ServerStatus(lobby_spawn=True)


class Client:
    """Speaks for one game server, from `start()` or `async with` until `close()`.

    Tell it of players and results whether or not it is connected: it keeps what a resync needs.
    `on_message` hears all that the daemon says; `on_disconnect` hears why a connection ended.
    """

    def __init__(
        self,
        addresses: str | Iterable[str],
        server: str,
        secret: str,
        *,
        on_message: Callable[[m.FromDaemon], object] = lambda _: None,
        on_disconnect: Callable[[Exception], object] = lambda _: None,
        status: m.ServerStatus = _LOBBY_AND_ARENA,
        software: str = "kitqueue-python",
        tls: ssl.SSLContext | None = None,
    ) -> None:
        texts = [addresses] if isinstance(addresses, str) else addresses
        self._addresses = [Address.parse(text) for text in texts]
        if not self._addresses:
            raise ValueError("A client needs at least one address.")
        self.server = server
        self.scopes: frozenset[str] = frozenset()
        self.on_message, self.on_disconnect = on_message, on_disconnect
        self._secret, self._software, self._tls = secret, software, tls
        self._state = ServerState(status)
        self._session: Session | None = None
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        self._changed = asyncio.Condition()
        self._refusal: ProtocolError | None = None
        self._replies: dict[int, asyncio.Future[Reply]] = {}
        self._ids = itertools.count(1)
        self._patience = _FIRST_PATIENCE

    @property
    def connected(self) -> bool:
        return self._session is not None

    @property
    def players(self) -> Mapping[str, m.PlayerJoin]:
        """Everyone online, as a resync would announce them now."""
        return self._state.players

    @property
    def unacknowledged(self) -> list[Ending]:
        """To outlive your own restart, save these, and `send` them again with new ids."""
        return list(self._state.unacknowledged.values())

    def next_id(self) -> int:
        return next(self._ids)

    def start(self) -> None:
        self._closed = False
        self._task = self._task or asyncio.create_task(self._keep_connected())

    async def wait_connected(self) -> None:
        """Raises ProtocolError if the daemon refuses for good, as it does a wrong secret.

        Raises ConnectionError if the client is closed, before or during the wait.
        """
        async with self._changed:
            await self._changed.wait_for(lambda: self._session or self._refusal or self._closed)
        if self._refusal:
            raise self._refusal
        if self._closed:
            raise ConnectionError("The client is closed.")

    def send(self, message: m.FromBridge) -> bool:
        """False if there is no connection: then only what a resync covers will ever arrive."""
        self._state.note_sent(message)
        if self._session is not None:
            self._session.send(message)
        return self._session is not None

    async def request(self, message: Request) -> Reply:
        """Awaits the reply, or raises ProtocolError for an `error`.

        A match's ending waits through reconnects; any other request raises ConnectionError.
        """
        if not self.send(message) and not isinstance(message, Ending):
            raise ConnectionError("There is no connection to the daemon.")
        self._replies[message.id] = asyncio.get_running_loop().create_future()
        try:
            return await self._replies[message.id]
        finally:
            self._replies.pop(message.id, None)

    async def drain(self) -> None:
        """Waits until the socket has room, or is lost. For a sender that could outrun it."""
        if self._session is not None:
            with contextlib.suppress(OSError):
                await self._session.drain()

    async def close(self) -> None:
        self._closed = True
        await self._announce()
        if self._task is not None:
            task, self._task = self._task, None
            task.cancel()
            await asyncio.wait([task])
        self._abandon(self._replies.keys())

    async def __aenter__(self) -> Self:
        self.start()
        try:
            await self.wait_connected()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _keep_connected(self) -> None:
        pause, failures = _FIRST_PAUSE, 0
        for address in itertools.cycle(self._addresses):
            try:
                await self._converse(address)
            except (OSError, ProtocolError) as cause:
                failures += 1
                if self._session is not None:
                    pause, failures = _FIRST_PAUSE, 1
                await self._note_failure(address, cause)
            finally:
                self._session = None
            if failures % len(self._addresses) == 0:
                seconds = _PAUSE_AFTER_REFUSAL if self._refusal else pause
                await asyncio.sleep(seconds * random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE)

    async def _converse(self, address: Address) -> None:
        connection = BridgeConnection(self.server, self._secret, software=self._software)
        async with asyncio.timeout(self._patience) as deadline:
            session = await Session.dial(address, connection, self._tls)
            with contextlib.closing(session):
                while True:
                    for event in await session.read():
                        if isinstance(event, Opened):
                            deadline.reschedule(None)
                        elif self._session is None and isinstance(event, m.Setup):
                            await self._resync(session)
                        self._dispatch(event)

    async def _resync(self, session: Session) -> None:
        for message in self._state.resync():
            session.send(message)
        self._session, self._refusal, self._patience = session, None, _FIRST_PATIENCE
        await self._announce()

    async def _note_failure(self, address: Address, cause: Exception) -> None:
        was_connected, self._session = self._session is not None, None
        if isinstance(cause, ProtocolError) and not cause.error.retry:
            self._refusal = cause
        elif isinstance(cause, TimeoutError) and not was_connected:
            self._patience = min(2 * self._patience, _LONGEST_PATIENCE)
        level = logging.WARNING if cause is self._refusal else logging.INFO
        log.log(level, "%s has no connection to %s: %r", self.server, address, cause)
        self._abandon(self._replies.keys() - self._state.unacknowledged.keys())
        if was_connected:
            _call(self.on_disconnect, cause)
        await self._announce()

    async def _announce(self) -> None:
        async with self._changed:
            self._changed.notify_all()

    def _dispatch(self, event: Event) -> None:
        if isinstance(event, Opened):
            self.scopes = event.scopes
        elif isinstance(event, Refused):
            log.warning("%s ignored a message: %s", self.server, event.error.message)
        else:
            self._state.note_received(event)
            if isinstance(event, Reply | m.Error) and event.id is not None:
                self._settle(event.id, event)
            _call(self.on_message, cast("m.FromDaemon", event))

    def _settle(self, request: int, answer: Reply | m.Error) -> None:
        if request in self._state.unacknowledged:
            loop = asyncio.get_running_loop()
            loop.call_later(_RESEND_SECONDS, self._resend, request, self._session)
        elif (reply := self._replies.get(request)) and not reply.done():
            if isinstance(answer, m.Error):
                reply.set_exception(ProtocolError(answer))
            else:
                reply.set_result(answer)

    def _resend(self, request: int, session: Session | None) -> None:
        ending = self._state.unacknowledged.get(request)
        if ending and session and session is self._session:  # Else a resync has sent it.
            session.send(ending)

    def _abandon(self, requests: Iterable[int]) -> None:
        for request in requests:
            if not (reply := self._replies[request]).done():
                reply.set_exception(ConnectionError("The connection ended before the reply."))


def _call(callback: Callable[..., object], argument: object) -> None:
    try:
        callback(argument)
    except Exception:
        log.exception("A callback failed on %r", argument)
