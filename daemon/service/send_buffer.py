"""Spaces out writes to sockets, since one costs as much as a dozen messages.

After writing to some servers it pauses in proportion to their number. A small network never
notices, and a large one gets many messages in each write.
"""

import math
from collections.abc import Callable

from plugin_protocol.messages import FromDaemon

SECONDS_PER_WRITE = 0.001
LONGEST_PAUSE_SECONDS = 0.2

Messages = dict[str, list[FromDaemon]]


class SendBuffer:
    def __init__(self, deliver: Callable[[Messages], None], now: Callable[[], float]) -> None:
        self._deliver, self._now = deliver, now
        self._held: Messages = {}
        self._hurried: set[str] = set()
        self._due = 0.0

    def hurry(self, server: str) -> None:
        """Makes the next `send` write all that is held for that server."""
        self._hurried.add(server)

    def send(self, messages: Messages) -> None:
        held = self._held
        for server, more in messages.items():
            held.setdefault(server, []).extend(more)
        if self.seconds_left() <= 0:
            self.flush()
        elif going := self._hurried & held.keys():
            self._deliver({server: held.pop(server) for server in going})
        self._hurried.clear()

    def seconds_left(self) -> float:
        """Returns how long it is until a `send` would write what is held."""
        return self._due - self._now() if self._held else math.inf

    def flush(self) -> None:
        going, self._held = self._held, {}
        pause = min(LONGEST_PAUSE_SECONDS, len(going) * SECONDS_PER_WRITE)
        self._due = self._now() + pause
        self._deliver(going)
