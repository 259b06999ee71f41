"""Writes files so that a failure gives a clear message and leaves nothing half done."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from daemon.errors import KitqueueError


def make_folder(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise KitqueueError(f"Cannot create {path.parent}: {error.strerror}.") from error


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a path to write to, which becomes `target` only once the file is whole."""
    make_folder(target)
    draft = target.parent / f"{target.name}.{os.getpid()}.part"
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        raise KitqueueError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
