"""The commands that staff can give about a tournament. A `player` is a name or a UUID."""

from msgspec import Struct


class HostTournament(Struct, frozen=True):
    """Opens sign-up for a tournament in a kit, which may be followed by one of its types."""

    kit: str
    sign_up_seconds: float | None = None


class StartTournament(Struct, frozen=True):
    """Closes sign-up now, and begins."""


class CancelTournament(Struct, frozen=True):
    """Calls the tournament off. Its matches stop, and no prize is paid."""


class Disqualify(Struct, frozen=True):
    """Takes a player's team out of the tournament, with no prize."""

    player: str


class AdvanceEntrant(Struct, frozen=True):
    """Corrects a result: the player's team wins the match that it is playing, or that it lost."""

    player: str
