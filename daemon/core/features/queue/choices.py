"""Keeps a player from being put back into a queue that has changed since they chose it.

A *choice* is a queue together with its terms at that time. Memos and the list for /requeue outlive
edits of the config, so they hold choices. One is written `sumo 1 50 2`: the queue's id, 1 if it was
rated, its stake, and the size of its teams.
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
    team_size: float | None

    def covers(self, kit: Kit) -> bool:
        """Whether the queue has the same teams today, and puts no more at stake."""
        has_same_teams = self.team_size in (None, kit.team_size)
        return has_same_teams and kit.rated <= self.rated and kit.stake <= self.stake


def choice_of(kit: Kit) -> Choice:
    return Choice(kit.id, kit.rated, kit.stake, kit.team_size)


def write_choice(kit: Kit) -> str:
    return _written(kit.id, kit.rated, kit.stake, kit.team_size)


def read_choice(text: str, settings: LiveSettings) -> tuple[Choice, Kit | None]:
    """Returns the choice, and its queue if the config still has it."""
    choice = _read(text)
    kit = settings.kits.get(choice.queue)
    if kit is None and text == choice.queue:
        # Format 2 gave a kit's own key to its first type if none of its types was rated.
        kit = next((each for each in settings.queues_for(text) if not each.rated), None)
    return choice, kit


@lru_cache(_CACHED)
def _written(queue: str, rated: bool, stake: int, team_size: int) -> str:
    return f"{queue} {rated:d} {stake} {team_size}"


@lru_cache(_CACHED)
def _read(text: str) -> Choice:
    """Formats 1 and 2 stored only the id, which stands for whatever the queue has at stake."""
    match text.split(" "):
        case [queue, rated, stake, team] if stake.isdecimal() and team.isdecimal():
            return Choice(queue, rated == "1", float(stake), float(team))
        case _:
            return Choice(text, True, float("inf"), None)
