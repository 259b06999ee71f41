"""Passes events and timings on to the log, the metrics and the webhooks."""

import logging
from collections.abc import Callable

from daemon.core.model.events import Event

log = logging.getLogger(__name__)


class Observers:
    """An observer that fails is logged, and stops nothing."""

    def __init__(self) -> None:
        self.of_events: list[Callable[[Event], None]] = []
        self.of_timings: list[Callable[[str, float], None]] = []

    def happened(self, event: Event) -> None:
        for observer in self.of_events:
            _notify(observer, event)

    def timed(self, work: str, seconds: float) -> None:
        for observer in self.of_timings:
            _notify(observer, work, seconds)


def _notify(observer: Callable[..., None], *arguments: object) -> None:
    try:
        observer(*arguments)
    except Exception:
        log.exception("An observer failed")
