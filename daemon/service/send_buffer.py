"""Spaces out writes to sockets, since one costs as much as a dozen messages.

After writing to some servers it pauses in proportion to their number. A small network never
notices, and a large one gets many messages in each write.
"""

import math
from collections.abc import Callable

from plugin_protocol.messages import FromDaemon

SECONDS_PER_WRITE = 0.001
LONGEST_PAUSE_SECONDS = 0.2
WRITES_AT_ONCE = 25
"""More would hold up the replies to commands."""

Messages = dict[str, list[FromDaemon]]


class SendBuffer:
    def __init__(self, deliver: Callable[[Messages], None], now: Callable[[], float]) -> None:
        self._deliver, self._now = deliver, now
        self._held: Messages = {}
        self._hurried: dict[str, None] = {}
        """An ordered set, so that a seed of the fault simulator always writes in one order."""
        self._due = 0.0
        self._round: list[str] = []
        """The servers that are due, and have not been written to yet."""

    def hurry(self, server: str) -> None:
        """Makes the next `send` write all that is held for that server."""
        self._hurried[server] = None

    def send(self, messages: Messages) -> None:
        held = self._held
        for server, more in messages.items():
            held.setdefault(server, []).extend(more)
        if not self._round and self.seconds_left() <= 0:
            self._round = list(held)
            self._due = self._now() + min(LONGEST_PAUSE_SECONDS, len(held) * SECONDS_PER_WRITE)
        going = [*self._hurried, *self._round[:WRITES_AT_ONCE]]
        del self._round[:WRITES_AT_ONCE]
        self._hurried.clear()
        if messages := {server: held.pop(server) for server in going if server in held}:
            self._deliver(messages)

    def seconds_left(self) -> float:
        """Returns how long it is until a `send` would write some of what is held."""
        if not self._held:
            return math.inf
        return 0.0 if self._round else self._due - self._now()

    def flush(self) -> None:
        going, self._held = self._held, {}
        self._deliver(going)
