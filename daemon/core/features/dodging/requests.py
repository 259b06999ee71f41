"""What the dodging feature asks of the store."""

from daemon.core.model.records import Cooldown
from daemon.core.model.storage import Op


class ReadCooldowns(Op[dict[str, Cooldown]], frozen=True):
    """Reads the cooldowns that are not forgotten at that time."""

    at: float
    players: frozenset[str] | None = None
    """None means everyone's."""
