"""Says what the HTTP server needs of a running daemon, and what a route's handler is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from daemon.config import Settings
from daemon.core.api import AdminCommand, AdminReply
from daemon.core.engine import Core
from daemon.core.model.admin import Done, Preview
from daemon.core.model.events import Event
from daemon.core.model.storage import Op
from daemon.web.access import Privilege
from daemon.web.metrics import Metrics
from daemon.web.problems import RefusalError
from daemon.web.trends import Trends

T = TypeVar("T")


class Backend(Protocol):
    """Its coroutines raise KitqueueError when it cannot serve, as on a standby."""

    @property
    def settings(self) -> Settings: ...

    @property
    def restart_needed(self) -> Sequence[str]:
        """The keys whose new values wait for a restart."""

    def now(self) -> float: ...

    def unready(self) -> str | None:
        """Says why the daemon cannot serve players, or returns None if it can."""

    async def inspect(self, view: Callable[[Core, float], T]) -> T:
        """Calls `view(core, now)` between ticks."""

    async def admin(self, actor: str, command: AdminCommand) -> AdminReply: ...

    async def reload(self) -> Sequence[str]:
        """Reads the owner's files and returns their problems. If there are none, they apply."""

    async def read(self, op: Op[T]) -> T: ...

    def observe(
        self, on_event: Callable[[Event], None], on_timing: Callable[[str, float], None]
    ) -> None: ...

    def counters(self) -> Mapping[str, int]: ...

    def gauges(self) -> Mapping[str, int]: ...


@dataclass(frozen=True, slots=True)
class Call:
    """A call is a request whose token has been accepted."""

    daemon: Backend
    metrics: Metrics
    trends: Trends
    role: Privilege
    actor: str
    """Whom the audit log names."""
    holder: str | None = None
    """The member of staff whose named token was shown, if one was."""

    async def act(self, command: AdminCommand) -> Done:
        """Has the core carry out an action. It answers once the change is stored."""
        reply = await self.daemon.admin(self.actor, command)
        if reply.outcome != "done":
            preview = reply.answer if isinstance(reply.answer, Preview) else None
            raise RefusalError(reply.outcome, reply.message, preview=preview)
        return reply.answer
