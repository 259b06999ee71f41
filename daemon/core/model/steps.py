"""Long work is a generator that yields at each point where the shell may answer players."""

from collections.abc import Iterator


def finish(steps: Iterator[object]) -> None:
    """Runs a generator of steps to its end, without pausing."""
    for _ in steps:
        pass
