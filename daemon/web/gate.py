"""What every request passes: rate limits, tokens, safe headers and one form of refusal."""

import logging
import math
import time

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.errors import KitqueueError, PendingError
from daemon.web.access import Privilege, Tokens, is_cross_site
from daemon.web.backend import Backend
from daemon.web.limits import RateLimiter, client_of
from daemon.web.problems import RefusalError

log = logging.getLogger(__name__)

RATES = {Privilege.ANYONE: (20, 100), Privilege.READ: (100, 500), Privilege.ADMIN: (100, 500)}
"""Requests a second, and in a burst, from one address. Strangers cannot use up an admin's."""

_PROBES = ("/healthz", "/readyz")
"""Never limited: a crowd behind the same proxy must not make the daemon look dead."""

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


class Gate:
    def __init__(self, daemon: Backend) -> None:
        self._daemon = daemon
        self._settings = daemon.settings
        self._tokens = Tokens(daemon.settings)
        self._limiters = {role: RateLimiter(*rate) for role, rate in RATES.items()}

    def admit(self, request: web.Request, needed: Privilege) -> Privilege:
        """The caller's role, if it is enough."""
        role = self._current_tokens().role(request.headers.get("Authorization", ""))
        if request.path not in _PROBES:
            self._count(request, role)
        if role is Privilege.ANYONE and role < needed:
            message = "This needs a valid token, as `Authorization: Bearer TOKEN`."
            raise RefusalError("unauthorized", message, headers={"WWW-Authenticate": "Bearer"})
        if role < needed:
            raise RefusalError("forbidden", "This token may only look. Use the admin token.")
        if request.method == "POST" and is_cross_site(request):
            raise RefusalError("cross-site", "Another site's page may not change anything here.")
        return role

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
