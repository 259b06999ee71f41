"""Finding a player by what someone typed. The game, the commands and the dashboard all use this."""

import re
from collections.abc import Iterable, Sequence

from daemon.config.problems import printable, quoted
from daemon.core.model.records import Identity

BEDROCK_PREFIXES = (".", "*")
"""Floodgate's default, and the one that it had before."""
MAX_LISTED = 10
_UUID = re.compile(r"([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})")


def as_uuid(typed: str) -> str | None:
    found = _UUID.fullmatch(typed.strip().lower())
    return "-".join(found.groups()) if found else None


def spellings(typed: str) -> list[str]:
    """The folded names that it may stand for."""
    folded = typed.strip().casefold()
    return [folded, *(prefix + folded for prefix in BEDROCK_PREFIXES)]


def best_fits(
    typed: str, current: Iterable[Identity], former: Iterable[Identity] = ()
) -> tuple[Identity, ...]:
    """An exact name wins; then another letter case, a former name, and a Bedrock name.

    `current` are those whose name is among the `spellings`. `former` once had the name.
    """
    typed, current = typed.strip(), list(current)
    exact = [each for each in current if each.name == typed]
    alike = [each for each in current if each.name.casefold() == typed.casefold()]
    return tuple(exact or alike or list(former) or current)[:MAX_LISTED]


def why_not_one(typed: str, fits: Sequence[Identity]) -> str:
    """For the console and the API, which speak English."""
    if not fits:
        return f"No player {printable(quoted(typed))} has been seen."
    listed = ", ".join(f"{printable(each.name)} ({each.player})" for each in fits)
    return f"{printable(quoted(typed))} fits several players: {listed}. Give the UUID."
