"""Turns a grant's templates into the winner's message and the lines that a console runs."""

import re

from daemon.config.reward_slots import filled
from daemon.core.features.rewards.requests import Grant

_ONE_ARGUMENT = re.compile(r"[.*]?\w+", re.ASCII)


def message_of(grant: Grant) -> str | None:
    return grant.message and filled(grant.message, _values(grant, kit=grant.title))


def commands_of(grant: Grant) -> tuple[str, ...]:
    """The winner's name is left open, since it may change before a command is sent."""
    values = _values(grant, kit=grant.board)
    return tuple(filled(line.removeprefix("/"), values) for line in grant.commands)


def addressed(command: str, player: str, name: str | None) -> str:
    """Puts the winner into a command: by UUID, unless they have a name that is safe to use."""
    # A console splits at every space, and reads @a as everyone. A UUID is always one player.
    argument = name if name and _ONE_ARGUMENT.fullmatch(name) else player
    return filled(command, {"player": argument, "uuid": player})


def _values(grant: Grant, kit: str) -> dict[str, str]:
    return {"place": str(grant.place), "kit": kit, grant.source: grant.occasion}
