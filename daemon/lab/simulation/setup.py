"""The owner's settings, as a simulation uses them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import reduce

from daemon.config import Kit, Settings, settings_from
from daemon.config.problems import suggest
from daemon.config.tree import Node
from daemon.errors import KitqueueError


def with_keys(settings: Settings, keys: Mapping[str, object]) -> Settings:
    """Lays nested keys over the settings. Unlike in a file, `kits` adds to the kits."""
    return settings_from(Node.of(keys, "--set").over(settings.tree), settings)


def with_assignments(settings: Settings, assignments: Sequence[str]) -> Settings:
    """Applies assignments such as `elo.matchmaking-base-radius=100`, checked together."""
    tree = settings.tree
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        path = key.split(".")
        if not equals or not all(path):
            raise KitqueueError(
                f"--set {assignment}: write KEY=VALUE, such as elo.matchmaking-base-radius=100."
            )
        if path[0] == "kits" and len(path) > 1:
            # A misspelt kit would otherwise be a new one.
            written = {kit.lower(): kit for kit in tree.entries["kits"].entries}
            path[1] = written[_known_kit(f"--set {assignment}", path[1], written)]
        leaf: object = value or None
        keys = reduce(lambda inner, step: {step: inner}, reversed(path), leaf)
        tree = Node.of(keys, "--set").over(tree)
    return settings_from(tree, settings) if assignments else settings


def open_kits(settings: Settings, names: Sequence[str]) -> list[Kit]:
    """The queues of the named kits and types, or else all that can be queued for."""
    kits = {kit.id: kit for kit in settings.config.kits.values() if kit.enabled and kit.queue}
    if not kits:
        raise KitqueueError(
            "Every kit has `enabled: false` or `queue: false`, so nobody can queue."
        )
    for name in names:
        if name.lower() in settings.config.kits.keys() - kits.keys():
            raise KitqueueError(f"--kit {name}: it has `enabled: false` or `queue: false`.")
    known = dict.fromkeys(
        key for it in kits.values() for key in (it.loadout, it.address, it.queue_type) if key
    )
    keys = [_known_kit(f"--kit {name}", name, known) for name in names]
    chosen = dict.fromkeys(it.id for key in keys for it in settings.config.queues_named(key))
    return [kits[kit] for kit in chosen or kits if kit in kits]


def _known_kit(place: str, name: str, kits: Collection[str]) -> str:
    if name.lower() not in kits:
        raise KitqueueError(f"{place}: there is no such kit. {suggest(name, kits)}")
    return name.lower()


def for_trial(settings: Settings, kits: Sequence[str]) -> Settings:
    """Keeps only these kits, opens them to everyone, and drops what would interrupt a run."""
    config = settings.config
    no_gates = {"wins_for_rated": 0, "max_ping": None}
    for_anyone = no_gates | {"permission": None, "type_permission": None}
    no_stops = no_gates | {"ready_check_seconds": 0, "rated_matches_a_day": None}
    changes = {
        "kits": {kit: config.kits[kit].model_copy(update=for_anyone) for kit in kits},
        "queue": config.queue.model_copy(update=no_stops),
        "season": config.season.model_copy(update={"rotate_at": None, "every_months": None}),
    }
    # A run has a new store, in which a queue may have another id than in the owner's.
    return replace(settings, config=config.model_copy(update=changes)).with_ladders({})
