"""Judges which queues are slow or lopsided, so that staff see the worst first."""

from collections.abc import Iterable

from msgspec import Struct

from daemon.core.reports import KitStatus
from daemon.web.trends import Trends

SLOW_SECONDS = 60
LOPSIDED_SHARE = 1 / 3
FEWEST_MATCHES = 6
"""With fewer matches than this, a high share of lopsided ones may well be luck."""


class QueueHealth(Struct, frozen=True):
    """`wait` is the queue's `estimate`. Of its `matches` of two sides in the last hour, `lopsided`
    had a favourite with a chance of 75% or more.

    It is slow from a wait of a minute, and lopsided if a third of six or more matches were.
    """

    kit: str
    name: str
    wait: float | None
    matches: int
    lopsided: int
    is_slow: bool
    is_lopsided: bool


class Health(Struct, frozen=True):
    """Every queue, with the worst first."""

    queues: list[QueueHealth]


def judge(kits: Iterable[KitStatus], trends: Trends, now: float) -> Health:
    judged = []
    for kit in kits:
        lopsided, matches = trends.evenness(kit.id, now)
        # Each fault is measured against its own limit, so that the two can be compared.
        slowness = (kit.estimate or 0) / SLOW_SECONDS if kit.open else 0
        unevenness = lopsided / matches / LOPSIDED_SHARE if matches >= FEWEST_MATCHES else 0
        faults = slowness >= 1, unevenness >= 1
        queue = QueueHealth(kit.id, kit.name, kit.estimate, matches, lopsided, *faults)
        judged.append((max(slowness, unevenness), queue))
    return Health([queue for _, queue in sorted(judged, key=lambda each: -each[0])])
