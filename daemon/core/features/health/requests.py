"""What the health feature asks of the store."""

from msgspec import Struct

from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import Op


class Outage(Struct, frozen=True):
    """When a server's link was lost, and the ids of the matches that it was hosting."""

    at: float
    matches: tuple[str, ...]


class SaveOutage(Op[None], frozen=True):
    """Stores a server's outage or, with None, forgets it."""

    server: str
    outage: Outage | None


class LoadOutages(Op[dict[str, Outage]], frozen=True):
    """Reads this realm's outages, by the server's name."""


class LoadLatestMatches(Op[list[MatchRecord]], frozen=True):
    """Reads the last `limit` matches that this realm has closed since a time, newest first."""

    since: float
    limit: int
