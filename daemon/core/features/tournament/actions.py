"""What staff can do to a tournament. In the game these follow /tournament."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from daemon.core.model.admin import AdminCommand, Declaration, KitField, PlayerField

_declare = partial(Declaration, role="moderator", permission="kitqueue.tournament.host", under="")


class HostTournament(AdminCommand, frozen=True):
    """Open sign-up for a tournament in a kit, which may be followed by one of its types."""

    declared = _declare("tournament host <kit...>", "POST /tournament/host", example="sumo")
    kit: KitField
    sign_up_seconds: Annotated[
        Annotated[float, Meta(ge=5, le=86400)] | None,
        Meta(description="How long sign-up stays open. Left out, `tournament.sign-up-seconds`."),
    ] = None


class StartTournament(AdminCommand, frozen=True):
    """Close sign-up now, and begin the tournament."""

    declared = _declare("tournament start", "POST /tournament/start")


class CancelTournament(AdminCommand, frozen=True):
    """Call the tournament off. Its matches stop, and no prize is paid."""

    declared = _declare(
        "tournament cancel", "POST /tournament/cancel", question="Call the tournament off?"
    )


class Disqualify(AdminCommand, frozen=True):
    """Take a player's team out of the tournament, with no prize."""

    declared = _declare(
        "tournament disqualify <player>",
        "POST /tournament/disqualify",
        example="Steve",
        question="Take {player}'s team out of the tournament?",
    )
    player: PlayerField


class AdvanceEntrant(AdminCommand, frozen=True):
    """Correct a result: the player's team wins the match that it is playing, or that it lost."""

    declared = _declare(
        "tournament advance <player>",
        "POST /tournament/advance",
        example="Steve",
        question="Give {player}'s team its latest match?",
    )
    player: PlayerField
