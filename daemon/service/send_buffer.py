"""Gathers a busy daemon's messages, since a write to a socket costs as much as a dozen of them."""

import time
from collections.abc import Callable

from plugin_protocol.messages import FromDaemon

GATHER_SECONDS = 0.1

Messages = dict[str, list[FromDaemon]]


class SendBuffer:
    def __init__(self, deliver: Callable[[Messages], None]) -> None:
        self._deliver = deliver
        self._held: Messages = {}
        self._hurried: set[str] = set()
        self._due = 0.0

    def hurry(self, server: str) -> None:
        """All that there is for that server goes with the next `send`."""
        self._hurried.add(server)

    def send(self, messages: Messages, is_busy: bool) -> None:
        """While busy, only for hurried servers, and for all every `GATHER_SECONDS`."""
        held, now = self._held, time.perf_counter()
        for server, more in messages.items():
            held.setdefault(server, []).extend(more)
        if is_busy and now < self._due:
            going = {server: held.pop(server) for server in self._hurried & held.keys()}
        else:
            going, self._held, self._due = held, {}, now + GATHER_SECONDS
        self._hurried.clear()
        self._deliver(going)
