"""Defines the codes, the statuses and the body with which a request is refused."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from daemon.core.model.admin import Preview

Code = Literal[
    "invalid",
    "unauthorized",
    "forbidden",
    "cross-site",
    "unknown",
    "wrong-method",
    "too-slow",
    "conflict",
    "stale",
    "too-large",
    "bad-config",
    "rate-limited",
    "internal",
    "unavailable",
]

STATUSES: dict[Code, int] = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "cross-site": 403,
    "unknown": 404,
    "wrong-method": 405,
    "too-slow": 408,
    "conflict": 409,
    "stale": 409,
    "too-large": 413,
    "bad-config": 422,
    "rate-limited": 429,
    "internal": 500,
    "unavailable": 503,
}


class ProblemView(Struct, frozen=True):
    """The body of every refusal. `code` is for programs, `message` for people.

    `field` names the input at fault. With `pending`, a change may still take effect. A `stale`
    action has the `preview` of what it would do now.
    """

    code: Code
    message: str
    details: tuple[str, ...] = ()
    field: str | None = None
    pending: bool = False
    preview: Preview | None = None


class RefusalError(Exception):
    def __init__(
        self,
        code: Code,
        message: str,
        details: Sequence[str] = (),
        headers: Mapping[str, str] | None = None,
        *,
        field: str | None = None,
        pending: bool = False,
        preview: Preview | None = None,
    ) -> None:
        super().__init__(message)
        self.problem = ProblemView(code, message, tuple(details), field, pending, preview)
        self.status = STATUSES[code]
        self.headers = headers
