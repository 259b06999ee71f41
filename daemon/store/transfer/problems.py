"""Gathers what is wrong with a file, so that the owner can fix it all at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from daemon.config.problems import printable
from daemon.errors import KitqueueError

MAX_SHOWN = 20
MAX_FILE_BYTES = 512 * 2**20


class Problems:
    def __init__(self) -> None:
        self._shown: list[str] = []
        self._count = 0

    def add(self, place: str, cause: str) -> None:
        self._count += 1
        if len(self._shown) < MAX_SHOWN:
            self._shown.append(printable(f"{place}: {cause}"))

    def add_error(self, place: str, error: ValueError) -> None:
        self.add(place, f"{str(error).rstrip('.')}.")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Notes a `ValueError` as a problem there, and goes on."""
        try:
            yield
        except ValueError as error:
            self.add_error(place, error)
        except RecursionError:
            self.add(place, "it is nested too deeply.")

    def raise_any(self, outcome: str) -> None:
        if self._count:
            hidden = self._count - len(self._shown)
            more = [f"… and {hidden:,} more."] if hidden else []
            raise KitqueueError("\n".join([*self._shown, *more, outcome]))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KitqueueError(f"Cannot read {path}: {error.strerror}.") from error


def read_bytes(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        content = file.read(min(path.stat().st_size or MAX_FILE_BYTES, MAX_FILE_BYTES) + 1)
    if len(content) > MAX_FILE_BYTES:
        raise KitqueueError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB. Split it.")
    return content
