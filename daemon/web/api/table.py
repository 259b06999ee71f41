"""Gathers every route of the API, and defines those that describe the daemon itself."""

from functools import cache
from typing import Any

from msgspec import Struct

from daemon.web import openapi
from daemon.web.access import Privilege
from daemon.web.api import actions, boards, live, players, tournaments
from daemon.web.api.fields import NoArgs
from daemon.web.backend import Call
from daemon.web.problems import RefusalError
from daemon.web.public import api as public
from daemon.web.routing import Routes

routes = Routes("Daemon")


class Token(Struct, frozen=True, omit_defaults=True):
    """The role `read` is a viewer's. `name` is the holder's, if the token is a named one."""

    role: str
    name: str | None = None


@routes.get("/healthz", Privilege.ANYONE)
async def get_health(call: Call, args: NoArgs) -> str:
    """Whether the process answers at all. A standby does."""
    return "ok\n"


@routes.get("/readyz", Privilege.ANYONE)
async def get_readiness(call: Call, args: NoArgs) -> str:
    """Whether it can serve players. If not, the answer is `unavailable`, with the cause."""
    if cause := call.daemon.unready():
        raise RefusalError("unavailable", cause)
    return "ready\n"


@routes.get("/metrics", Privilege.ANYONE)
async def get_metrics(call: Call, args: NoArgs) -> str:
    """Metrics in Prometheus's text format. They name no player."""
    daemon = call.daemon
    status = None if daemon.unready() else await live.read_status(daemon)
    return call.metrics.exposition(status, daemon.counters(), daemon.gauges())


@routes.get("/openapi.json", Privilege.ANYONE)
async def get_openapi(call: Call, args: NoArgs) -> dict[str, Any]:
    """This file."""
    return _document()


@routes.get("/api/v1/token", Privilege.READ)
async def get_token(call: Call, args: NoArgs) -> Token:
    """What the caller's token may do."""
    return Token(call.role.name.lower(), call.holder)


ROUTES = (
    *routes,
    *live.routes,
    *players.routes,
    *boards.routes,
    *tournaments.routes,
    *public.routes,
    *actions.routes,
)


@cache
def _document() -> dict[str, Any]:
    return openapi.describe(ROUTES)
