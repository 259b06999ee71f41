"""Keeps the Prometheus metrics. No label holds a player's text, so the series are bounded."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector

from daemon.core.model import events
from daemon.core.reports import Status

_WORK_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_WAIT_BUCKETS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600)
_GAP_BUCKETS = (5, 10, 25, 50, 100, 150, 200, 300, 450, 600)

_WORK = {
    "tick": "Time that a tick takes to meet deadlines and pair players.",
    "draw": "Time taken to draw a second's action bars, teasers and menus.",
    "commit": "Time that the store takes to commit one batch.",
}


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._work = {
            name: self._histogram(f"{name}_seconds", text, _WORK_BUCKETS)
            for name, text in _WORK.items()
        }
        self._waits = self._histogram(
            "wait_seconds", "Each player's wait for a match.", _WAIT_BUCKETS, "kit"
        )
        self._gaps = self._histogram(
            "rating_gap", "Between the best and the worst side of a match.", _GAP_BUCKETS, "kit"
        )
        self._refusals = self._counter("refusals", "Joins that were refused.", "kit", "reason")
        self._matches = self._counter("matches", "Matches that reached a state.", "kit", "state")
        # Looking a series up costs more than counting in it.
        self._series = cache(lambda metric, *labels: metric.labels(*labels))
        self._deliveries = self._counter("webhook_events", "Events for webhooks.", "outcome")

    def on_timing(self, work: str, seconds: float) -> None:
        if histogram := self._work.get(work):
            histogram.observe(seconds)

    def on_delivery(self, outcome: str, count: int) -> None:
        self._deliveries.labels(outcome).inc(count)

    def on_event(self, event: events.Event, kits: Container[str | None]) -> None:
        match event:
            case events.MatchStarted() | events.MatchClosed() | events.MatchSuspended():
                self._series(self._matches, event.match.kit, event.match.state).inc()
            case events.MatchFound():
                kit = event.match.kit
                self._series(self._matches, kit, "found").inc()
                if event.match.is_queued:
                    self._series(self._gaps, kit).observe(event.gap)
                histogram = self._series(self._waits, kit)
                for wait in event.waits:
                    histogram.observe(wait)
            case events.ClaimCancelled():
                self._series(self._matches, event.match.kit, "cancelled").inc()
            case events.JoinRefused():
                self._refusals.labels(event.kit if event.kit in kits else "", event.reason).inc()

    def exposition(
        self, status: Status | None, counters: Mapping[str, int], gauges: Mapping[str, int]
    ) -> str:
        """`status` is None for a daemon that is not ready."""
        snapshot = _Snapshot(status, counters, gauges)
        return (generate_latest(self._registry) + generate_latest(snapshot)).decode()

    def _histogram(self, name: str, text: str, buckets: Iterable[float], *labels: str) -> Histogram:
        return Histogram(
            f"kitqueue_{name}", text, labels, registry=self._registry, buckets=tuple(buckets)
        )

    def _counter(self, name: str, text: str, *labels: str) -> Counter:
        return Counter(f"kitqueue_{name}", text, labels, registry=self._registry)


@dataclass(frozen=True)
class _Snapshot(Collector):
    """These values are read at each scrape, so a kit or a server that is gone leaves no series."""

    status: Status | None
    counters: Mapping[str, int]
    gauges: Mapping[str, int]

    def collect(self) -> Iterator[Metric]:
        yield _gauge("ready", "1 while it leads and its store is up.", self.status is not None)
        for name, value in self.counters.items():
            yield CounterMetricFamily(f"kitqueue_{name}", name.replace("_", " "), value)
        for name, value in self.gauges.items():
            yield _gauge(name, name.replace("_", " "), value)
        if self.status:
            yield from _status_gauges(self.status)


def _status_gauges(status: Status) -> Iterator[Metric]:
    yield _gauge("season", "The current season.", status.season)
    yield _gauge("locked", "1 while every queue is locked.", status.locked)
    yield _gauge("online_players", "Players online.", status.online)
    yield _gauge("waiting_players", "Players in at least one queue.", status.waiting)
    yield _gauge("running_matches", "Matches being played.", status.running)
    yield _gauge("unfinished_matches", "Matches that were interrupted.", status.unfinished)
    waiting = {kit.id: kit.waiting for kit in status.kits}
    yield _gauges("kit_waiting_players", "Players in a kit's queue.", "kit", waiting)
    fighting = {kit.id: kit.fighting for kit in status.kits}
    yield _gauges("kit_fighting_players", "Players in a kit's matches.", "kit", fighting)
    loads = {server.name: server.load for server in status.servers}
    yield _gauges("server_load", "A game server's load, from 0 to 1.", "server", loads)
    alerts = {alert.code: 1 for alert in status.alerts}
    yield _gauges("alert", "1 for each thing that the owner should fix.", "code", alerts)


def _gauge(name: str, text: str, value: float) -> Metric:
    return GaugeMetricFamily(f"kitqueue_{name}", text, value)


def _gauges(name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"kitqueue_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
