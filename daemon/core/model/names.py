"""Finds a player by what someone typed, for the game, the commands and the dashboard alike."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from daemon.config.problems import printable, quoted
from daemon.core.model.records import Identity

BEDROCK_PREFIXES = (".", "*")
"""Floodgate puts the first before a Bedrock player's name, and once used the second."""
MAX_LISTED = 10
_UUID = re.compile(r"([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})")


def as_uuid(typed: str) -> str | None:
    found = _UUID.fullmatch(typed.strip().lower())
    return "-".join(found.groups()) if found else None


def spellings(typed: str) -> list[str]:
    """Returns the case-folded names that the typed text may stand for."""
    folded = typed.strip().casefold()
    return [folded, *(prefix + folded for prefix in BEDROCK_PREFIXES)]


class Holder(NamedTuple):
    """A player who has a name or once had it."""

    player: str
    name: str
    """This is their name today."""
    seen_at: float
    """This is when they last logged in under the name in question, or 0 if that is unknown."""


def best_fits(typed: str, current: Iterable[Identity]) -> tuple[Identity, ...]:
    """Returns the best fits among players whose name is one of the `spellings`.

    An exact name wins; then one in another letter case, and then a Bedrock name.
    """
    typed, current = typed.strip(), list(current)
    exact = [each for each in current if each.name == typed]
    alike = [each for each in current if each.name.casefold() == typed.casefold()]
    return tuple(exact or alike or current)[:MAX_LISTED]


def best_holders(
    typed: str, current: Sequence[Holder], former: Sequence[Holder]
) -> tuple[Identity, ...]:
    """Returns the best fits among stored players, of whom `former` once had the typed name.

    A player who has not been back still has a name that another may since have taken, so a name
    goes to its latest holder. A former name comes before a Bedrock name.
    """
    seen_at = {each.player: each.seen_at for each in current}
    latest = [
        holder
        for name in dict.fromkeys(each.name for each in current)
        for holder in _latest([each for each in current if each.name == name])
    ]
    fits = best_fits(typed, latest)
    last_held = max(
        (seen_at[it.player] for it in fits if it.name.casefold() == spellings(typed)[0]), default=-1
    )
    if any(each.seen_at > last_held for each in former):
        return _latest(former)[:MAX_LISTED]
    return fits


def _latest(holders: Sequence[Holder]) -> tuple[Identity, ...]:
    last = max(each.seen_at for each in holders)
    return tuple(Identity(each.player, each.name) for each in holders if each.seen_at == last)


def why_not_one(typed: str, fits: Sequence[Identity]) -> str:
    """Says in English, for the terminal and the API, why the text fits no single player."""
    if not fits:
        return f"No player {printable(quoted(typed))} has been seen."
    listed = ", ".join(f"{printable(each.name)} ({each.player})" for each in fits)
    return f"{printable(quoted(typed))} fits several players: {listed}. Give the UUID."
