"""What `kitqueue tune` can search, and how a choice is written in config.yml."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import yaml

from daemon.config import Kit, Settings
from daemon.config.tree import Node
from daemon.errors import KitqueueError
from daemon.lab.simulation.setup import with_keys

Values = dict[str, float]
"""A value for each knob, under its key in config.yml."""


@dataclass(frozen=True)
class Knob:
    key: str
    label: str
    low: float
    high: float
    at_least: str | None = None
    """An earlier knob that it may not fall below."""

    def at(self, position: float) -> float:
        """The value at a position from 0 to 1 on a logarithmic scale, to two digits."""
        value = float(f"{self.low * (self.high / self.low) ** position:.2g}")
        return round(value) if value >= 2 else value


@dataclass(frozen=True)
class Target:
    name: str
    mode: str
    section: str
    usual_online: int
    """A load at which these settings matter."""
    knobs: tuple[Knob, ...]
    replaced_by: str | None = None
    """A switch under which the knobs do nothing. Every candidate has it off."""

    def kits_among(self, kits: Sequence[Kit]) -> list[Kit]:
        return [
            kit
            for kit in kits
            if kit.mode == self.mode and not (kit.mode == "mmr" and kit.elo.matchmaking_ignore_elo)
        ]

    def choose_kits(self, kits: Sequence[Kit], all_named: bool) -> list[Kit]:
        chosen = self.kits_among(kits)
        needs = f"`mode: {self.mode}`" + " and without ignore-elo" * (self.mode == "mmr")
        if all_named and (others := [kit.id for kit in kits if kit not in chosen]):
            raise KitqueueError(f"--kit {others[0]}: `tune {self.name}` is for kits with {needs}.")
        if not chosen:
            raise KitqueueError(f"`tune {self.name}` needs an open kit with {needs}.")
        return chosen

    def values_in(self, kit: Kit) -> Values | None:
        section = getattr(kit, _attribute(self.section))
        if self.replaced_by and getattr(section, _attribute(self.replaced_by)):
            return None
        return {knob.key: getattr(section, _attribute(knob.key)) for knob in self.knobs}

    def samples(self, count: int, rng: Random) -> Iterator[Values]:
        """A Latin hypercube: each knob visits each stretch of its scale once."""
        columns = [rng.sample(range(count), count) for _ in self.knobs]
        for row in zip(*columns, strict=True):
            values: Values = {}
            for knob, stretch in zip(self.knobs, row, strict=True):
                floor = values[knob.at_least] if knob.at_least else 0
                values[knob.key] = max(floor, knob.at((stretch + rng.random()) / count))
            yield values

    def applied(self, settings: Settings, kits: Sequence[str], values: Values) -> Settings:
        values = self._in_force(settings, kits, values)
        keys = {key: {self.section: values} for key in _as_written(settings, kits)}
        # The queues keep their ids, which may have come from the owner's store.
        ladders = {it.id: it.queue_type for it in settings.config.kits.values() if it.queue_type}
        return with_keys(settings, {"kits": keys}).with_ladders(ladders)

    def config_lines(self, settings: Settings, kits: Sequence[str], values: Values) -> str:
        """Writes the values as one global section or, if that would not fit, one in each kit."""
        affected = {kit.id for kit in self.kits_among(list(settings.config.kits.values()))}
        written, values = _as_written(settings, kits), self._in_force(settings, kits, values)
        sections = [kit.entries.get(self.section) for kit in written.values()]
        overridden = any(values.keys() & section.entries.keys() for section in sections if section)
        lines: dict[str, object] = {self.section: values}
        if overridden or affected != set(kits):
            lines = {"kits": {key: {self.section: dict(values)} for key in written}}
        return yaml.safe_dump(lines, sort_keys=False, allow_unicode=True)

    def _in_force(self, settings: Settings, kits: Sequence[str], values: Values) -> Values:
        """Adds the switch that would make these values idle, if any of the kits has it on."""
        is_on = any(self.values_in(settings.config.kits[kit]) is None for kit in kits)
        return values | {self.replaced_by: False} if self.replaced_by and is_on else values


def _as_written(settings: Settings, kits: Sequence[str]) -> dict[str, Node]:
    """These kits as the file has them, under keys in the owner's own letter case."""
    written = settings.tree.entries["kits"].entries
    loadouts = {settings.config.kits[kit].loadout for kit in kits}
    return {key: kit for key, kit in written.items() if key.lower() in loadouts}


def _attribute(key: str) -> str:
    return key.replace("-", "_")


RADIUS = Target(
    name="radius",
    mode="mmr",
    section="elo",
    usual_online=30,
    knobs=(
        Knob("matchmaking-base-radius", "Base", 25, 400),
        Knob("matchmaking-expand-rate", "Rate", 10, 150),
        Knob("matchmaking-expand-interval-seconds", "Interval", 2, 30),
        Knob("matchmaking-max-radius", "Max", 250, 1000, at_least="matchmaking-base-radius"),
    ),
    replaced_by="matchmaking-follow-traffic",
)
WEIGHTS = Target(
    name="weights",
    mode="priority-score",
    section="priority-score",
    usual_online=150,
    knobs=(
        Knob("level-weight", "Level", 0.02, 2),
        Knob("kd-weight", "K/D", 0.3, 50),
        Knob("win-rate-weight", "Win rate", 0.2, 200),
    ),
)
TARGETS = {target.name: target for target in (RADIUS, WEIGHTS)}
