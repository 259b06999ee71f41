"""What the challenge feature asks of the store."""

from daemon.core.model.storage import Op


class SaveDuelsOff(Op[None], frozen=True):
    """Stores whether the player refuses all challenges."""

    player: str
    is_off: bool
