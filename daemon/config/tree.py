"""Holds settings as they were written, in a tree whose every value knows its file and line."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from daemon.config.problems import Problem


@dataclass(frozen=True, slots=True)
class Node:
    value: Any
    """This is a dict or list of nodes, or a scalar. A scalar from a file is text or None."""
    file: str
    line: int = 0
    path: tuple[str, ...] = ()
    """These keys lead to it in its own file. They stay the same when the node is moved."""

    @classmethod
    def of(cls, data: object, file: str, path: tuple[str, ...] = ()) -> "Node":
        if isinstance(data, Mapping):
            data = {str(key): cls.of(item, file, (*path, str(key))) for key, item in data.items()}
        elif isinstance(data, list | tuple):
            data = [cls.of(item, file, path) for item in data]
        return cls(data, file, 0, path)

    @property
    def entries(self) -> Mapping[str, "Node"]:
        return self.value if isinstance(self.value, dict) else {}

    def holding(self, value: object) -> "Node":
        return replace(self, value=value)

    def data(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.data() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        return self.value

    def find(self, steps: Iterable[str | int]) -> "Node":
        """Follows those keys and indexes as far as they exist, and returns the node reached."""
        node = self
        for step in steps:
            if isinstance(step, int) and isinstance(node.value, list) and step < len(node.value):
                node = node.value[step]
            elif isinstance(step, str) and step in node.entries:
                node = node.entries[step]
            else:
                break
        return node

    def over(self, base: "Node") -> "Node":
        """Sections merge key by key, an empty one changes nothing, and all else replaces."""
        if not isinstance(base.value, dict) or not isinstance(self.value, dict | None):
            return self
        merged = dict(base.entries)
        for key, child in self.entries.items():
            merged[key] = child.over(merged[key]) if key in merged else child
        return self.holding(merged)

    def problem(self, message: str, fix: str) -> Problem:
        return Problem(self.file, self.line, ".".join(self.path), message, fix)
