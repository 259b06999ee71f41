"""The routing table: one declaration drives the router, the access check and the OpenAPI file.

    @routes.get("/api/v1/players/{player}", Privilege.READ)
    async def get_player(call: Call, args: OfPlayer) -> PlayerStats:
        "The summary that the OpenAPI file shows."

The fields of `args` come from the path and, for a GET, the query or, for a POST, the JSON body.
Every POST is an admin action, whose route `api/actions.py` makes from its declaration.
"""

import asyncio
import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_type_hints

import msgspec
from aiohttp import web
from msgspec import Struct

from daemon.web.access import Privilege
from daemon.web.backend import Call
from daemon.web.field_errors import refusal_for
from daemon.web.problems import RefusalError

MAX_BODY_BYTES = 16 * 1024
BODY_SECONDS = 10

Handler = Callable[[Call, Any], Awaitable[Any]]
H = TypeVar("H", bound=Handler)

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Args(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """These are the fields of a GET. A misspelt one is refused, so that no filter is ignored."""


@dataclass(frozen=True)
class Route:
    method: Literal["GET", "POST"]
    path: str
    role: Privilege
    handler: Handler
    tag: str
    name: str
    help: str
    args_type: type[Struct]
    reply_type: Any
    """`str` is sent as plain text, and anything else as JSON."""

    @property
    def path_fields(self) -> list[str]:
        return _PLACEHOLDER.findall(self.path)

    @property
    def pattern(self) -> str:
        """This is the path for aiohttp, whose own placeholders refuse a name with a brace in it."""
        return _PLACEHOLDER.sub(r"{\1:[^/]+}", self.path)

    async def read_args(self, request: web.Request) -> Struct:
        from_query = self.method == "GET"
        if not from_query and request.query:
            raise RefusalError("invalid", "A POST takes its fields as a JSON body, not a query.")
        fields = dict(request.query) if from_query else await _read_body(request)
        if repeated := fields.keys() & request.match_info.keys():
            raise RefusalError("invalid", f"`{min(repeated)}` is already given by the path.")
        try:
            return msgspec.convert(
                fields | request.match_info, self.args_type, strict=not from_query
            )
        except (msgspec.ValidationError, UnicodeError) as error:
            raise refusal_for(error, self.args_type) from None


async def _read_body(request: web.Request) -> dict[str, Any]:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            body = await request.read()
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except web.HTTPRequestEntityTooLarge:
        raise RefusalError("too-large", f"A body is {MAX_BODY_BYTES} bytes at most.") from None
    except TimeoutError:
        raise RefusalError("too-slow", f"The body took more than {BODY_SECONDS} s.") from None
    except (msgspec.DecodeError, web.RequestPayloadError, UnicodeError, RecursionError) as error:
        raise RefusalError("invalid", f"The body is not a JSON object: {error}.") from None


class Routes(list[Route]):
    """One module's routes, which the OpenAPI file groups under `tag`."""

    def __init__(self, tag: str) -> None:
        super().__init__()
        self.tag = tag

    def get(self, path: str, role: Privilege) -> Callable[[H], H]:
        def add(handler: H) -> H:
            name, doc, hints = handler.__name__, inspect.getdoc(handler), get_type_hints(handler)
            types = hints["args"], hints["return"]
            self.append(Route("GET", path, role, handler, self.tag, name, doc or "", *types))
            return handler

        return add
