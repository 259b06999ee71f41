"""Reads lang/*.yml, and checks each against the shipped English file."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from daemon.config.colours import parse_markup
from daemon.config.markup_check import markup_faults
from daemon.config.problems import ConfigError, Problem, near_miss, suggest
from daemon.config.shipped_files import SHIPPED_LANG
from daemon.config.styled import compile_template
from daemon.config.text_files import read_bytes
from daemon.config.tree import Node
from daemon.config.validation import not_a_section
from daemon.config.yaml_reader import parse_yaml, read_shipped

ENGLISH = "en"
MAX_LANGUAGES = 200
MAX_TEXT_LENGTH = 2000
MAX_RENDERED_LENGTH = 4000
"""This is half of what the wire allows a text, which leaves the rest for its values."""

Texts = Mapping[str, Mapping[str, str]]
"""Texts are keyed by language, and then by dotted key."""


@cache
def shipped_languages() -> Texts:
    return {path.stem: _shipped(path) for path in sorted(SHIPPED_LANG.glob("*.yml"))}


def _shipped(path: Path) -> dict[str, str]:
    return {key: _text(node) for key, node in _leaves(read_shipped(path))}


def placeholders(text: str) -> set[str]:
    return {piece.text for piece in parse_markup(text, slots=True) if piece.is_slot}


def read_languages(folder: Path, problems: list[Problem]) -> Texts:
    """Returns the shipped texts, with those in `folder` laid over them."""
    texts = dict(shipped_languages())
    is_checkout = folder.resolve() == SHIPPED_LANG
    for code, path in _files(folder, problems).items():
        try:
            content = read_bytes(path)
            if is_checkout or not _is_unedited(code, content):
                tree = parse_yaml(content, str(path), problems)
                model = (
                    _peers(code, tree, problems) if is_checkout else shipped_languages()[ENGLISH]
                )
                texts[code] = {**texts.get(code, {}), **_checked(tree, model, problems)}
        except ConfigError as error:
            problems.extend(error.problems)
            texts.setdefault(code, {})
    return texts


def _is_unedited(code: str, content: bytes) -> bool:
    return code in shipped_languages() and content == read_bytes(SHIPPED_LANG / f"{code}.yml")


def _peers(code: str, tree: Node, problems: list[Problem]) -> dict[str, str]:
    """Learns what a file may hold from the other languages, as a checkout has no unedited copy."""
    others = [texts for other, texts in shipped_languages().items() if other != code]
    keys = {key for texts in others for key in texts}
    model = {key: " ".join(texts.get(key, "") for texts in others) for key in keys}
    if code != ENGLISH:
        return model
    own = {key: _text(node) for key, node in _leaves(tree)}
    missing = [key for key in keys - own.keys() if all(key in texts for texts in others)]
    fix = "Put it back: in a checkout this file is also the defaults."
    problems.extend(tree.problem(f"{key} is missing", fix) for key in missing)
    return own | model


def _files(folder: Path, problems: list[Problem]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() not in (".yml", ".yaml"):
            continue
        code, whole_file = path.stem.lower().replace("-", "_"), Node(None, str(path))
        if not re.fullmatch("[a-z]{2,4}(_[a-z0-9]{2,8})?", code):
            fix = "Name it like de.yml or pt_br.yml, or move it out of lang/."
            problems.append(whole_file.problem("its name is not a language code", fix))
        elif code in files:
            problems.append(whole_file.problem(f"{files[code].name} is {code} too", "Keep one."))
        elif len(files) == MAX_LANGUAGES:
            message = f"there are more than {MAX_LANGUAGES} lang files"
            problems.append(whole_file.problem(message, "Remove some."))
        else:
            files[code] = path
    return files


def _checked(tree: Node, model: Mapping[str, str], problems: list[Problem]) -> dict[str, str]:
    if not isinstance(tree.value, dict | None):
        raise ConfigError([not_a_section(tree)])
    found: dict[str, Node] = {}
    for key, node in _leaves(tree):
        if key not in model:
            problems.extend(_unknown_key(key, node, model))
        elif (first := found.setdefault(key, node)) is not node:
            message = f"it is given twice, on line {first.line} and on line {node.line}"
            problems.append(node.problem(message, "Keep one."))
        else:
            problems.extend(_text_problems(node, model[key]))
    return {key: _text(node) for key, node in found.items()}


def _leaves(section: Node, prefix: str = "") -> Iterator[tuple[str, Node]]:
    for name, node in section.entries.items():
        if node.entries:
            yield from _leaves(node, f"{prefix}{name}.")
        else:
            yield prefix + name, node


def _text(node: Node) -> str:
    """Reads a value as text. A list is the lines of one text, as in other plugins' files."""
    if isinstance(node.value, list):
        return "\n".join(map(_text, node.value))
    return str(node.value or "").rstrip("\n")


def _unknown_key(key: str, node: Node, model: Mapping[str, str]) -> Iterator[Problem]:
    if any(known.startswith(f"{key}.") for known in model):
        if node.value:
            yield not_a_section(node)
    elif key.rpartition(".")[0] in model:
        yield node.problem("a text belongs here, not a section", "Put the text in quotes.")
    else:
        meant = near_miss(key, model)
        fix = f"Did you mean {meant}?" if meant else "Compare it with a new en.yml from init."
        yield node.problem("there is no such text", fix)


def _text_problems(node: Node, original: str) -> Iterator[Problem]:
    text = _text(node)
    if isinstance(node.value, list) and not all(
        isinstance(line.value, str | None) for line in node.value
    ):
        yield node.problem("a line of it is not text", "Put each line in quotes.")
    elif len(text) > MAX_TEXT_LENGTH:
        yield node.problem(f"it is longer than {MAX_TEXT_LENGTH} characters", "Shorten it.")
    elif text != original:
        head, slots = compile_template(parse_markup(text, slots=True), rgb=True)
        allowed = [f"{{{name}}}" for name in sorted(placeholders(original))]
        for typed in {f"{{{slot.name}}}" for slot in slots}.difference(allowed):
            yield node.problem(f"{typed} is not a placeholder here", suggest(typed, allowed))
        for fault in markup_faults(text, placeholders(original)):
            yield node.problem(fault.message, fault.fix)
        if len(head) + sum(len(slot.restyled_tail) for slot in slots) > MAX_RENDERED_LENGTH:
            yield node.problem("its colours make it too long to send", "Shorten the gradients.")
