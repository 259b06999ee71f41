"""Bundles the clock, settings, outbox, store client and event bus."""

from dataclasses import dataclass

from daemon.core.state.bus import Bus
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient


@dataclass(frozen=True, slots=True)
class Env:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    store: StoreClient
    events: Bus
