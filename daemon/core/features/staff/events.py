"""What the staff's actions announce to logs, webhooks and replays, once they are committed."""

from daemon.core.model.events import Event
from daemon.core.model.records import BanRecord


class BanChanged(Event, frozen=True):
    """A player was banned or, if `ban` is None, is banned no longer."""

    player: str
    name: str
    actor: str
    """It is empty for a ban that ended by itself."""
    ban: BanRecord | None


class Refunded(Event, frozen=True):
    """A player's wins were all taken back or, with `is_undone`, all count again.

    Each of the matches was announced before, as a `MatchClosed` that is a correction.
    """

    id: str
    player: str
    name: str
    actor: str
    matches: int
    victims: int
    is_undone: bool
