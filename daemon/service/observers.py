"""Passes events and timings on to the log, the metrics and the webhooks."""

import logging
from collections.abc import Callable, Iterable

from daemon.core.model.events import Event

log = logging.getLogger(__name__)


class Observers:
    """An observer that fails is logged, and stops nothing."""

    def __init__(self) -> None:
        self.of_events: list[Callable[[Event], None]] = []
        self.of_timings: list[Callable[[str, float], None]] = []

    def happened(self, event: Event) -> None:
        _notify(self.of_events, event)

    def timed(self, work: str, seconds: float) -> None:
        _notify(self.of_timings, work, seconds)


def _notify(observers: Iterable[Callable[..., None]], *arguments: object) -> None:
    for observer in observers:
        try:
            observer(*arguments)
        except Exception:
            log.exception("An observer failed")
