"""Finds the command for a typed line, checks its permission, and completes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from daemon.core.model.phrases import say_plain
from daemon.core.model.player import Player
from daemon.core.state.outbox import Outbox
from daemon.core.state.servers import Server
from daemon.core.state.settings import LiveSettings, near_miss
from plugin_protocol.messages import Command, CommandSpec, Complete, Completions, Setup

MAX_COMPLETIONS = 100
_CACHED_LINES = 4096


def _nothing(player: Player, begun: str) -> Iterable[str]:
    return ()


@dataclass(frozen=True, slots=True)
class Verb:
    """A command, or a word after one. Its help is the lang key `help.<command>`."""

    name: str
    permission: str
    run: Callable[[Player, str], object]
    """Takes the rest of the line, unless that begins with one of `verbs`."""
    options: Callable[[Player, str], Iterable[str]] = _nothing
    """For the first word of the rest, given what was typed of it in lower case."""
    verbs: tuple["Verb", ...] = ()
    second_options: Callable[[Player, str], Iterable[str]] = _nothing
    """For the second word, given the first."""


def bare(action: Callable[[Player], object]) -> Callable[[Player, str], object]:
    """For a command that takes no words."""
    return lambda player, _: action(player)


def _parse(commands: Mapping[str, Verb], line: str) -> tuple[Verb | None, str]:
    """The last verb that the words lead to, and the rest. With no such command, its name."""
    name, *words = line.strip().removeprefix("/").split() or [""]
    verb = commands.get(name.lower())
    if verb is None:
        return None, name
    while words and (inner := [each for each in verb.verbs if each.name == words[0].lower()]):
        verb, words = inner[0], words[1:]
    return verb, " ".join(words)


class Dispatcher:
    def __init__(self, settings: LiveSettings, out: Outbox, commands: Sequence[Verb]) -> None:
        self._settings, self._out = settings, out
        self._commands = commands
        self.reconfigure()

    def reconfigure(self) -> None:
        names_of = self._settings.config.names_of
        self._by_name = {name: each for each in self._commands for name in names_of(each.name)}
        # Nearly every line is one of a few dozen.
        self._parse = lru_cache(_CACHED_LINES)(partial(_parse, self._by_name))

    def setup(self) -> Setup:
        voice = self._settings.owners_voice
        commands = [
            CommandSpec(
                name=names[0],
                aliases=list(names[1:]),
                permission=each.permission,
                description=say_plain(voice, f"help.{each.name}"),
            )
            for each in self._commands
            if (names := self._settings.config.names_of(each.name))
        ]
        permissions, kits = self._settings.permissions, self._settings.loadouts
        return Setup(commands=commands, permissions=permissions, kits=kits)

    def run(self, player: Player, message: Command) -> None:
        verb, rest = self._parse(message.line)
        if verb is None:
            guess = near_miss(rest, self._by_name) or "kitqueue"
            self._out.tell(player, "command.unknown", guess=guess)
        elif self._settings.allows(player, verb.permission):
            verb.run(player, rest)
        else:
            self._out.tell(player, "command.no-permission")

    def complete(self, server: Server, message: Complete) -> None:
        player = server.players.get(message.player)
        options = self._options(player, message.line) if player else []
        self._out.send(server.name, Completions(id=message.id, options=options))

    def _options(self, player: Player, line: str) -> list[str]:
        finished, _, begun = line.lstrip().removeprefix("/").rpartition(" ")
        begun, (verb, rest) = begun.lower(), self._parse(finished)
        options: Iterable[str] = ()
        if not finished:
            options = (name for name, each in self._by_name.items() if self._allows(player, each))
        elif verb and not rest and self._allows(player, verb):
            verbs = [each.name for each in verb.verbs if self._allows(player, each)]
            options = [*verb.options(player, begun), *verbs]
        elif verb and " " not in rest and self._allows(player, verb):
            options = verb.second_options(player, rest)
        return [each for each in options if each.lower().startswith(begun)][:MAX_COMPLETIONS]

    def _allows(self, player: Player, verb: Verb) -> bool:
        return self._settings.allows(player, verb.permission)
