"""Turns the kits into queues, ahead of validation.

A kit is laid over `kit-defaults` and the global sections, and each of its types over that. From
then on a kit in one type is a `Kit` like any other, so nothing else needs to know about types.
"""

import re
from collections.abc import Iterator, Mapping

from daemon.config.models import MAX_KITS
from daemon.config.problems import Problem, suggest
from daemon.config.tree import Node
from daemon.config.validation import not_a_section

MAX_ID_LENGTH = 32
MAX_TYPES = 9
RESERVED_IDS = ("why", "accept", "decline")
"""What `/queue` takes besides a kit."""
OVERRIDABLE = ("elo", "priority-score", "groups", "regions")
_NETWORK_WIDE = (("elo", "global"), ("regions", "distance-ms"), ("regions", "distances"))
"""Keys of those sections that a kit cannot override."""
_FILLED_IN = ("id", "loadout", "loadout-name", "queue-type", "type-permission", "block-in-rated")
_ABOUT_THE_TYPE = ("name", "icon", "permission")


def with_complete_kits(tree: Node, problems: list[Problem]) -> Node:
    kits, types = tree.entries["kits"], tree.entries["queue-types"]
    for section in kits, types:
        if not isinstance(section.value, dict | None):
            problems.append(not_a_section(section))
    if isinstance(kits.value, dict | None) and not 1 <= len(kits.entries) <= MAX_KITS:
        fix = f"List from 1 to {MAX_KITS}, or remove `kits:` to use the shipped ones."
        problems.append(kits.problem(f"there are {len(kits.entries)} kits", fix))
    if len(types.entries) > MAX_TYPES:
        fix = f"Give at most {MAX_TYPES}."
        problems.append(types.problem(f"there are {len(types.entries)} types", fix))

    defaults = tree.entries["kit-defaults"]
    sections = {key: tree.entries[key] for key in OVERRIDABLE}
    queues: dict[str, Node] = {}
    alone: dict[str, Node] = {}
    # A section that is not one is reported by itself, not as keys that every kit lacks.
    if all(section.entries for section in (defaults, *sections.values())):
        inherited = defaults.holding(defaults.value | sections | _from_queue(tree))
        written = _by_key(types, MAX_TYPES, {}, problems)
        alone = {key: _named(key, it.over(inherited)) for key, it in written.items()}
        for key, kit in _by_key(kits, MAX_KITS, written, problems).items():
            for name, queue in _queues(_named(key, kit.over(inherited)), written, problems):
                if queues.setdefault(name, queue) is not queue:
                    problems.append(kit.problem(f"{name} names two queues", "Rename the kit."))
    if len(queues) > MAX_KITS:
        fix = f"Keep to {MAX_KITS}."
        problems.append(kits.problem(f"the kits and their types make {len(queues)} queues", fix))
    complete = {"kits": kits.holding(queues), "queue-types": types.holding(alone)}
    return tree.holding({**tree.entries, **complete})


def _from_queue(tree: Node) -> dict[str, Node]:
    """Returns the keys of `queue` that a kit inherits, because its pool needs them."""
    queue, defaults = tree.entries["queue"].entries, tree.entries["kit-defaults"].entries
    keys = (key for key in ("block-in-rated", "max-ping-difference") if key in queue)
    return {key: queue[key] for key in keys if key not in defaults or defaults[key].value is None}


def _by_key(
    section: Node, most: int, taken: Mapping[str, Node], problems: list[Problem]
) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for key, node in list(section.entries.items())[:most]:
        if problem := _key_problem(key, node, {**taken, **found}):
            problems.append(problem)
        problems += _misplaced(node, is_type=section.path == ("queue-types",))
        # As written, the key is also the name that players see.
        has_name = not isinstance(node.value, dict | None) or "name" in node.entries
        found[key.lower()] = (
            node if has_name else node.holding({**node.entries, "name": node.holding(key)})
        )
    return found


def _key_problem(key: str, node: Node, earlier: Mapping[str, Node]) -> Problem | None:
    if not re.fullmatch(rf"[^\s§&<>]{{1,{MAX_ID_LENGTH}}}", key) or not key.isprintable():
        fix = f"Use one word of up to {MAX_ID_LENGTH} characters; spaces and colours go in `name`."
        return node.problem("players cannot type this after /queue", fix)
    if key.lower() in RESERVED_IDS:
        return node.problem(f"/queue {key.lower()} is already a command", "Give it another key.")
    if first := earlier.get(key.lower()):
        message = (
            f"letter case aside, it is given twice, on line {first.line} and on line {node.line}"
        )
        return node.problem(message, "Rename one.")
    return None


def _misplaced(node: Node, is_type: bool) -> Iterator[Problem]:
    for key in node.entries.keys() & _FILLED_IN:
        message = "a kit's id is its key" if key == "id" else "there is no such key"
        yield node.entries[key].problem(message, "Remove this line.")
    if is_type and (types := node.entries.get("types")):
        yield types.problem("a type has no types", "Move it to a kit, or to `kit-defaults:`.")
    for name, key in _NETWORK_WIDE:
        if (section := node.entries.get(name)) and (found := section.entries.get(key)):
            fix = f"Move it to the `{name}:` that is not indented."
            yield found.problem("it is about all kits", fix)


def _named(key: str, kit: Node) -> Node:
    if not isinstance(kit.value, dict):
        return kit
    name = kit.entries["name"] if kit.entries["name"].value is not None else kit.holding(key)
    filled = {"id": kit.holding(key), "loadout": kit.holding(key)}
    return kit.holding(
        kit.value | filled | {"name": name, "loadout-name": kit.holding(str(name.value))}
    )


def _queues(
    kit: Node, types: Mapping[str, Node], problems: list[Problem]
) -> Iterator[tuple[str, Node]]:
    """Yields the kit's queues as `kit:type`. `settings.py` later gives one the kit's own key."""
    key = str(kit.entries["id"].value) if kit.entries else kit.path[-1].lower()
    listed = kit.entries.get("types", kit.holding(None))
    queues: dict[str, Node] = {}
    for item in listed.value if isinstance(listed.value, list) else [listed]:
        name = str(item.value).lower()
        if name in types:
            queues[name] = _in_type(kit, name, types[name])
        elif item.value is not None:
            fix = suggest(name, types) if types else "Describe it under `queue-types:`."
            problems.append(item.problem(f"there is no queue type called {name}", fix))
    if not queues:
        yield key, kit
        return
    for name, queue in queues.items():
        queue_id = f"{key}:{name}"
        yield queue_id, queue.holding(queue.value | {"id": queue.holding(queue_id)})


def _in_type(kit: Node, key: str, kind: Node) -> Node:
    rules = {name: node for name, node in kind.entries.items() if name not in _ABOUT_THE_TYPE}
    label = kind.entries.get("name", kind)
    label = label if isinstance(label.value, str) else kind.holding(key)
    name = f"{_closed(kit.entries['loadout-name'].value)} ({_closed(label.value)})"
    own = {
        "name": kit.entries["name"].holding(name),
        "category": label,
        "queue-type": kind.holding(key),
        "type-permission": kind.entries.get("permission", kind.holding(None)),
    }
    return kit.holding(own | rules).over(kit)


def _closed(name: str) -> str:
    """Ends a coloured name with a reset, so that its colour does not run on."""
    return f"{name}&r" if re.search("[&§<{]", name) else name
