"""Runs a daemon: it waits as a standby, then serves its realm until it loses the lead or is
stopped.
"""

import asyncio
import contextlib
import dataclasses
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Literal, Self, TypeVar

from daemon.config import Settings
from daemon.core import api
from daemon.core.engine import Core
from daemon.core.model.events import Event
from daemon.core.model.records import Stored
from daemon.core.model.storage import Op
from daemon.core.state.settings import LiveSettings
from daemon.errors import KitqueueError
from daemon.service.clock import SteadyClock, back_off
from daemon.service.counters import Counters
from daemon.service.driver import Driver
from daemon.service.event_log import log_event
from daemon.service.gateway import RECOVERING, SHUTTING_DOWN, STANDING_BY, Gateway
from daemon.service.keyring import Keyring
from daemon.service.leadership import Leadership
from daemon.service.limits import Limits
from daemon.service.listeners import listening
from daemon.service.observers import Observers
from daemon.service.reloader import Reloader
from daemon.service.supervisor import CoreFailedError, Quarantine, Supervisor
from daemon.store import Deposed, Store, open_store, refuse_stray_url, store_url
from plugin_protocol import Address

log = logging.getLogger(__name__)

T = TypeVar("T")
Role = Literal["standby", "leader", "stopping"]

_STANDBY_NOTICE_SECONDS = 0.5
_STEADY_SECONDS = 60
"""A core that fails sooner than this after its start is rebuilt after a growing pause."""


class Daemon:
    """Use it as `async with Daemon.open(settings) as daemon: await daemon.run()`."""

    def __init__(self, settings: Settings, keyring: Keyring, store: Store, limits: Limits) -> None:
        self.store = store
        self.addresses: list[Address] = []
        self.on_settings: Callable[[Settings], None] = lambda _: None
        self._clock = SteadyClock()
        self._counters = Counters()
        self._observers = Observers()
        self._observers.of_events.append(log_event)
        self.gateway = Gateway(keyring, limits, self._counters)
        self._reloader = Reloader(settings, self._adopt)
        self._live_settings: LiveSettings | None = None
        self._named: tuple[Settings, dict[str, str], Settings] | None = None
        self._leadership: Leadership | None = None
        self._quarantine = Quarantine()
        self._stopping = asyncio.Event()

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, settings: Settings, limits: Limits | None = None) -> AsyncIterator[Self]:
        """Takes the store and the sockets, or raises KitqueueError to say why it cannot."""
        keyring = await asyncio.to_thread(Keyring.load, settings)
        await asyncio.to_thread(refuse_stray_url, settings)
        store = await open_store(store_url(settings), settings.config.store.realm)
        try:
            daemon = cls(settings, keyring, store, limits or Limits())
            async with listening(settings, daemon.gateway) as daemon.addresses:
                yield daemon
        finally:
            await store.close()

    async def run(self) -> None:
        heartbeats = asyncio.create_task(self.gateway.keep_beating())
        leading = asyncio.create_task(self._lead_whenever_possible())
        leading.add_done_callback(lambda _: self.stop())
        try:
            await self._stopping.wait()
            if self._leadership is not None:
                self._leadership.driver.finish()
                await asyncio.wait([leading], timeout=self.gateway.limits.shutdown_seconds)
        finally:
            heartbeats.cancel()
            leading.cancel()
            await asyncio.wait([heartbeats, leading])
            self.gateway.dismiss(SHUTTING_DOWN)
            await self.gateway.wait_dismissed()
        if not leading.cancelled():
            leading.result()

    def stop(self) -> None:
        """Makes `run` return, once what it has received is committed and answered."""
        self.gateway.stop_reading()
        self._stopping.set()

    @property
    def settings(self) -> Settings:
        """These are the owner's files, with the ids that the store has given to the queues."""
        files, live = self._reloader.settings, self._live_settings
        if live is None:
            return files
        # The result is kept, since callers notice a reload by its being another object.
        if self._named is None or self._named[0] is not files or self._named[1] != live.ladders:
            self._named = files, dict(live.ladders), files.with_ladders(live.ladders)
        return self._named[2]

    @property
    def restart_needed(self) -> tuple[str, ...]:
        return self._reloader.restart_needed

    @property
    def role(self) -> Role:
        if self._stopping.is_set():
            return "stopping"
        return "standby" if self._leadership is None else "leader"

    def now(self) -> float:
        return self._clock.now()

    def unready(self) -> str | None:
        """Returns why it cannot serve players, or None if it can."""
        if self._leadership is None or self.role != "leader":
            return self.role
        return None if self._leadership.driver.commits.store_is_up else "store down"

    async def inspect(self, view: Callable[[Core, float], T]) -> T:
        """Calls `view(core, now)` between ticks."""
        return await self._leading().admin_calls.inspect(view)

    async def admin(self, actor: str, command: api.AdminCommand) -> api.AdminReply:
        return await self._leading().admin_calls.admin(actor, command)

    async def read(self, op: Op[T]) -> T:
        """Reads the store with a time limit, as reads would pile up behind a silent store."""
        try:
            return await asyncio.wait_for(self.store.query(op), self.gateway.limits.admin_seconds)
        except TimeoutError:
            raise KitqueueError("The store has not answered in time.") from None

    async def reload(self) -> Sequence[str]:
        """Reads the owner's files and returns their problems. If there are none, they apply."""
        return await self._reloader.reload()

    def reload_soon(self) -> None:
        self._reloader.request()

    def observe(
        self, on_event: Callable[[Event], None], on_timing: Callable[[str, float], None]
    ) -> None:
        """Timings are in seconds, and named "tick", "draw" or "commit"."""
        self._observers.of_events.append(on_event)
        self._observers.of_timings.append(on_timing)

    def counters(self) -> dict[str, int]:
        return dataclasses.asdict(self._counters)

    def gauges(self) -> dict[str, int]:
        links = self.gateway.servers.values()
        return {
            "connections": len(links),
            "inbox": sum(len(link.unread) for link in links),
            "uncommitted": self._leadership.driver.commits.uncommitted if self._leadership else 0,
        }

    def _leading(self) -> Leadership:
        if self._leadership is None:
            raise KitqueueError("This daemon does not lead its realm. Ask the one that does.")
        return self._leadership

    def _adopt(self, settings: Settings, keyring: Keyring) -> None:
        self.gateway.rekey(keyring)
        if self._leadership is not None:
            self._leadership.driver.tell(api.Reconfigure(settings))
        self.on_settings(settings)

    async def _lead_whenever_possible(self) -> None:
        realm, pauses = self.settings.config.store.realm, back_off()
        while not self._stopping.is_set():
            stored = await self._stand_by(realm)
            self._clock = SteadyClock()
            began = self.now()
            try:
                await self._lead(realm, stored)
            except Deposed as cause:
                log.warning("No longer leading. %s", cause, extra={"event": "deposed"})
                self.gateway.dismiss(STANDING_BY)
            except CoreFailedError:
                self.gateway.dismiss(RECOVERING)
                if self.now() > began + _STEADY_SECONDS:
                    pauses = back_off()
                await asyncio.sleep(next(pauses))

    async def _lead(self, realm: str, stored: Stored) -> None:
        core = Core(self.settings, stored, self.now(), secrets.randbits(64))
        self._live_settings = core.settings
        supervisor = Supervisor(core, self._quarantine, self._counters, self.now())
        driver = Driver(supervisor, self.gateway, self._clock, self._observers)
        driver.on_reload = self._reload_for
        self._leadership = Leadership(driver, self.store, self.gateway.limits, self._observers)
        self.gateway.open(driver)
        text = "Ready: leading realm %s in season %d, with %d open matches"
        season = stored.shared.season.number
        log.info(text, realm, season, len(stored.matches), extra={"event": "leading"})
        try:
            await self._leadership.run()
        finally:
            self._leadership = None

    async def _stand_by(self, realm: str) -> Stored:
        def notice() -> None:
            log.info("Standing by to lead realm %s", realm, extra={"event": "standby"})

        timer = asyncio.get_running_loop().call_later(_STANDBY_NOTICE_SECONDS, notice)
        try:
            return await self.store.boot(self.now())
        finally:
            timer.cancel()

    def _reload_for(self, player: str) -> None:
        driver = self._leading().driver
        self._reloader.request(
            lambda problems: driver.tell(api.ReloadDone(player, problems, self.restart_needed))
        )
