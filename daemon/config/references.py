"""Checks the keys that name something in another section."""

from collections.abc import Iterator

from daemon.config.colours import owner_plain
from daemon.config.markup_check import markup_faults
from daemon.config.models import COMMANDS, BaseReward, Config
from daemon.config.problems import Problem, suggest
from daemon.config.tree import Node

GLOBAL, EACH_KIT = "global", "each"
"""In a reward's `kits`, these mean the global leaderboard and that of every rated queue."""


def broken_references(config: Config, tree: Node) -> Iterator[Problem]:
    yield from _in_rewards(config, tree)
    yield from _in_tournaments(config, tree.find(["tournament"]))
    for index, hook in enumerate(config.webhooks):
        yield from _unknown_kits(config, hook.kits, tree.find(("webhooks", index, "kits")))
    owners: dict[str, str] = {}
    for command in sorted(COMMANDS, key=config.commands.__contains__):
        for name in config.names_of(command):
            if owners.setdefault(name, command) != command:
                message = f"/{name} is a name of {owners[name]} already"
                yield tree.find(("commands", command)).problem(message, "Choose another.")


def _in_rewards(config: Config, tree: Node) -> Iterator[Problem]:
    ranks = [owner_plain(rank.name).casefold() for rank in config.ranks]
    for index, reward in enumerate(config.season.rewards):
        node = tree.find(("season", "rewards", index))
        if reward.rank and owner_plain(reward.rank).casefold() not in ranks:
            yield node.find(["rank"]).problem("there is no such rank", suggest(reward.rank, ranks))
        yield from _in_reward(reward, node)
        kits = tuple(key for key in reward.kits if key not in (GLOBAL, EACH_KIT))
        yield from _unknown_kits(config, kits, node.find(["kits"]))
        for key in kits:
            if (queues := config.queues_named(key)) and not any(it.rated for it in queues):
                message = f"{key} is not rated, so it has no leaderboard"
                yield node.find(["kits"]).problem(message, "Name a rated kit.")


def _in_tournaments(config: Config, section: Node) -> Iterator[Problem]:
    for index, reward in enumerate(config.tournament.rewards):
        yield from _in_reward(reward, section.find(("rewards", index)))
    known = {name: None for kit in config.kits.values() for name in (kit.loadout, kit.address)}
    for number, planned in enumerate(config.tournament.schedule):
        node = section.find(("schedule", number))
        if planned.kit not in known:
            message = f"there is no kit called {planned.kit}"
            yield node.find(["kit"]).problem(message, suggest(planned.kit, known))
        for index, reward in enumerate(planned.rewards):
            yield from _in_reward(reward, node.find(("rewards", index)))


def _in_reward(reward: BaseReward, node: Node) -> Iterator[Problem]:
    if not (reward.coins or reward.message or reward.commands):
        yield node.problem("this reward gives nothing", "Add coins, a message or commands.")
    for fault in markup_faults(reward.message or ""):
        yield node.find(["message"]).problem(fault.message, fault.fix)


def _unknown_kits(config: Config, keys: tuple[str, ...], node: Node) -> Iterator[Problem]:
    for key in keys:
        if not config.queues_named(key):
            known = [*config.kits, *config.queue_types]
            yield node.problem(f"there is no kit or type called {key}", suggest(key, known))
