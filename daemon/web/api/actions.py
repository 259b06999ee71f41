"""Makes a route of each declared admin action, and lists the actions for the dashboard."""

import re

from msgspec import Struct

from daemon.core.features.catalog import ACTIONS
from daemon.core.features.staff.actions import AddStaff, Reload
from daemon.core.model.admin import AdminCommand, Previewed, Role
from daemon.core.model.arguments import arguments_of, help_of
from daemon.web.access import PRIVILEGES, Privilege
from daemon.web.api.fields import NoArgs
from daemon.web.api.reload import reload
from daemon.web.api.staff import add_staff
from daemon.web.backend import Call
from daemon.web.routing import Handler, Route, Routes


class FieldView(Struct, frozen=True):
    """`kind` is player, kit, match, duration, text, int, float, bool, choice or sides.

    Where `invented` is true, make up a value if the person gives none.
    """

    name: str
    kind: str
    required: bool
    help: str
    choices: tuple[str, ...]
    minimum: float | None
    maximum: float | None
    invented: bool


class ActionView(Struct, frozen=True):
    """`allowed` is for the caller's token. A dangerous action has a `question` to ask first.

    With `preview`, it also takes `dry_run` and `seal`, and answers with a `Preview`.
    """

    name: str
    method: str
    path: str
    help: str
    role: Role
    allowed: bool
    permission: str | None
    question: str | None
    preview: bool
    fields: list[FieldView]


_OUTSIDE_THE_CORE: dict[type[AdminCommand], Handler] = {Reload: reload, AddStaff: add_staff}


def _route(action: type[AdminCommand]) -> Route:
    declared = action.declared
    method, path = declared.route.split()
    return Route(
        method="GET" if method == "GET" else "POST",
        path=f"/api/v1{path}",
        role=PRIVILEGES[declared.role],
        handler=_OUTSIDE_THE_CORE.get(action, Call.act),
        tag="Actions",
        name=re.sub(r"(?<!^)(?=[A-Z])", "_", action.__name__).lower(),
        help=help_of(action),
        args_type=action,
        reply_type=declared.answer,
    )


routes = Routes("Actions")
routes.extend(map(_route, ACTIONS))


@routes.get("/api/v1/actions", Privilege.READ)
async def list_actions(call: Call, args: NoArgs) -> list[ActionView]:
    """Every admin action with its fields, from which a form can be built."""
    return [_view(action, call.role) for action in ACTIONS]


def _view(action: type[AdminCommand], privilege: Privilege) -> ActionView:
    declared, route = action.declared, _route(action)
    fields = [
        FieldView(
            *(it.name, it.kind, it.is_required, it.help, it.choices, it.minimum, it.maximum),
            invented=it.name == declared.invented,
        )
        for it in arguments_of(action).values()
        if it.name not in Previewed.__struct_fields__
    ]
    return ActionView(
        name=declared.name,
        method=route.method,
        path=route.path,
        help=route.help,
        role=declared.role,
        allowed=privilege >= route.role,
        permission=None if declared.under is None else declared.node,
        question=declared.question,
        preview=issubclass(action, Previewed),
        fields=fields,
    )
