"""Reads the owner's files again, and keeps the last good ones on any error."""

import asyncio
import logging
from collections.abc import Callable
from operator import attrgetter

from daemon.config import ConfigError, Settings, load_settings
from daemon.errors import KitqueueError
from daemon.service.keyring import Keyring

log = logging.getLogger(__name__)

Problems = tuple[str, ...]

RESTART_KEYS = (
    "bridge.host",
    "bridge.port",
    "bridge.unix-socket",
    "http.host",
    "http.port",
    "store.url",
    "store.realm",
)


class Reloader:
    """Runs one reload at a time. All who ask while one is running share the next."""

    def __init__(self, settings: Settings, adopt: Callable[[Settings, Keyring], None]) -> None:
        self.settings = self._started_with = settings
        self._adopt = adopt
        self._askers: list[Callable[[Problems], object]] = []
        self._task: asyncio.Task[None] | None = None

    @property
    def restart_needed(self) -> tuple[str, ...]:
        def changed(key: str) -> bool:
            read = attrgetter(key.replace("-", "_"))
            return bool(read(self.settings.config) != read(self._started_with.config))

        return tuple(filter(changed, RESTART_KEYS))

    def request(self, then: Callable[[Problems], object] = lambda _: None) -> None:
        self._askers.append(then)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._serve_askers())

    async def reload(self) -> Problems:
        answer: asyncio.Future[Problems] = asyncio.get_running_loop().create_future()
        self.request(answer.set_result)
        return await asyncio.shield(answer)

    async def _serve_askers(self) -> None:
        while self._askers:
            askers, self._askers = self._askers, []
            problems = await self._reload()
            for problem in problems:
                log.error("Not reloaded: %s", problem, extra={"event": "reload-failed"})
            for asker in askers:
                asker(problems)

    async def _reload(self) -> Problems:
        try:
            self.settings, keyring = await asyncio.to_thread(self._read)
        except ConfigError as error:
            return tuple(map(str, error.problems))
        except KitqueueError as error:
            return (str(error),)
        except Exception:
            log.exception("kitqueue failed on a reload", extra={"event": "bug"})
            return ("The daemon failed on these files. Its log says why.",)
        self._adopt(self.settings, keyring)
        log.info("Reloaded", extra={"event": "reloaded"})
        if keys := self.restart_needed:
            facts = {"event": "restart-needed", "keys": keys}
            log.warning("These take effect only at a restart: %s", ", ".join(keys), extra=facts)
        return ()

    def _read(self) -> tuple[Settings, Keyring]:
        settings = load_settings(self.settings.path)
        return settings, Keyring.load(settings)
