"""These are the store's failures that callers tell apart."""

from daemon.errors import KitqueueError


class StoreUnavailable(KitqueueError):  # noqa: N818
    """The database is down, full or busy. The same batch can safely be applied again."""


class Deposed(KitqueueError):  # noqa: N818
    """This daemon no longer leads its realm, and nothing more that it writes will be stored."""

    def __init__(self, realm: str) -> None:
        super().__init__(f"This daemon no longer leads the realm {realm!r}.")


class NoDatabaseError(KitqueueError):
    """There is nothing to read, as no daemon has run on it yet."""


class OvertakenError(KitqueueError):
    """What a request went by has changed since it was read, so it must be made afresh."""
