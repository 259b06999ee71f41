"""What the lifecycle announces about live players. `model/events` has what it says of matches."""

from collections.abc import Sequence

from msgspec import Struct

from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord
from daemon.core.state.store_client import Action


class PlayersClaimed(Struct):
    """These players are taken for a new or a resumed match, and can do nothing else."""

    match: MatchRecord
    players: Sequence[Player]


class PlayersFreed(Struct):
    """A match has let these players go. If nobody fought, they have their stakes back."""

    match: MatchRecord
    players: Sequence[Player]
    fought: bool


class TimeToGoHome(Struct):
    """These players are to return to the given server, or to any lobby if that is None.

    It follows the event that ended their match, so that all who hear of that can speak to them
    before they change server.
    """

    homes: dict[Player, str | None]


class ResultOfVoided(Struct):
    """The real result has come of a match that was resolved and then voided.

    Its server waits for an answer, so the listener calls either `stored` or `failed`.
    """

    match: MatchRecord
    stored: Action
    failed: Action


class MatchRemoved(Struct):
    """A match that had started is no longer open, however it ended."""

    match: str
