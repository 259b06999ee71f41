"""A *choice* is a queue together with what was at stake in it when the player chose it.

Memos and the list for /requeue outlive edits of the config. They hold choices, so that nobody is
put back into a queue that has since become rated, or dearer. A choice is written `sumo 1 50`: the
queue's id, 1 if it was rated, and its stake.
"""

from functools import lru_cache
from typing import NamedTuple

from daemon.config import Kit
from daemon.core.state.settings import LiveSettings

_CACHED = 4096


class Choice(NamedTuple):
    queue: str
    rated: bool
    stake: float

    def covers(self, kit: Kit) -> bool:
        """Whether the queue puts no more at stake today."""
        return kit.rated <= self.rated and kit.stake <= self.stake


def choice_of(kit: Kit) -> Choice:
    return Choice(kit.id, kit.rated, kit.stake)


def write_choice(kit: Kit) -> str:
    return _written(kit.id, kit.rated, kit.stake)


def read_choice(text: str, settings: LiveSettings) -> tuple[Choice, Kit | None]:
    """Returns the choice, and its queue if the config still has it."""
    choice = _read(text)
    kit = settings.kits.get(choice.queue)
    if kit is None and text == choice.queue:
        # Format 2 gave a kit's own key to its first type if none of its types was rated.
        kit = next((each for each in settings.queues_for(text) if not each.rated), None)
    return choice, kit


@lru_cache(_CACHED)
def _written(queue: str, rated: bool, stake: int) -> str:
    return f"{queue} {rated:d} {stake}"


@lru_cache(_CACHED)
def _read(text: str) -> Choice:
    """Formats 1 and 2 stored only the id, which stands for whatever the queue has at stake."""
    match text.split(" "):
        case [queue, rated, stake] if stake.isascii() and stake.isdigit():
            return Choice(queue, rated == "1", float(stake))
        case _:
            return Choice(text, True, float("inf"))
