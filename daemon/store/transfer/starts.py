"""Finds where a plugin's ratings start. An import moves that rating onto this network's start."""

from pathlib import Path
from typing import NamedTuple

from daemon.config import ConfigError
from daemon.config.yaml_reader import read_yaml
from daemon.errors import KitqueueError
from daemon.store.transfer.found import rating


class Plugin(NamedTuple):
    name: str
    default_start: float
    config_file: str = ""
    start_key: str = ""
    """An owner sets another start under this key of that file."""


STRIKEPRACTICE = Plugin("StrikePractice", 1000)
DUELS = Plugin("Duels", 1400, "config.yml", "rating.default-rating")
NEPTUNE = Plugin("Neptune", 0, "settings.yml", "STARTING_ELO")
ZONEPRACTICE = Plugin("ZonePractice", 1000, "config.yml", "QUEUE.RANKED.DEFAULT-ELO")


def find_start(plugin: Plugin, folder: Path) -> tuple[float, str]:
    """Returns the start that the plugin's config sets, and a sentence on where it came from."""
    path, keys = folder / plugin.config_file, tuple(plugin.start_key.split("."))
    if plugin.config_file and path.is_file():
        try:
            node = read_yaml(path, []).find(keys)
            start = rating(node.value, plugin.start_key) if node.path == keys else None
        except (ConfigError, ValueError) as error:
            raise KitqueueError(
                f"Cannot read {plugin.name}'s starting rating from {path}. Mend the file, or "
                f"give the rating with --start.\n{error}"
            ) from None
        if start is not None:
            return start, f"{plugin.name} starts at {start:g}, as {path}:{node.line} says."
    missing = f", as there is no {plugin.start_key} in {path}" if plugin.config_file else ""
    return plugin.default_start, (
        f"{plugin.name} is taken to start at its default of {plugin.default_start:g}{missing}. "
        "If yours starts elsewhere, give --start."
    )
