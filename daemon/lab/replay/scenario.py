"""Reads a scenario file, and checks all that can be known before it runs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from daemon.config import ConfigError, Problem, Settings, settings_from
from daemon.config.problems import quoted, suggest
from daemon.config.tree import Node
from daemon.config.validation import validate
from daemon.config.yaml_reader import read_yaml
from daemon.lab.replay.scenario_format import (
    ACTIONS,
    ADMIN_ACTIONS,
    HERE,
    PlayerSpec,
    ScenarioFile,
    ServerSpec,
    Step,
)

DEFAULT_SERVER = "lobby"
SECONDS_AFTER_LAST_STEP = 10
"""A scenario that gives no `until` runs on for this long."""


@dataclass(frozen=True)
class Cue:
    step: Step
    place: Node
    settings: Settings
    """These settings are in force once the step has run."""


@dataclass(frozen=True)
class Scenario:
    settings: Settings
    servers: dict[str, ServerSpec]
    players: dict[str, PlayerSpec]
    cues: list[Cue]
    """The steps are listed in the order in which they run."""
    until: float
    start: float | None
    seed: int
    reports_quits_late: bool


def load_scenario(path: Path, base: Settings | None = None) -> Scenario:
    """Reads a scenario. Its `config` is laid over `base`, or else over the shipped defaults."""
    problems: list[Problem] = []
    tree = read_yaml(path, problems)
    if tree.value is None:
        raise ConfigError([tree.problem("it is empty", "A scenario has players and steps.")])
    written = validate(ScenarioFile, tree, problems)
    settings = _laid_over(base or settings_from({}), tree.entries.get("config"), problems)
    if written is None:
        raise ConfigError(problems)

    cues: list[Cue] = []
    for index, step in sorted(enumerate(written.steps), key=lambda each: each[1].at):
        place = tree.find(("steps", index))
        before = cues[-1].settings if cues else settings
        cues.append(Cue(step, place, _laid_over(before, place.entries.get("reload"), problems)))
        problems.extend(_shape_problems(step, place))
    last = cues[-1].step.at if cues else 0
    scenario = Scenario(
        settings=settings,
        servers=written.servers or {DEFAULT_SERVER: ServerSpec()},
        players=written.players,
        cues=cues,
        until=last + SECONDS_AFTER_LAST_STEP if written.until is None else written.until,
        start=written.start.timestamp() // 1 if written.start else None,
        seed=written.seed,
        reports_quits_late=written.proxy == "join-first",
    )
    # With a faulty config the kits are not known, so every name of one would seem wrong too.
    problems = problems or list(_name_problems(scenario, tree))
    if problems:
        raise ConfigError(problems)
    return scenario


def _laid_over(base: Settings, overrides: Node | None, problems: list[Problem]) -> Settings:
    try:
        return settings_from(overrides, base) if overrides else base
    except ConfigError as error:
        problems.extend(error.problems)
        return base


def _shape_problems(step: Step, place: Node) -> Iterator[Problem]:
    given = [key for key, node in place.entries.items() if node.value is not None and key != "at"]
    actions = [key for key in given if key in ACTIONS or key == "admin"]
    if not actions:
        yield place.problem("this step does nothing", f"Add one of: admin, {', '.join(ACTIONS)}.")
    elif len(actions) > 1:
        yield place.problem(f"this step has {' and '.join(actions)}", "Make a step of each.")
    else:
        label = step.admin or actions[0]
        needed, optional = ADMIN_ACTIONS[label] if step.admin else ACTIONS[label]
        for key in set(needed).difference(given):
            yield place.problem(f"{label} needs a {key}", f"Add `{key}:` to the step.")
        for key in set(given).difference(needed, optional, actions):
            yield place.entries[key].problem(f"{label} takes no {key}", "Remove it.")


def _name_problems(scenario: Scenario, tree: Node) -> Iterator[Problem]:
    every_settings = [scenario.settings, *(cue.settings for cue in scenario.cues)]
    queues = [kit for settings in every_settings for kit in settings.config.kits.values()]
    kits = {name: None for it in queues for name in (it.id, it.address, it.queue_type) if name}
    known: dict[str, Collection[str]] = {
        "player": scenario.players,
        "server": scenario.servers,
        "kit": kits,
    }
    for kind, name, place in _names_used(scenario, tree):
        if name and (name.lower() if kind == "kit" else name) not in known[kind]:
            yield place.problem(f"there is no {kind} {quoted(name)}", suggest(name, known[kind]))


def _names_used(scenario: Scenario, tree: Node) -> Iterator[tuple[str, str | None, Node]]:
    for name, server in scenario.servers.items():
        yield from (("kit", kit, tree.find(("servers", name, "kits"))) for kit in server.kits or ())
    for name, player in scenario.players.items():
        place = tree.find(("players", name))
        yield "server", player.server, place.find(["server"])
        yield from (("server", to, place.find(["ping", to])) for to in player.ping if to != HERE)
        yield from (("kit", kit, place.find(["ratings", kit])) for kit in player.ratings)
    for cue in scenario.cues:
        step = cue.step
        yield "server", step.server, cue.place
        yield "kit", step.kit, cue.place
        for who in (step.player, step.winner, step.draw, step.interrupt, *step.score, *step.health):
            yield "player", who, cue.place
