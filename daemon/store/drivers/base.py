"""What a store needs of a database."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from daemon.core.api import Refresh
from daemon.store.fence import Fence
from daemon.store.transaction import Work

R = TypeVar("R")

BUSY_SECONDS = 5.0
"""How long a writer waits for another process's turn to end."""


class Database(Protocol):
    """Its failures are `StoreUnavailable`, and it reconnects on the next call."""

    label: str
    """This names it to the owner, without any password."""
    format: int

    async def read(self, work: Work[R]) -> R:
        """Runs it on one snapshot, without delaying a write."""

    async def write(self, work: Work[R]) -> R:
        """Runs it in one durable transaction. Writers take turns, across all processes."""

    async def acquire(self, fence: Fence) -> None:
        """Waits until no other daemon leads the realm, and keeps them out from then on."""

    def watch(self) -> AsyncIterator[Refresh]:
        """Other processes' changes. Raises `Deposed` when the term is over."""

    async def is_served(self) -> bool:
        """Whether any daemon is running on it."""

    async def close(self) -> None: ...
