"""Events inside the core: one part says what happened, and any other may listen.

An event is never delivered in the middle of the work that caused it. It waits until that input or
timer is done, and then the listeners hear the events in the order in which they happened. So the
part that announces a fact need not know who depends on it, and never finds its state changed
under it.
"""

from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from daemon.core.model.events import Event
from daemon.core.state.outbox import Outbox

E = TypeVar("E")


class _Listeners(dict[type, list[Callable[[Any], object]]]):
    """The listeners of each kind of event. The outbox is the first to hear of an `Event`."""

    def __init__(self, out: Outbox) -> None:
        self._out = out

    def __missing__(self, kind: type) -> list[Callable[[Any], object]]:
        return self.setdefault(kind, [self._out.report] if issubclass(kind, Event) else [])


class Bus:
    def __init__(self, out: Outbox) -> None:
        self._listeners = _Listeners(out)
        self._waiting: deque[object] = deque()
        self.emit = self._waiting.append
        """Announces something. An `Event` also leaves the core, for logs, metrics and webhooks."""

    def on(self, kind: type[E], listener: Callable[[E], object]) -> None:
        """Adds a listener. Those of one kind of event hear it in the order they were added."""
        self._listeners[kind].append(listener)

    def deliver(self) -> None:
        """Passes on all that was announced, and all that the listeners announce in turn."""
        waiting, listeners = self._waiting, self._listeners
        while waiting:
            event = waiting.popleft()
            for listener in listeners[type(event)]:
                listener(event)
