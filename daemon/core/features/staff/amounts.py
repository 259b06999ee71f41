"""Words what a correction did to a player, for the audit log and for their own messages."""

from collections.abc import Iterator

from daemon.core.model.admin import Effect
from daemon.core.model.phrases import signed

Line = tuple[str, dict[str, str]]
"""A lang key and its values."""


def audited(effect: Effect) -> dict[str, str]:
    """Returns the details of an audit row about that player."""
    figures = {
        "rating": effect.rating_change,
        "past-rating": effect.past_change,
        "coins": effect.coins or None,
    }
    changes = {name: signed(figure) for name, figure in figures.items() if figure is not None}
    return {"kit": effect.kit, **changes}


def rating_lines(effect: Effect, kit_name: str) -> Iterator[Line]:
    if effect.rating_change:
        values = {"kit": kit_name, "kit_id": effect.kit, "change": signed(effect.rating_change)}
        yield "result.rating-while-away", values
