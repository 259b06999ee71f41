"""A season's rewards: which leaderboards they are for, and what each winner gets."""

import re
from collections.abc import Iterator, Mapping

from daemon.config import Config, owner_plain
from daemon.config.references import EACH_KIT, GLOBAL
from daemon.config.values import MAX_WINNERS
from daemon.core.model.records import Award, Placing, Prize, shown

_ONE_ARGUMENT = re.compile(r"[.*]?\w+", re.ASCII)
_SLOT = re.compile(r"\{(\w+)\}")


def prizes_of(config: Config, global_name: str) -> Iterator[Prize]:
    ranks = [owner_plain(rank.name).casefold() for rank in config.ranks]
    edges = [None, *(float(rank.lowest) for rank in config.ranks[1:]), None]
    for reward in config.season.rewards:
        ratings: tuple[float | None, float | None] = None, None
        if reward.rank:
            index = ranks.index(owner_plain(reward.rank).casefold())
            ratings = edges[index], edges[index + 1]
        boards: dict[str | None, str] = {None: global_name} if GLOBAL in reward.kits else {}
        for key in reward.kits:
            kits = config.kits.values() if key == EACH_KIT else config.queues_named(key)
            boards |= {kit.id: owner_plain(kit.name) for kit in kits if kit.rated}
        for kit, name in boards.items():
            places = reward.places or (1, 2**31)
            yield Prize(kit, name, places, ratings, reward.coins, reward.message, reward.commands)


def is_past(prize: Prize, row: Placing, awarded: int) -> bool:
    """Whether nobody from this row down can win it."""
    lowest = prize.ratings[0]
    too_low = lowest is not None and shown(row.rating or 0) < lowest
    return too_low or (row.position or 0) > prize.places[1] or awarded >= MAX_WINNERS


def award(prize: Prize, season: int, row: Placing) -> Award | None:
    """For a row that is not past it. Those who share a place all win."""
    place, above = row.position or 0, prize.ratings[1]
    if place < prize.places[0] or (above is not None and shown(row.rating or 0) >= above):
        return None
    # A console splits at every space, and reads @a as everyone. A UUID is always one player.
    name = row.name if _ONE_ARGUMENT.fullmatch(row.name) else row.player
    values = {"place": str(place), "season": str(season), "player": name, "uuid": row.player}
    message = prize.message and _filled(prize.message, values | {"kit": prize.kit_name})
    values["kit"] = prize.kit or GLOBAL
    commands = tuple(_filled(line.removeprefix("/"), values) for line in prize.commands)
    return Award(row.player, row.name, prize.kit, place, prize.coins, message, commands)


def _filled(text: str, values: Mapping[str, str]) -> str:
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), text)
