"""Turns the words that a person typed, in the game or a terminal, into an action's fields."""

import inspect
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect as types

from daemon.core.model.admin import AdminCommand, Duration


class Argument(NamedTuple):
    """One field of an action, as a form or a command line needs to know it."""

    name: str
    kind: str
    """One of player, kit, match, duration, text, int, float, bool, choice and sides."""
    is_required: bool
    help: str
    default: Any = None
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


class TypingError(ValueError):
    """The words do not fit the action. If one word is at fault, this has it and its argument."""

    def __init__(self, argument: Argument | None = None, word: str = "") -> None:
        super().__init__(word)
        self.argument, self.word = argument, word


class MisplacedError(TypingError):
    """A duration was typed after its place, where it would be taken for a part of the reason."""


_KINDS = {
    types.IntType: "int",
    types.FloatType: "float",
    types.BoolType: "bool",
    types.LiteralType: "choice",
    types.VarTupleType: "sides",
}
_FORMATS = {"time-span": "duration"}


def help_of(action: type[AdminCommand]) -> str:
    return inspect.getdoc(action) or ""


@cache
def arguments_of(action: type[AdminCommand]) -> dict[str, Argument]:
    info = types.type_info(action)
    assert isinstance(info, types.StructType)
    return {field.name: _argument(field) for field in info.fields}


def _argument(field: types.Field) -> Argument:
    inner, schema = field.type, dict[str, Any]()
    while isinstance(inner, types.Metadata | types.UnionType):
        if isinstance(inner, types.Metadata):
            schema = (inner.extra_json_schema or {}) | schema
            inner = inner.type
        else:
            inner = inner.types[0]  # The other one is None.
    shape = schema.get("format", "text")
    return Argument(
        field.name,
        _KINDS.get(type(inner)) or _FORMATS.get(shape, shape),
        field.required,
        schema.get("description", ""),
        None if field.required else field.default,
        getattr(inner, "values", ()),
        getattr(inner, "ge", None),
        getattr(inner, "le", None),
    )


def _is_duration(word: str) -> bool:
    try:
        msgspec.convert(word, Duration)
    except (msgspec.ValidationError, UnicodeError):
        return False
    return True


def assign_words(action: type[AdminCommand], typed: Sequence[str]) -> dict[str, Any]:
    """Gives each word to its field. The last field takes all the words that remain."""
    fields: dict[str, Any] = {}
    words, names = list(typed), action.declared.words
    for name in names:
        argument = arguments_of(action)[name]
        # A duration may be left out before a reason. A word such as `7days` is a mistake, though.
        is_skippable = argument.kind == "duration" and not argument.is_required
        if not words:
            break
        if is_skippable and not words[0][:1].isdigit():
            if misplaced := next((word for word in words if _is_duration(word.lower())), None):
                raise MisplacedError(argument, misplaced)
            continue
        taken = len(words) if name == names[-1] else 1
        mine, words = words[:taken], words[taken:]
        if argument.kind == "sides":
            fields[name] = [[each.strip() for each in side.split(",")] for side in mine]
        else:
            fields[name] = " ".join(mine)
    if words:
        raise TypingError
    return fields


def read_line(action: type[AdminCommand], line: str) -> dict[str, Any]:
    """Reads what follows an action's name in the game: its words, and options among them."""
    arguments = arguments_of(action).values()
    options = {it.flag: it for it in arguments if it.name not in action.declared.words}
    fields: dict[str, Any] = {}

    def words(remaining: Iterator[str]) -> Iterator[str]:
        for word in remaining:
            if option := options.get(word.lower()):
                fields[option.name] = option.kind == "bool" or next(remaining, "")
            elif word.startswith("--"):
                # A misspelt --dry-run must not become part of a reason, and go ahead.
                raise TypingError
            else:
                yield word

    return assign_words(action, list(words(iter(line.split())))) | fields


def build(action: type[AdminCommand], fields: dict[str, Any]) -> AdminCommand:
    """Checks typed fields against the declaration."""
    arguments = arguments_of(action)
    if any(it.is_required and it.name not in fields for it in arguments.values()):
        raise TypingError
    # `7D` is seven days. `1M` stays an error, since some plugins read it as a month.
    durations = (name for name in fields if arguments[name].kind == "duration")
    fields = fields | {it: fields[it].lower() for it in durations if "M" not in fields[it]}
    for field in msgspec.structs.fields(action):
        try:
            if field.name in fields:
                msgspec.convert(fields[field.name], field.type, strict=False)
        except (msgspec.ValidationError, UnicodeError):
            raise TypingError(arguments[field.name], str(fields[field.name])) from None
    return msgspec.convert(fields, action, strict=False)
