"""What staff can do to the season and the locks."""

from typing import Annotated

from msgspec import Meta

from daemon.core.model.admin import AdminCommand, Declaration, KitField, SeasonField

_Queues = Annotated[
    KitField | None, Meta(description="A kit, a type or `kit:type`. Left out, all queues.")
]


class Lock(AdminCommand, frozen=True):
    """Empty the queues and refuse joins. Running matches finish."""

    declared = Declaration(
        "lock [kit]", "POST /lock", "admin", "sumo", "Empty and lock the queues ({kit})?"
    )
    kit: _Queues = None


class Unlock(AdminCommand, frozen=True):
    """Open the queues again."""

    declared = Declaration(
        "unlock [kit]", "POST /unlock", "admin", permission="kitqueue.admin.lock"
    )
    kit: _Queues = None


class RotateSeason(AdminCommand, frozen=True):
    """Begin a season rotation.

    It goes on after the answer: it is over when the status shows the next season.
    """

    declared = Declaration(
        "season rotate [season]",
        "POST /seasons/rotate",
        "admin",
        question="End the season and reset everyone's ratings? This cannot be undone.",
        panel="Ratings",
        permission="kitqueue.admin.season",
    )
    keep: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(description="The share of a rating's lead that is kept. Left out, `season.keep`."),
    ] = None
    season: Annotated[
        SeasonField | None, Meta(description="The season to end. With it, a repeat is harmless.")
    ] = None
