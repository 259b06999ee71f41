"""Catches exceptions in the core, and decides when to rebuild it and which inputs to skip.

After an exception the core's state is unknown, so it is never used again: `CoreFailedError` ends
it, and the next is built from the store and a resync, as after a crash. Servers repeat what was
not acknowledged, so the same input may come back. One that fails twice is set aside for a while.
"""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from daemon.core import api
from daemon.core.engine import Core
from daemon.core.model.admin import Done
from daemon.core.model.storage import Op
from daemon.service.counters import Counters
from daemon.store.ops import is_write
from plugin_protocol import Code
from plugin_protocol import messages as m
from plugin_protocol.resync import Ending

log = logging.getLogger(__name__)

SET_ASIDE_SECONDS = 600
_FAILURES_TO_SET_ASIDE = 2
_FORGET_SECONDS = 3600
_MAX_SUSPECTS = 100
_DRAWING = "drawing the bars and menus"
_SET_ASIDE = "The daemon failed on this, and has set it aside for now. Its log says why."


class CoreFailedError(Exception):
    pass


class _Suspect(NamedTuple):
    failures: int
    last_at: float
    can_skip: bool


class Quarantine:
    """Remembers the inputs on which cores have failed, and is kept from one core to the next."""

    def __init__(self) -> None:
        self.known: dict[str, _Suspect] = {}

    def blame(self, what: str, now: float, can_skip: bool) -> None:
        earlier = self.known.pop(what, None)
        failures = earlier.failures if earlier and now < earlier.last_at + _FORGET_SECONDS else 0
        self.known[what] = _Suspect(failures + 1, now, can_skip)
        if len(self.known) > _MAX_SUSPECTS:
            del self.known[next(iter(self.known))]

    def warning(self, what: str, now: float) -> api.CoreFault | None:
        """Returns the alert for an input that keeps failing, and None for any other."""
        suspect = self.known.get(what)
        if suspect is None or suspect.failures < _FAILURES_TO_SET_ASIDE:
            return None
        remedy = "sets it aside for now" if suspect.can_skip else "reloads its state each time"
        text = f"kitqueue keeps failing on {what}, and {remedy}. Please report it, with the log."
        until = suspect.last_at + SET_ASIDE_SECONDS
        return api.CoreFault(text, until) if now < until else None


def _about(thing: object) -> str:
    """Describes a message or request, leaving out the fields that differ when it is repeated."""
    subjects = (getattr(thing, field, None) for field in ("match", "player", "query"))
    return " ".join([type(thing).__name__, *(it for it in subjects if isinstance(it, str))])


def _describe(server: str, message: m.FromBridge) -> str:
    words = message.line.lower().split()[:1] if isinstance(message, m.Command) else []
    return " ".join([_about(message), *(repr(word[:32]) for word in words), "from", server])


class Supervisor:
    """Wraps the core's methods. Each raises `CoreFailedError` if the core fails."""

    def __init__(self, core: Core, quarantine: Quarantine, counters: Counters, now: float) -> None:
        self.core = core
        self._quarantine, self._counters = quarantine, counters
        self._reads: dict[int, Op[Any]] = {}
        self._refusals: list[tuple[str, m.Error]] = []
        self._replies: list[api.AdminReply] = []
        for what in quarantine.known:
            if warning := quarantine.warning(what, now):
                core.handle(warning, now)

    def receive(self, server: str, message: m.FromBridge, now: float) -> None:
        if self._quarantine.known and (
            fault := self._quarantine.warning(_describe(server, message), now)
        ):
            request = getattr(message, "id", None)
            error = m.Error(code=Code.INTERNAL.value, message=_SET_ASIDE, id=request, retry=True)
            self._refusals.append((server, error))
            if isinstance(message, Ending):
                self.handle(api.CoreFault(fault.message, fault.until, server, message.match), now)
            return
        try:
            self.core.receive(server, message, now)
        except Exception as error:
            raise self._failure(_describe(server, message), can_skip=True) from error

    def handle(self, given: api.Input, now: float) -> None:
        """Passes an input on. Only an admin's command or a read's answer is ever set aside."""
        cause: object = None
        if isinstance(given, api.Committed):
            cause = self._reads.pop(given.answers[0].id, None)
        elif isinstance(given, api.Failed):
            self._reads.pop(given.request, None)
        elif isinstance(given, api.Admin):
            cause = given.command
        if cause is not None and self._quarantine.warning(_about(cause), now):
            if isinstance(given, api.Admin):
                self._replies.append(
                    api.AdminReply(given.id, "unavailable", Done(message=_SET_ASIDE))
                )
            elif isinstance(given, api.Committed):
                self.handle(api.Failed(given.answers[0].id), now)
            return
        try:
            self.core.handle(given, now)
        except Exception as error:
            what = _about(given if cause is None else cause)
            raise self._failure(what, can_skip=cause is not None) from error

    def tick(self, now: float, most: float) -> Iterator[None]:
        try:
            yield from self.core.tick(now, most)
        except Exception as error:
            raise self._failure("a tick", can_skip=False) from error

    def draw(self, now: float) -> Iterator[None]:
        try:
            yield from () if self._quarantine.warning(_DRAWING, now) else self.core.draw(now)
        except Exception as error:
            raise self._failure(_DRAWING, can_skip=True) from error

    def take_effects(self) -> api.Effects:
        try:
            effects = self.core.take_effects()
        except Exception as error:
            raise self._failure("gathering what to send", can_skip=False) from error
        self._reads |= {it.id: it.op for it in effects.requests if not is_write(it.op)}
        for server, refusal in self._refusals:
            if server in self.core.servers.connected:
                effects.messages.setdefault(server, []).append(refusal)
        effects.replies += self._replies
        self._refusals, self._replies = [], []
        return effects

    def _failure(self, what: str, can_skip: bool) -> CoreFailedError:
        self._counters.core_errors += 1
        self._quarantine.blame(what, self.core.clock.now, can_skip)
        text = "kitqueue failed on %s, and reloads its state. This is a bug: please report it."
        log.exception(text, what, extra={"event": "bug"})
        return CoreFailedError(what)
