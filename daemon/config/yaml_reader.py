"""Reads YAML as owners type it, into a tree that remembers each value's line.

Every scalar stays text, since only the key that receives `no`, `010` or `1.8` knows what is
meant. Text that begins with a sign that YAML reserves, such as `&aSumo`, is taken as typed:
the sign is swapped for a stand-in before PyYAML parses the file, and swapped back in each value.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from daemon.config.problems import ConfigError, Problem
from daemon.config.text_files import STAND_INS, clean_text, read_bytes
from daemon.config.tree import Node

MAX_DEPTH = 16
MAX_VALUES = 100_000
"""An alias counts as all the values that it stands for."""

_QUOTE = "Put the text in quotes."
_BAD_ESCAPE = "a \\ in double quotes is an escape", "Use single quotes, or write \\\\."
_IMPOSSIBLE_ESCAPE = re.compile(r"\\U(?!000|0010)[0-9a-fA-F]{8}")
_SIGNS = "&!%@`{}"
_HIDE, _SHOW = str.maketrans(_SIGNS, STAND_INS), str.maketrans(STAND_INS, _SIGNS)
# A % that begins a line is left for YAML, since editors write `%YAML 1.2` there.
_RESERVED = re.compile(r"[&!@`]|(?<=.)%|\{[\w-]+\}")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_ANCHOR = re.compile(r"&([\w-]+)(?=[\s,\]}]|\Z)")
_ALIAS = re.compile(r"(?:[:\-\[,] +|\[)\*([\w-]+)(?= *(?:[,\]}#]|$))", re.MULTILINE)
_COLLECTION_FOLLOWS = re.compile(r" +(\[|\{(?![\w-]+\}))")
_PLACEHOLDER = re.compile(r"\{[\w-]+\}")
_HASH_IN_TEXT = re.compile(r" +(#[0-9a-fA-F]{6}|#\d+)")
_NOT_TEXT = re.compile(r"[-+\d.,]+|true|false", re.IGNORECASE)
_CURLY_QUOTED = re.compile("[“„‘].*[”“’]")


def read_yaml(path: Path, problems: list[Problem]) -> Node:
    """Adds to `problems` those that it can read past, and raises ConfigError for any other."""
    return parse_yaml(read_bytes(path), str(path), problems)


def read_shipped(path: Path) -> Node:
    """Reads one of kitqueue's own files ten times as quickly, but keeps no line numbers."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return Node.of(yaml.load(read_bytes(path), loader), str(path))
    except yaml.YAMLError:  # In a checkout these are the owner's files too, and may be edited.
        return read_yaml(path, [])


def parse_yaml(content: bytes, file: str, problems: list[Problem]) -> Node:
    text = clean_text(content, file)
    try:
        return _Reader(text, file, problems).document()
    except yaml.MarkedYAMLError as error:
        raise ConfigError([_syntax_problem(error, text, file)]) from None
    except (ValueError, OverflowError):
        # PyYAML lets chr() fail on an escape beyond Unicode, and does not say where it was.
        if not (escape := _IMPOSSIBLE_ESCAPE.search(text)):
            raise
        line = text.count("\n", 0, escape.start()) + 1
        raise ConfigError([Problem(file, line, "", *_BAD_ESCAPE)]) from None


def _hide_signs(text: str) -> str:
    """Swaps each sign that can only be meant as text for a stand-in that PyYAML takes as text."""
    aliased = set(_ALIAS.findall(text))

    def hide(sign: re.Match[str]) -> str:
        name = _ANCHOR.match(text, sign.start())
        is_anchor = name and (name[1] in aliased or _COLLECTION_FOLLOWS.match(text, name.end()))
        return sign[0] if is_anchor else sign[0].translate(_HIDE)

    return _RESERVED.sub(hide, text)


class _Reader:
    """Builds the tree from PyYAML's events, within the bounds on depth and size."""

    def __init__(self, text: str, file: str, problems: list[Problem]) -> None:
        self._events: Iterator[Any] = yaml.parse(_hide_signs(text), yaml.BaseLoader)
        self._text = text
        self._file = file
        self._problems = problems
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        """Each anchor's node, how many values it holds, and how deep they go."""
        self._values = 0
        self._deepest = 0
        self._is_in_brackets = False

    def document(self) -> Node:
        found = Node(None, self._file, 1)
        for start in self._events:
            if not isinstance(start, yaml.DocumentStartEvent):
                continue
            root = self._node(next(self._events), (), 0)
            if found.value is None:
                found = root
            elif root.value is not None:
                place = Node(None, self._file, _line_of(start))
                raise ConfigError([place.problem("a second document begins", "Remove the ---.")])
        return found

    def _node(self, event: Any, path: tuple[str, ...], depth: int, line: int = 0) -> Node:
        place = Node(None, self._file, line or _line_of(event), path)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), place, depth)
        values_before, deepest_before, self._deepest = self._values, self._deepest, 0
        self._count(place, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            node = place.holding(self._scalar(event, place))
        else:
            outer, self._is_in_brackets = self._is_in_brackets, bool(event.flow_style)
            read = self._list if isinstance(event, yaml.SequenceStartEvent) else self._section
            node = place.holding(read(place, depth + 1))
            self._is_in_brackets = outer
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, name: str, place: Node, depth: int) -> Node:
        if name not in self._anchors:
            raise ConfigError([place.problem(f"*{name} refers to no &{name} above it", _QUOTE)])
        node, values, height = self._anchors[name]
        self._count(place, values, depth + height)
        return place.holding(node.value)

    def _count(self, place: Node, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            message = f"it is nested more than {MAX_DEPTH} deep"
            raise ConfigError([place.problem(message, "Check the brackets and the indentation.")])
        if self._values > MAX_VALUES:
            message = f"the file has more than {MAX_VALUES:,} values"
            raise ConfigError([place.problem(message, "Make it shorter.")])

    def _scalar(self, event: Any, place: Node) -> str | dict[str, Node] | None:
        text: str = event.value.translate(_SHOW)
        if event.style:
            # JSON writes an emoji as two escapes, and half of a pair cannot be sent to anyone.
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if self._is_in_brackets and _PLACEHOLDER.fullmatch(text):
            # As in `{kits: {sumo}}`, this is YAML's own section with one empty key.
            return {text[1:-1]: Node(None, self._file, place.line, (*place.path, text[1:-1]))}
        cut = _HASH_IN_TEXT.match(self._text, event.end_mark.index)
        if cut and not _NOT_TEXT.fullmatch(text) and (text or len(cut[1]) == len("#rrggbb")):
            fix = "Put the text in quotes, or if this is a comment, a space after the #."
            self._problems.append(place.problem(f"YAML cuts the text short at {cut[1]}", fix))
        if _CURLY_QUOTED.fullmatch(text):
            self._problems.append(place.problem("it is in curly quotes", 'Use straight quotes: ".'))
        return None if text in _NULLS else text

    def _list(self, place: Node, depth: int) -> list[Node]:
        items = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._node(event, place.path, depth))
        return items

    def _section(self, place: Node, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            line = _line_of(event)
            if not isinstance(event, yaml.ScalarEvent):
                where = Node(None, self._file, line, place.path)
                raise ConfigError([where.problem("a key must be a word", _QUOTE)])
            key = event.value.translate(_SHOW).encode("utf-8", "replace").decode()
            node = self._node(next(self._events), (*place.path, key), depth, line)
            if (first := entries.setdefault(key, node)) is not node:
                message = f"it is given twice, on line {first.line} and on line {line}"
                self._problems.append(node.problem(message, "Keep one, or merge the two."))
        if "<<" in entries:
            merged = entries.pop("<<")
            for source in merged.value if isinstance(merged.value, list) else [merged]:
                entries |= {key: node for key, node in source.entries.items() if key not in entries}
        return entries


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, file: str) -> Problem:
    said, context = error.problem or "", error.context or ""
    mark = error.problem_mark
    if "escape" in said or "escape" in context:
        message, fix = _BAD_ESCAPE
    elif "quoted scalar" in context:
        mark, message, fix = error.context_mark, "a quote is never closed", "Close it."
    elif "flow" in context:
        mark, message = error.context_mark, "the brackets that open here do not close properly"
        fix = "Check the commas and brackets, and put text that has { } [ ] , or ? in quotes."
    elif "simple key" in context:
        mark, message = error.context_mark, "this line is not `key: value`"
        fix = "Put a colon and a space after the key, or a # before a comment."
    elif "mapping values" in said:
        message = "there is a colon where no key can be"
        fix = (
            "Put text that has a colon in quotes. If this is a key, line it up with those beside "
            "it, and check that the line above has a space after its colon."
        )
    else:
        for stand_in, sign in zip(STAND_INS, _SIGNS, strict=True):
            said = said.replace(repr(stand_in), repr(sign))
        message = f"this is not valid YAML ({said})"
        fix = "Line the key up with those beside it, and put the whole of its text in quotes."
    line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else 0
    return Problem(file, line, "", message, fix)
