"""The table of commands, which finds, checks and completes the one that a player types."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial

from daemon.config.models import COMMANDS
from daemon.core.model.phrases import say_plain
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.servers import Server
from daemon.core.state.settings import near_miss
from plugin_protocol.messages import NOBODY, Command, CommandSpec, Complete, Completions, Setup

MAX_COMPLETIONS = 100
_CACHED_LINES = 4096
_MAX_DIGITS = 6

Options = Callable[[Player, str], Iterable[str]]


def no_options(player: Player, begun: str) -> Iterable[str]:
    return ()


@dataclass(frozen=True, slots=True)
class Verb:
    """A command, or a word that follows one."""

    name: str
    permission: str
    """If it is empty, the verb only groups its `verbs`, and whoever may use one of them may."""
    run: Callable[[Player, str], object]
    """Takes the rest of the line, unless that begins with one of `verbs`."""
    options: Options = no_options
    """Completes the first word of the rest, given what was typed of it in lower case."""
    second_options: Options = no_options
    """Completes the second word, given the first."""
    verbs: list["Verb"] = field(default_factory=list)
    for_staff: bool = False
    """Only operators have its permission by default, and the server's console may run it."""
    only_shows: bool = False
    """It changes nothing, so the server's console may run it too."""
    help: str | None = None
    """Its help is the lang key `help.<this>`, or else `help.<name>`."""
    is_of_use: Callable[[], bool] = lambda: True
    """Whether the config gives a command a use. If not, it is neither registered nor listed."""


def bare(action: Callable[[Player], object]) -> Callable[[Player, str], object]:
    """Adapts an action to a command that takes no words."""
    return lambda player, _: action(player)


def number(word: str, digits: int = _MAX_DIGITS) -> int | None:
    """Reads a whole number from 1 up, such as a page or a season."""
    is_small = word.isascii() and word.isdigit() and len(word) <= digits
    return (int(word) or None) if is_small else None


def _parse(commands: Mapping[str, Verb], line: str) -> tuple[Verb | None, str]:
    """Returns the last verb that the words lead to and the rest, or None and the unknown name."""
    name, *words = line.strip().removeprefix("/").split() or [""]
    verb = commands.get(name.lower())
    if verb is None:
        return None, name
    while words and (inner := [each for each in verb.verbs if each.name == words[0].lower()]):
        verb, words = inner[0], words[1:]
    return verb, " ".join(words)


class Commands:
    def __init__(self, env: Env) -> None:
        self._settings, self._out = env.settings, env.out
        self._commands: dict[str, Verb] = {}
        self._main = Verb("kitqueue", "kitqueue.help", self._help, only_shows=True)
        self.add(self._main)

    def add(self, *verbs: Verb, under: str | None = None) -> None:
        """Adds commands or, with `under`, words that follow a command that was added before."""
        for verb in verbs:
            self._declare(verb)
            if under:
                parent = self.find(under)
                assert parent is not None, under
                parent.verbs.append(verb)
            else:
                self._commands[verb.name] = verb
        self.reconfigure()

    def find(self, words: str) -> Verb | None:
        """Finds the verb that these words name exactly, such as `kitqueue season`."""
        verb, rest = _parse(self._commands, words)
        return None if rest else verb

    def reconfigure(self) -> None:
        """Takes up the owner's names for the commands."""
        names_of = self._settings.config.names_of
        known = [self._commands[name] for name in COMMANDS if name in self._commands]
        self._listed = [each for each in known if each.is_of_use()]
        self._by_name = {name: each for each in known for name in names_of(each.name)}
        # Nearly every line is one of a few dozen.
        self._parse = lru_cache(_CACHED_LINES)(partial(_parse, self._by_name))

    def setup(self) -> Setup:
        """The message that tells a server which commands to register."""
        voice = self._settings.owners_voice
        commands = [
            CommandSpec(
                name=names[0],
                aliases=list(names[1:]),
                permission=each.permission,
                description=say_plain(voice, f"help.{each.name}"),
            )
            for each in self._listed
            if (names := self._settings.config.names_of(each.name))
        ]
        permissions, kits = self._settings.permissions, self._settings.loadouts
        return Setup(commands=commands, permissions=permissions, kits=kits)

    def run(self, server: Server, message: Command) -> None:
        player = self._sender(server, message.player)
        if player is None:
            return
        verb, rest = self._parse(message.line)
        if verb is None:
            guess = near_miss(rest, self._by_name) or "kitqueue"
            self._out.tell(player, "command.unknown", guess=guess)
        elif self._allows(player, verb):
            verb.run(player, rest)
        else:
            key = "players-only" if player.id == NOBODY else "no-permission"
            self._out.tell(player, f"command.{key}")

    def complete(self, server: Server, message: Complete) -> None:
        player = self._sender(server, message.player)
        options = self._options(player, message.line) if player else []
        self._out.send(server.name, Completions(id=message.id, options=options))

    def _declare(self, verb: Verb) -> None:
        if verb.permission:
            self._settings.declare(verb.permission, for_everyone=not verb.for_staff)
        for inner in verb.verbs:
            self._declare(inner)

    def _sender(self, server: Server, player: str) -> Player | None:
        """The console stands in as a player who is in no table."""
        if player == NOBODY:
            return Player(NOBODY, "console", server.name, self._settings.owners_voice)
        return server.players.get(player)

    def _allows(self, player: Player, verb: Verb) -> bool:
        if not verb.permission:
            return any(self._allows(player, each) for each in verb.verbs)
        if player.id == NOBODY:
            return verb.for_staff or verb.only_shows
        return self._settings.allows(player, verb.permission)

    def _options(self, player: Player, line: str) -> list[str]:
        finished, _, begun = line.lstrip().removeprefix("/").rpartition(" ")
        begun, (verb, rest) = begun.lower(), self._parse(finished)
        options: Iterable[str] = ()
        if not finished:
            usable = (each for each in self._listed if self._allows(player, each))
            options = (
                name for each in usable for name in self._settings.config.names_of(each.name)
            )
        elif verb and not rest:
            own = verb.options(player, begun) if self._allows(player, verb) else ()
            options = [*own, *(each.name for each in verb.verbs if self._allows(player, each))]
        elif verb and " " not in rest and self._allows(player, verb):
            options = verb.second_options(player, rest)
        return [each for each in options if each.lower().startswith(begun)][:MAX_COMPLETIONS]

    def _help(self, player: Player, rest: str) -> None:
        names_of, main = self._settings.config.names_of, self._main
        if (word := rest.partition(" ")[0].lower()) not in ("", "help", "?"):
            guess = near_miss(word, [it.name for it in main.verbs if self._allows(player, it)])
            words = filter(None, [names_of(main.name)[0], guess])
            self._out.tell(player, "command.unknown", guess=" ".join(words))
            return
        others = (verb for verb in self._listed if verb is not main)
        lines = [(names[0], verb) for verb in others if (names := names_of(verb.name))]
        lines += [(f"{names_of(main.name)[0]} {verb.name}", verb) for verb in main.verbs]
        for command, verb in lines:
            if self._allows(player, verb):
                text = player.voice.say(f"help.{verb.help or verb.name}")
                self._out.tell(player, "help.line", command=command, text=text)
