"""Elects a realm's leader on PostgreSQL, and listens for what other processes write.

The leader holds an advisory lock on a connection that the server closes after `LEASE_SECONDS`
of silence. So a frozen leader loses the lock although its socket stays open. The lock only
elects: what keeps an old leader's writes out is the epoch in `Fence`.
"""

import asyncio
import errno
import hashlib
import time
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec

from daemon.core.api import Refresh
from daemon.store.drivers.postgres_link import Connection, PostgresLink, PostgresTransaction
from daemon.store.errors import Deposed, StoreUnavailable
from daemon.store.fence import Fence
from daemon.store.transaction import News, document

LEASE_SECONDS = 3.0
BEAT_SECONDS = 0.25
CUT_OFF_SECONDS = 10.0
"""A leader steps down after this long without an answer, since its standby may have one."""
LEASE_NAME = "kitqueue lease"

_CHANNEL = "kitqueue"
_MAX_PAYLOAD = 7999
_PLAYERS_PER_NOTICE = 150
_decode_notice = msgspec.json.Decoder(tuple[str, list[str] | None]).decode


def lock_key(name: str) -> int:
    digest = hashlib.blake2b(f"kitqueue {name}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


async def publish(connection: Connection, sender: str, news: News) -> None:
    """Tells every listening daemon what changed, when the transaction commits."""
    players = list(news.players or ())
    starts = range(0, len(players) or 1, _PLAYERS_PER_NOTICE)
    notices = [document((sender, players[i : i + _PLAYERS_PER_NOTICE])) for i in starts]
    if news.players is None or any(len(notice.encode()) > _MAX_PAYLOAD for notice in notices):
        notices = [document((sender, None))]
    sql = f"SELECT pg_notify('{_CHANNEL}', notice) FROM unnest($1::text[]) AS notice"
    await connection.execute(sql, notices)


class Lease:
    def __init__(self, url: str, sender: str) -> None:
        timeout = str(round(LEASE_SECONDS * 1000))
        self._link = PostgresLink(url, LEASE_NAME, LEASE_SECONDS, idle_session_timeout=timeout)
        self._sender = sender
        self._holder: Connection | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._news: News | None = None
        self._stirred = asyncio.Event()

    async def acquire(self, fence: Fence) -> None:
        await self.release()
        while not await self._beat(fence):  # noqa: ASYNC110
            await asyncio.sleep(BEAT_SECONDS)
        self._news = None
        self._keeper = asyncio.create_task(self._keep(fence))
        self._keeper.add_done_callback(lambda _: self._stirred.set())

    async def release(self) -> None:
        if self._keeper is not None:
            self._keeper.cancel()
            await asyncio.gather(self._keeper, return_exceptions=True)
            self._keeper = None
        await self._link.close()

    async def watch(self) -> AsyncIterator[Refresh]:
        keeper = self._keeper
        while keeper is not None and not keeper.done():
            if self._news is None:
                self._stirred.clear()
                await self._stirred.wait()
            else:
                players, self._news = self._news.players, None
                yield Refresh(None if players is None else frozenset(players))
        if keeper is not None and not keeper.cancelled():
            keeper.result()

    async def _beat(self, fence: Fence) -> bool:
        """Keeps the lock, or tries to take it. Returns whether it is held."""
        async with self._link.use() as connection:
            if connection is not self._holder:
                key = lock_key(f"realm {fence.realm}")
                if await connection.fetchval("SELECT pg_try_advisory_lock($1)", key):
                    await connection.add_listener(_CHANNEL, self._hear)
                    self._holder = connection
                    self._note(None)  # Nobody listened until now.
            await fence.confirm(PostgresTransaction(connection))
            return connection is self._holder

    async def _keep(self, fence: Fence) -> None:
        """Keeps the lock across a restart of the server, unless another daemon takes the realm."""
        silent_since = None
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            began = time.monotonic()
            try:
                await self._beat(fence)
                silent_since = None
            except StoreUnavailable as error:
                silent_since = (silent_since or began) if _is_silence(error.__cause__) else None
                if silent_since and time.monotonic() - silent_since > CUT_OFF_SECONDS:
                    raise Deposed(fence.realm) from error

    def _hear(self, _connection: object, _pid: int, _channel: str, payload: object) -> None:
        with suppress(msgspec.DecodeError):
            sender, players = _decode_notice(str(payload))
            if sender != self._sender:
                self._note(players)

    def _note(self, players: list[str] | None) -> None:
        self._news = self._news or News()
        self._news.add(players)
        self._stirred.set()


def _is_silence(cause: BaseException | None) -> bool:
    """A refusal means that the server is down for everyone. Silence may be this daemon's alone."""
    unreachable = errno.ENETUNREACH, errno.EHOSTUNREACH
    return isinstance(cause, TimeoutError) or getattr(cause, "errno", None) in unreachable
