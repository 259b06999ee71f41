"""Checks each request's rate and token, adds safe headers, and gives all refusals one form."""

import logging
import math
import time
from typing import NamedTuple

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.core.features.staff.requests import MAX_STAFF, ReadMembers
from daemon.errors import KitqueueError, PendingError
from daemon.web.access import (
    PRIVILEGES,
    Privilege,
    Tokens,
    is_cross_site,
    looks_named,
    stored_digest,
    token_in,
)
from daemon.web.backend import Backend
from daemon.web.limits import RateLimiter, client_of
from daemon.web.problems import RefusalError

log = logging.getLogger(__name__)

RATES = dict.fromkeys(Privilege, (100, 500)) | {Privilege.ANYONE: (20, 100)}
"""These are the requests a second, and in a burst, that one address may make in each role."""

_PROBES = ("/healthz", "/readyz")
"""These have no limit, as a crowd behind the same proxy must not make the daemon look dead."""

_SAFE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Server": "kitqueue",
}


_TOO_LOW = {
    Privilege.READ: "This token may only look. Use one with a higher role.",
    Privilege.MODERATOR: "This is for an admin, and this token is a moderator's.",
}


class Admitted(NamedTuple):
    role: Privilege
    holder: str | None
    """The member of staff, if the token is a named one."""


class Gate:
    def __init__(self, daemon: Backend) -> None:
        self._daemon = daemon
        self._settings = daemon.settings
        self._tokens = Tokens(daemon.settings)
        self._limiters = {role: RateLimiter(*rate) for role, rate in RATES.items()}
        self._last_roles: dict[str, Privilege] = {}
        """The role that each named token had at its last use. It only picks the rate limit."""

    async def admit(self, request: web.Request, needed: Privilege) -> Admitted:
        """Says who the caller is, or refuses them if their role is not enough."""
        token = token_in(request)
        role, holder = self._current_tokens().role(token), None
        if role is Privilege.ANYONE and role < needed and looks_named(token):
            role, holder = await self._look_up(request, stored_digest(token))
        elif request.path not in _PROBES:
            self._count(request, role)
        if role is Privilege.ANYONE and role < needed:
            message = "This needs a valid token, as `Authorization: Bearer TOKEN`."
            raise RefusalError("unauthorized", message, headers={"WWW-Authenticate": "Bearer"})
        if role < needed:
            raise RefusalError("forbidden", _TOO_LOW[role])
        if request.method == "POST" and is_cross_site(request):
            raise RefusalError("cross-site", "Another site's page may not change anything here.")
        return Admitted(role, holder)

    async def _look_up(self, request: web.Request, digest: str) -> Admitted:
        """Reads the store for every request, so that a removal acts at once in every realm."""
        self._count(request, self._last_roles.get(digest, Privilege.ANYONE))
        try:
            members = await self._daemon.read(ReadMembers(digest))
        except KitqueueError:
            # The cause names the database, and the caller may be a stranger.
            raise KitqueueError("Tokens cannot be checked now. Try again shortly.") from None
        self._last_roles.pop(digest, None)
        if not members:
            return Admitted(Privilege.ANYONE, None)
        if len(self._last_roles) >= MAX_STAFF:
            del self._last_roles[next(iter(self._last_roles))]
        self._last_roles[digest] = role = PRIVILEGES[members[0].role]
        return Admitted(role, members[0].name)

    def _count(self, request: web.Request, role: Privilege) -> None:
        if wait := self._limiters[role].spend(client_of(request.remote), time.monotonic()):
            retry = {"Retry-After": str(math.ceil(wait))}
            raise RefusalError("rate-limited", "Too many requests. Slow down.", headers=retry)

    def _current_tokens(self) -> Tokens:
        """A reload reads the files again, so a leaked token is replaced without a restart."""
        if self._daemon.settings is not self._settings:
            self._settings = self._daemon.settings
            try:
                self._tokens = Tokens(self._settings)
            except KitqueueError as error:
                log.error("The earlier tokens stay in force. %s", error)
        return self._tokens


def json_response(value: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value)
    return web.Response(body=body, status=status, content_type="application/json")


@web.middleware
async def answer_safely(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        response = await handler(request)
    except Exception as error:
        refusal = _as_refusal(request, error)
        response = json_response(refusal.problem, refusal.status)
        response.headers.update(refusal.headers or {})
    response.headers.update(_SAFE_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _as_refusal(request: web.Request, error: Exception) -> RefusalError:
    match error:
        case RefusalError():
            return error
        case KitqueueError():
            retry, pending = {"Retry-After": "1"}, isinstance(error, PendingError)
            return RefusalError("unavailable", str(error), headers=retry, pending=pending)
        case web.HTTPNotFound():
            return RefusalError("unknown", "There is no such route. /openapi.json lists them.")
        case web.HTTPMethodNotAllowed():
            allowed = error.headers["Allow"]
            return RefusalError("wrong-method", f"Use {allowed}.", headers={"Allow": allowed})
    log.error("%s %s failed", request.method, request.raw_path, exc_info=error)
    return RefusalError("internal", "The daemon failed on this request. Its log has the cause.")
