"""The placeholders in a reward's message and commands, in our spelling and other plugins'."""

import re
from collections.abc import Mapping

_SLOT = re.compile(r"\{(\w+)\}|%(\w+)%|<(player|uuid)>", re.IGNORECASE)
_SYNONYMS = {
    **dict.fromkeys(("player_name", "playername", "name", "username", "user"), "player"),
    "player_uuid": "uuid",
}


def _meaning(slot: re.Match[str]) -> str:
    name = (slot[1] or slot[2] or slot[3]).lower()
    return _SYNONYMS.get(name, name)


def filled(text: str, values: Mapping[str, str]) -> str:
    """Fills in the placeholders that `values` has, and leaves the others as they are."""
    return _SLOT.sub(lambda slot: values.get(_meaning(slot), slot[0]), text)


def slots_in(text: str) -> dict[str, str]:
    """Maps each placeholder, as it is written, to its meaning."""
    return {slot[0]: _meaning(slot) for slot in _SLOT.finditer(text)}
