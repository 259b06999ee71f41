"""Works out whose waits a reload ended, for the answer to whoever asked for it."""

from collections.abc import Callable

from daemon.core.features.queue.leaving import WaitsRechecked
from daemon.core.model.phrases import Phrase, listing, phrase
from daemon.core.model.signals import Reconfigured
from daemon.core.state.settings import LiveSettings

Listener = Callable[[Phrase | None], object]


class Reloads:
    def __init__(self, settings: LiveSettings) -> None:
        self._settings = settings
        self._under_way = 0
        """How many reloads are still being applied. A long queue is checked over several steps."""
        self._ended: Phrase | None = None
        self._listeners: list[Listener] = []

    def after(self, listener: Listener) -> None:
        """Once the last reload is applied, gives a sentence on the waits that it ended, if any."""
        if self._under_way:
            self._listeners.append(listener)
        else:
            listener(self._ended)

    def reconfigured(self, _: Reconfigured) -> None:
        self._under_way += 1

    def waits_rechecked(self, event: WaitsRechecked) -> None:
        if not isinstance(event.cause, Reconfigured):
            return
        kits = dict.fromkeys(ticket.kit for ticket in event.ended)
        names = dict.fromkeys(member.name for ticket in event.ended for member in ticket.members)
        labels = listing(map(self._settings.kit_label, kits))
        sentence = phrase("admin.waits-ended", kit=labels, players=listing(names))
        self._ended = sentence if event.ended else None
        self._under_way -= 1
        while self._listeners and not self._under_way:
            self._listeners.pop(0)(self._ended)
