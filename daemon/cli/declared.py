"""Makes a terminal command out of each declared admin action."""

import sys
import uuid
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from daemon.cli.admin import YesOption, confirm, connect, is_asked, lines
from daemon.cli.options import ConfigOption, JsonOption
from daemon.core.features.catalog import ACTIONS, GROUPS
from daemon.core.model.admin import AdminCommand, Done, Previewed
from daemon.core.model.arguments import (
    Argument,
    MisplacedError,
    TypingError,
    arguments_of,
    assign_words,
    build,
    help_of,
)

if TYPE_CHECKING:
    from daemon.cli.remote import Remote


def add_actions(app: typer.Typer) -> None:
    """A hand-written command of the same name stays, for an action that needs a richer one."""
    groups = {group.name: group.typer_instance for group in app.registered_groups}
    for action in ACTIONS:
        declared, parent = action.declared, app
        first, name = declared.path[0], declared.path[-1]
        example = f"Example: `{f'kitqueue {declared.name} {declared.example}'.strip()}`"
        if len(declared.path) > 1:
            parent = groups.get(first) or typer.Typer(no_args_is_help=True)
            if first not in groups:
                groups[first], text = parent, f"{GROUPS[first]}\n\n{example}"
                app.add_typer(parent, name=first, help=text, rich_help_panel=declared.panel)
        if all(command.name != name for command in parent.registered_commands):
            # Or a rating of -50 would be read as an option.
            takes_negatives = any((it.minimum or 0) < 0 for it in arguments_of(action).values())
            parent.command(
                name,
                help=f"{help_of(action)}\n\n{example}",
                rich_help_panel=declared.panel if parent is app else None,
                context_settings={"ignore_unknown_options": takes_negatives},
            )(_Command(action))


class _Command:
    """Typer reads a command's arguments from its signature, so this object is given one."""

    def __init__(self, action: type[AdminCommand]) -> None:
        self._action, self.__name__ = action, action.__name__
        declared, arguments = action.declared, arguments_of(action)
        words = [_word(arguments[name], declared.usage) for name in declared.words]
        options = [_option(it) for it in arguments.values() if it.name not in declared.words]
        shared = [
            *([_parameter("yes", YesOption, False)] if declared.question else []),
            _parameter("config", ConfigOption, None),
            _parameter("as_json", JsonOption, False),
        ]
        self.__signature__ = Signature([*words, *options, *shared])
        self.__annotations__ = {it.name: it.annotation for it in (*words, *options, *shared)}

    def __call__(self, config: Path | None, as_json: bool, yes: bool = False, **typed: Any) -> None:
        command, remote = self._read(typed), connect(config)
        answer = _confirm_and_perform(remote, command, yes)
        if as_json:
            print(msgspec.json.format(msgspec.json.encode(answer)).decode())
        else:
            print(lines(answer.message))

    def _read(self, typed: dict[str, Any]) -> AdminCommand:
        action, words = self._action, list[str]()
        for name in action.declared.words:
            given = typed.pop(name)
            words += [given] if isinstance(given, str) else given or []
        fields = {name: value for name, value in typed.items() if value is not None}
        if invented := action.declared.invented:
            fields.setdefault(invented, uuid.uuid4().hex)
        try:
            return build(action, assign_words(action, words) | fields)
        except TypingError as error:
            raise typer.BadParameter(_complaint(action, error)) from None


def _complaint(action: type[AdminCommand], error: TypingError) -> str:
    from daemon.web.field_errors import wanted_in

    if error.argument is None:
        return f"Type `kitqueue {action.declared.usage}`."
    if isinstance(error, MisplacedError):
        return f"Write {error.word} before the reason. For no end, leave times out of the reason."
    name = error.argument.name
    typed_as = name.upper() if name in action.declared.words else error.argument.flag
    return f"{typed_as} must be {wanted_in(action, name)}, not {error.word!r}."


def _confirm_and_perform(remote: "Remote", command: AdminCommand, yes: bool) -> Done:
    """A person sees the preview, if there is one, and confirms exactly that."""
    from daemon.cli.remote import RefusedError
    from daemon.core.model.admin import Preview

    given = {
        name: "all" if it is None else it for name, it in msgspec.structs.asdict(command).items()
    }
    question = (command.declared.question or "").format_map(given)
    if not (question and is_asked(yes)):
        return remote.perform(command)
    if not isinstance(command, Previewed):
        confirm(question, yes)
        return remote.perform(command)
    if command.dry_run or command.seal:
        return remote.perform(command)
    preview = remote.perform(msgspec.structs.replace(command, dry_run=True))
    while isinstance(preview, Preview) and preview.seal:
        print(lines(preview.message), file=sys.stderr)
        confirm(question, yes)
        try:
            return remote.perform(msgspec.structs.replace(command, seal=preview.seal))
        except RefusedError as refusal:
            if refusal.problem.preview is None:
                raise
            preview = refusal.problem.preview
    return preview  # There is nothing to do.


def _parameter(name: str, annotation: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _word(argument: Argument, usage: str) -> Parameter:
    is_many = f"{argument.name}..." in usage
    about = typer.Argument(metavar=argument.name.upper(), help=argument.help)
    kind: Any = list[str] if is_many else str
    if argument.is_required:
        return _parameter(argument.name, Annotated[kind, about])
    return _parameter(argument.name, Annotated[kind | None, about], None)


def _option(argument: Argument) -> Parameter:
    if argument.kind == "bool":
        about = typer.Option(argument.flag, help=argument.help)
        return _parameter(argument.name, Annotated[bool, about], False)
    numbers = {"int": "N", "float": "N"}
    metavar = "|".join(argument.choices) or numbers.get(argument.kind, argument.kind.upper())
    default = "" if argument.default is None else f" Default: {argument.default}."
    about = typer.Option(argument.flag, metavar=metavar, help=argument.help + default)
    return _parameter(argument.name, Annotated[str | None, about], None)
