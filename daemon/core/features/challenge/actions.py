"""How staff order a match among named players."""

from typing import Annotated

from msgspec import Meta

from daemon.core.model.admin import AdminCommand, Declaration, KitField, PlayerField

MOST_PLAYERS = 128
"""This is the wire's `MAX_MATCH_PLAYERS`, which is too slow to import here."""
_Side = Annotated[tuple[PlayerField, ...], Meta(min_length=1, max_length=MOST_PLAYERS)]


class StartMatch(AdminCommand, frozen=True):
    """Start an unrated match among players who are online and free. They are not asked."""

    declared = Declaration(
        "start-match <kit> <sides...>", "POST /matches", "moderator", "sumo Ann,Bob Cat,Dan"
    )
    kit: KitField
    sides: Annotated[
        tuple[_Side, ...],
        Meta(
            min_length=2, max_length=MOST_PLAYERS, description="Each side's players, with commas."
        ),
    ]
