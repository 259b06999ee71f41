"""What the coins feature asks of the store."""

from typing import Literal

from msgspec import Struct

from daemon.core.model.storage import Op, SaveAudit


class CoinsMoved(Struct, frozen=True):
    outcome: Literal["moved", "insufficient", "key-reused"]
    """A true repeat is `moved`. `key-reused` is the same key for another player or amount."""
    balance: int


class TransferCoins(Op[CoinsMoved], frozen=True):
    """A deposit, or a withdrawal that cannot overdraw. An amount of 0 stores nothing."""

    key: str
    player: str
    amount: int
    at: float
    audit: SaveAudit | None = None
    """Stored if the transfer is made, and not for a repeat of it."""
