"""Finds the examples on a page of the guide, in the order in which a reader meets them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

Kind = Literal["terminal", "game", "setup", "daemon-config", "plugin-config", "permission", "post"]

_FILES: dict[str, Kind] = {
    "# plugins/kitqueue/daemon/config.yml": "daemon-config",
    "# plugins/kitqueue/config.yml": "plugin-config",
}
_LINES: dict[str, Kind] = {
    r"(kqdaemon|kitqueue) .+": "terminal",
    r"/kqsetup .+": "setup",
    r"/[a-z]+( .+)?": "game",
    r"kitqueue(\.[a-z-]+)+": "permission",
}


class Example(NamedTuple):
    kind: Kind
    text: str


class UnknownExampleError(Exception):
    """A code block holds something that no test knows how to try."""


def examples_in(page: str) -> Iterator[Example]:
    """Every code block must be an example. Code within a sentence is one if it looks like one."""
    for token in MarkdownIt().enable("table").parse(page):
        if token.type in ("fence", "code_block"):
            yield from _block(token.info, token.content)
        for span in token.children or ():
            if span.type == "code_inline" and (kind := _kind_of(span.content)):
                yield Example(kind, span.content)


def _block(language: str, text: str) -> Iterator[Example]:
    lines = text.splitlines()
    if language == "markdown":
        yield Example("post", text)
        yield from examples_in(text)
    elif language == "yaml" and lines[0] in _FILES:
        yield Example(_FILES[lines[0]], text)
    else:
        for line in lines:
            if not (kind := _kind_of(line)):
                raise UnknownExampleError(f"Not a known command, nor a config file's path: {line}")
            yield Example(kind, line)


def _kind_of(line: str) -> Kind | None:
    return next((kind for shape, kind in _LINES.items() if re.fullmatch(shape, line)), None)
