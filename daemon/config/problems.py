"""A problem says what is wrong with an owner's file, where it is, and how to put it right."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from daemon.errors import KitqueueError

MAX_PROBLEMS = 200
MAX_QUOTED = 60


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    """Lines count from 1. It is 0 when the problem is with the whole file."""
    key: str
    message: str
    fix: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        subject = f"{self.key}: " if self.key else ""
        return f"{place}: {printable(subject + self.message)}. {printable(self.fix)}"


class ConfigError(KitqueueError):
    """Holds each problem once, in the order of the files, up to MAX_PROBLEMS."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        found = sorted(set(problems))
        self.problems = tuple(found[:MAX_PROBLEMS])
        lines = [str(problem) for problem in self.problems]
        if len(found) > MAX_PROBLEMS:
            lines.append(f"And {len(found) - MAX_PROBLEMS} more.")
        super().__init__("\n".join(lines))

    def __reduce__(self) -> tuple[type["ConfigError"], tuple[tuple[Problem, ...]]]:
        return ConfigError, (self.problems,)


class BadValueError(ValueError):
    """A check raises this when it knows the fault, but not the file and line.

    `related` names the keys beside this one that it conflicts with, so that the problem can be
    shown on the line that the owner wrote.
    """

    def __init__(self, message: str, fix: str, *related: str) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix
        self.related = related


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(value: object) -> str:
    text = str(value)
    return f'"{text[:MAX_QUOTED]}…"' if len(text) > MAX_QUOTED else f'"{text}"'


def near_miss(typed: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    spellings = {word.lower(): word for word in known}
    found = difflib.get_close_matches(typed[:MAX_QUOTED].lower(), spellings, n=1, cutoff=cutoff)
    return spellings[found[0]] if found else None


def suggest(typed: str, known: Iterable[str]) -> str:
    """Words the fix for something typed that is not among `known`."""
    choices = list(known)
    if meant := near_miss(typed, choices):
        return f"Did you mean {meant}?"
    return f"Use one of: {', '.join(choices[:30])}." if choices else "Remove it."
