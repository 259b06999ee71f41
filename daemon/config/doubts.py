"""Warns of what is allowed in a config, but is seldom what its owner meant."""

from collections.abc import Iterator

from daemon.config.colours import owner_plain
from daemon.config.models import BaseReward, Config, TournamentReward
from daemon.config.problems import printable, quoted
from daemon.config.reward_slots import slots_in

_FILLED = {"player", "uuid", "place", "kit"}
_NEED_THE_PLAYER = {"give", "xp", "experience", "effect", "enchant", "advancement", "item", "loot"}
"""Minecraft's own commands that do nothing for a player who is offline."""


def doubts(config: Config, now: float) -> Iterator[str]:
    yield from _about_kits(config)
    season = config.season
    is_once = not (season.every_days or season.every_months)
    if season.rotate_at and is_once and season.rotate_at.timestamp() < now:
        yield "season.rotate-at is in the past, so it ends no further season."
    for reward in config.all_rewards:
        yield from _about_commands(reward)


def _about_kits(config: Config) -> Iterator[str]:
    by_name: dict[str, list[str]] = {}
    for kit in config.kits.values():
        if kit.enabled and kit.queue:
            name = " ".join(owner_plain(kit.name).lower().split())
            by_name.setdefault(name, []).append(kit.address)
    for name, queues in by_name.items():
        if len(queues) > 1:
            yield (
                f"Players cannot tell {' and '.join(queues)} apart: each is "
                f"{printable(quoted(name))}. Give each its own name, or make them one kit with "
                "`types`."
            )


def _about_commands(reward: BaseReward) -> Iterator[str]:
    known = {*_FILLED, "tournament" if isinstance(reward, TournamentReward) else "season"}
    for line in reward.commands:
        command, words = f"The reward's command {printable(quoted(line))}", line.lower().split()
        slots = slots_in(line)
        unknown = [slot for slot, meaning in slots.items() if meaning not in known]
        stand_ins = [word for word in words if word in ("@p", "@s", "$player", "[player]")]
        if stand_ins or unknown:
            yield (
                f"{command} reaches the console with {[*stand_ins, *unknown][0]} as it is. "
                "For the winner, write {player}."
            )
        verb = words[0].removeprefix("/").rpartition(":")[2] if words else ""
        if verb in _NEED_THE_PLAYER and not reward.wait_for_login:
            yield (
                f"{command} is lost on a winner who is offline. "
                "Add `wait-for-login: true` to that reward."
            )
