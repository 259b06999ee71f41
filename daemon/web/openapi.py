"""Builds the OpenAPI file from the routing table and its types."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from daemon.web.access import Privilege
from daemon.web.problems import ProblemView
from daemon.web.routing import Route

Json = dict[str, Any]

_TOKENS = {
    Privilege.READ: "The text of `http.read-token-file`, or a viewer's token.",
    Privilege.MODERATOR: "A moderator's token.",
    Privilege.ADMIN: "The text of `http.admin-token-file`, or an admin's token.",
}


def describe(routes: Sequence[Route]) -> Json:
    (problem, *replies), schemas = msgspec.json.schema_components(
        [ProblemView, *(route.reply_type for route in routes)],
        ref_template="#/components/schemas/{name}",
    )
    paths: dict[str, Json] = {}
    for route, reply in zip(routes, replies, strict=True):
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, reply, problem)
    document = {
        "openapi": "3.1.0",
        "info": {
            "title": "kitqueue",
            "version": version("kitqueue"),
            "description": "Times are Unix seconds. A later release may add fields to a reply.",
        },
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                role.name.lower(): {"type": "http", "scheme": "bearer", "description": text}
                for role, text in _TOKENS.items()
            },
        },
    }
    # MatchView is published as Match: generated clients name their types after these.
    text = re.sub(r"(?<=[a-z])View(?![a-z])", "", msgspec.json.encode(document).decode())
    return msgspec.json.decode(text, type=Json)


def _operation(route: Route, reply: Json, problem: Json) -> Json:
    summary, _, description = route.help.partition("\n\n")
    media_type = "text/plain" if route.reply_type is str else "application/json"
    roles = [role for role in _TOKENS if role >= route.role > Privilege.ANYONE]
    return {
        "operationId": route.name,
        "tags": [route.tag],
        "summary": summary,
        **({"description": description} if description else {}),
        "security": [{role.name.lower(): []} for role in roles],
        **_inputs(route),
        "responses": {
            "200": {"description": "Done.", "content": {media_type: {"schema": reply}}},
            "default": {
                "description": "Refused.",
                "content": {"application/json": {"schema": problem}},
            },
        },
    }


def _inputs(route: Route) -> Json:
    args = msgspec.json.schema(route.args_type)["$defs"][route.args_type.__name__]
    fields: Json = args["properties"]
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": fields.pop(name)}
        for name in route.path_fields
    ]
    required = [name for name in args["required"] if name in fields]
    if route.method == "GET":
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in fields.items()
        ]
    if route.method == "GET" or not fields:
        return {"parameters": parameters}
    body = {
        "type": "object",
        "properties": fields,
        "required": required,
        "additionalProperties": False,
    }
    content = {"application/json": {"schema": body}}
    return {
        "parameters": parameters,
        "requestBody": {"required": bool(required), "content": content},
    }
