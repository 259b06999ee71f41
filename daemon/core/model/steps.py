"""Long work is a generator that yields at each point where the shell may answer players."""

from collections.abc import Iterator


def finish(steps: Iterator[object]) -> None:
    """Does it all at once."""
    for _ in steps:
        pass
