"""Checks a tree against a model, and says what is wrong in the owner's terms."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from daemon.config.problems import BadValueError, Problem, quoted, suggest
from daemon.config.tree import Node


class Section(BaseModel):
    """A section of a file is frozen, and its keys are written in kebab case."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=lambda name: name.replace("_", "-"),
        defer_build=True,
    )


S = TypeVar("S", bound=Section)

_FOR_ALL_KITS = ("global",)
_UNINDENT = "Do not indent it."


def validate(model: type[S], tree: Node, problems: list[Problem]) -> S | None:
    try:
        return model.model_validate(tree.data())
    except ValidationError as error:
        problems.extend(_explain(fault, model, tree) for fault in error.errors())
        return None


def _explain(fault: ErrorDetails, model: type[Section], tree: Node) -> Problem:
    steps = fault["loc"]
    node = tree.find(steps)
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, BadValueError):
        rivals = [tree.find((*steps[:-1], key)) for key in cause.related]
        # The section's own file wrote last, and a kit's key is deeper than the one it overrides.
        written = max([node, *rivals], key=lambda each: (each.file == tree.file, len(each.path)))
        return written.problem(cause.message, cause.fix)
    match fault["type"]:
        case "extra_forbidden":
            return node.problem("there is no such key", _place_for(model, steps))
        case "missing":
            return node.problem(f"{steps[-1]} is missing", f"Add `{steps[-1]}:` and its value.")
        case "model_type" | "dict_type":
            return not_a_section(node)
    return node.problem(fault["msg"], "Correct it.")


def not_a_section(node: Node) -> Problem:
    found = "a list" if isinstance(node.value, list) else quoted(node.value or "")
    fix = "Write indented `key: value` lines, with a space after each colon."
    return node.problem(f"it takes keys and values, not {found}", fix)


def _place_for(model: type[Section], steps: Sequence[str | int]) -> str:
    typed = str(steps[-1])
    beside = _keys(_section_at(model, steps[:-1]))
    if typed in beside:
        return "Remove it."
    name = typed.rpartition(".")[2]
    below = [path for path in _paths(_section_at(model, steps[:-1])) if path[-1] == name]
    anywhere = [path for path in _paths(model) if path[-1] == name]
    # An exact key of another section is likelier than a slip for one of this.
    if anywhere:
        # A kit has an `elo:` and a `queue:` of its own, so the advice must say which is meant.
        is_here = below and (len(steps) == 1 or name not in _FOR_ALL_KITS)
        parents = " and then ".join(f"`{key}:`" for key in (below if is_here else anywhere)[0][:-1])
        if is_here:
            return f"Indent `{name}:` under {parents}."
        return f"Move `{name}:` out of here, to the top-level {parents}." if parents else _UNINDENT
    if ":" in typed:
        return "Put a space after the colon."
    return suggest(typed, beside)


def _keys(kind: Any) -> dict[str, Any]:
    if not (isinstance(kind, type) and issubclass(kind, Section)):
        return {}
    fields = kind.model_fields.items()
    return {field.alias or name: field.annotation for name, field in fields if not field.exclude}


def _section_at(kind: Any, steps: Sequence[str | int]) -> Any:
    for step in steps:
        if get_origin(kind) in (dict, tuple):
            kind = get_args(kind)[1 if get_origin(kind) is dict else 0]
        else:
            kind = _keys(kind).get(str(step))
        if get_origin(kind) is Annotated:
            kind = get_args(kind)[0]
    return kind


def _paths(kind: Any) -> Iterator[tuple[str, ...]]:
    for key, inner in _keys(kind).items():
        yield (key,)
        yield from ((key, *rest) for rest in _paths(inner))
