"""What a feature hands to the lifecycle to have a match played."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.model.player import Player
from daemon.core.model.records import Terms
from daemon.core.rating.models import terms_of


class MatchRequest(Struct):
    origin: str
    """The feature that asks, which is stored with the match: queue, challenge or tournament."""
    kit: Kit
    sides: Sequence[Sequence[Player]]
    """The players, who must all be free."""
    terms: Terms
    server: str
    ready_check_seconds: float = 0.0
    """How long everyone has to accept. With 0, nobody is asked."""
    waits: Sequence[float] = ()
    """How long each player waited for it, in the order of `sides`."""
    parties: Mapping[Player, int] = {}
    """A number that is equal for the members of one party."""
    households: Mapping[Player, int] = {}
    """A number that is equal for players who share an address."""


def friendly_terms(kit: Kit, rounds_to_win: int | None = None) -> Terms:
    """The kit's terms, with no rating and no coins at stake."""
    rounds = rounds_to_win or kit.rounds_to_win
    return replace(terms_of(kit, 1), rated=False, stake=0, rounds_to_win=rounds)
