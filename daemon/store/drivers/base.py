"""This is the interface that both kinds of database give the store."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from daemon.core.api import Refresh
from daemon.store.fence import Fence
from daemon.store.transaction import Work

R = TypeVar("R")

BUSY_SECONDS = 5.0
"""A writer waits this long for another process's turn to end."""


class Database(Protocol):
    """A database raises `StoreUnavailable` when it fails, and reconnects on the next call."""

    label: str
    """This names the database to the owner, without any password."""
    format: int

    async def read(self, work: Work[R]) -> R:
        """Runs the work on one snapshot, without delaying a write."""

    async def write(self, work: Work[R]) -> R:
        """Runs the work in one durable transaction. Writers take turns, across all processes."""

    async def acquire(self, fence: Fence) -> None:
        """Waits until no other daemon leads the realm, and keeps them out from then on."""

    def watch(self) -> AsyncIterator[Refresh]:
        """Yields other processes' changes. Raises `Deposed` once this daemon no longer leads."""

    async def is_served(self) -> bool:
        """Returns whether any daemon is running on the database."""

    async def close(self) -> None: ...
