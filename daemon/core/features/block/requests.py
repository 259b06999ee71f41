"""What the block feature asks of the store."""

from daemon.core.model.records import Identity
from daemon.core.model.storage import Op

MAX_BLOCKED = 25


class SaveBlock(Op[tuple[Identity, ...]], frozen=True):
    """Answers with the player's whole list. A full one takes nobody more."""

    player: str
    other: str
    blocked: bool


class ReadBlocked(Op[tuple[Identity, ...]], frozen=True):
    """Reads a player's list, with the names that those on it have today."""

    player: str
