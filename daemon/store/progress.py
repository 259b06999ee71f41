"""Defines the callback through which long store jobs report their progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""It is called with the step's name, how much of it is done, and its size if that is known."""


def no_progress(_step: str, _done: int, _total: int | None) -> None:
    pass
