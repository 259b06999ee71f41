"""How a long job tells what it is doing."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Is given the step, how much of it is done, and its size if that is known."""


def no_progress(_step: str, _done: int, _total: int | None) -> None:
    pass
