"""Loads the owner's files over the shipped ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from daemon.config.kits import with_complete_kits
from daemon.config.lang import Lang, language_code
from daemon.config.lang_files import Texts, read_languages, shipped_languages
from daemon.config.models import COMMANDS, Config, Http
from daemon.config.problems import ConfigError, Problem
from daemon.config.references import broken_references
from daemon.config.shipped_files import INSTALLED_CONFIG, SHIPPED_CONFIG
from daemon.config.text_files import read_bytes
from daemon.config.tree import Node
from daemon.config.validation import not_a_section, validate
from daemon.config.yaml_reader import read_shipped, read_yaml


@dataclass(frozen=True)
class Settings:
    config: Config
    lang: Lang
    path: Path | None
    """The owner's config file, or None for the shipped defaults."""
    directory: Path
    tree: Node = field(repr=False, compare=False)
    """The keys as written, before kits were completed. Further overrides are laid over it."""

    def with_ladders(self, ladders: Mapping[str, str]) -> "Settings":
        """Gives the queues the ids that they have in a store, which remembers these ladders."""
        config = _with_ids(self.config, ladders)
        return self if config is self.config else replace(self, config=config)

    def resolve(self, relative: str | Path) -> Path:
        return resolve_in(self.directory, relative)


def resolve_in(directory: Path, relative: str | Path) -> Path:
    """Completes a path from the config, which is relative to the config's own folder."""
    return directory / Path(relative).expanduser()


def ladders_of(config: Config, known: Mapping[str, str]) -> dict[str, str]:
    """For each kit, the type whose ratings stand under its key: as known, or the first rated."""
    ladders = dict(known)
    for kit in config.kits.values():
        if kit.queue_type and kit.rated:
            ladders.setdefault(kit.loadout, kit.queue_type)
    return ladders


def _with_ids(config: Config, known: Mapping[str, str]) -> Config:
    ladders, kits = ladders_of(config, known), config.kits.values()
    ids = [it.loadout if ladders.get(it.loadout) == it.queue_type else it.address for it in kits]
    if ids == list(config.kits):
        return config
    renamed = {key: kit.model_copy(update={"id": key}) for key, kit in zip(ids, kits, strict=True)}
    return config.model_copy(update={"kits": renamed})


def load_settings(path: Path | None) -> Settings:
    """Reads `path` and the lang/ beside it. None is ./config.yml, or failing that the defaults."""
    if path is None:
        path = Path("config.yml")
        if not path.exists():
            return settings_from({})
    problems: list[Problem] = []
    texts = read_languages(path.parent / "lang", problems)
    try:
        written = read_yaml(path, problems)
    except ConfigError as error:
        raise ConfigError([*problems, *error.problems]) from None
    return _from_file(path, written, texts, problems)


def load_http(path: Path | None) -> tuple[Http, Path]:
    """Reads the `http` section alone, and returns it with the folder that its paths start from.

    A command needs no more to find the daemon, and a mistake elsewhere must not stop it.
    """
    file, tree = path or Path("config.yml"), read_shipped(INSTALLED_CONFIG)
    problems: list[Problem] = []
    if INSTALLED_CONFIG != SHIPPED_CONFIG:
        tree = _merged(tree, read_shipped(SHIPPED_CONFIG), [])
    if path or file.exists():
        tree = _merged(tree, read_yaml(file, problems), problems)
    http = validate(Http, tree.entries["http"], [])
    if http is None or any(problem.key.partition(".")[0] == "http" for problem in problems):
        http = load_settings(path).config.http  # This explains the mistake.
    return http, file.absolute().parent


def _from_file(path: Path, written: Node, texts: Texts, problems: list[Problem]) -> Settings:
    base = _installed_tree() if path.resolve() == SHIPPED_CONFIG else _shipped_tree()
    config, tree = _lay_over(base, written, texts, problems)
    path = path.absolute()
    return Settings(config, _lang(config, texts), path, path.parent, tree)


def settings_from(overrides: Mapping[str, object] | Node, base: Settings | None = None) -> Settings:
    """Lays keys, named as in config.yml, over `base` or the defaults. `kits` replaces the kits."""
    written = overrides if isinstance(overrides, Node) else Node.of(overrides, "overrides")
    texts = base.lang.texts if base else shipped_languages()
    config, tree = _lay_over(base.tree if base else _shipped_tree(), written, texts, [])
    path, directory = (base.path, base.directory) if base else (None, Path.cwd())
    return Settings(config, _lang(config, texts), path, directory, tree)


def _lang(config: Config, texts: Texts) -> Lang:
    renamed = {
        usual: usual if usual in names else names[0]
        for command, names in config.commands.items()
        for usual in (COMMANDS[command] if names else ())
    }
    return Lang(texts, config.language, renamed)


@cache
def _installed_tree() -> Node:
    return read_yaml(INSTALLED_CONFIG, [])


@cache
def _shipped_tree() -> Node:
    if read_bytes(SHIPPED_CONFIG) == read_bytes(INSTALLED_CONFIG):
        return _installed_tree()
    return _merged(_installed_tree(), read_yaml(SHIPPED_CONFIG, []), [])


def _merged(base: Node, written: Node, problems: list[Problem]) -> Node:
    if not isinstance(written.value, dict | None):
        raise ConfigError([*problems, not_a_section(written)])
    tree = written.over(base)
    if "kits" in written.entries:
        return tree.holding({**tree.entries, "kits": written.entries["kits"]})
    return tree


def _lay_over(
    base: Node, written: Node, texts: Texts, problems: list[Problem]
) -> tuple[Config, Node]:
    tree = _merged(base, written, problems)
    config = validate(Config, with_complete_kits(tree, problems), problems)

    language = tree.entries["language"]
    if isinstance(language.value, str) and not language_code(language.value, texts):
        fix = f"Use one of {', '.join(sorted(texts))}, or add the file to lang/."
        problems.append(language.problem("there is no lang file for it", fix))
    if config and config.http.port == config.bridge.port != 0:
        ports = [tree.find((section, "port")) for section in ("http", "bridge")]
        changed = max(ports, key=lambda port: port.file == tree.file)
        problems.append(changed.problem("bridge.port and http.port are the same", "Change one."))
    if config:
        problems += broken_references(config, tree)
    if config is None or problems:
        raise ConfigError(problems)
    return _with_ids(config, {}), tree
