"""Makes a command in the game out of each declared admin action."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from daemon.core.lobby.admin import AdminDesk
from daemon.core.lobby.commands import Commands, Options, Verb, no_options
from daemon.core.lobby.lookups import Lookups
from daemon.core.model.admin import AdminCommand
from daemon.core.model.arguments import MisplacedError, TypingError, arguments_of, build, read_line
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from plugin_protocol.messages import NOBODY

_DURATIONS = ("1h", "1d", "7d", "30d")


def _usage(action: type[AdminCommand]) -> str:
    declared = action.declared
    options = [
        f"[{it.flag}]" if it.kind == "bool" else f"[{it.flag} <{it.kind}>]"
        for it in arguments_of(action).values()
        if it.name not in (*declared.words, "seal")
    ]
    return " ".join(filter(None, [declared.under, declared.usage, *options]))


@dataclass(frozen=True, slots=True)
class AdminVerbs:
    env: Env
    commands: Commands
    desk: AdminDesk
    lookups: Lookups

    def add(self, actions: Iterable[type[AdminCommand]]) -> None:
        """Call this after the features have added their own commands, which these may follow."""
        groups: dict[str, list[type[AdminCommand]]] = {}
        for action in actions:
            if action.declared.under is not None:
                parents = filter(None, [action.declared.under, *action.declared.path[:-1]])
                groups.setdefault(" ".join(parents), []).append(action)
        for parent, members in groups.items():
            if self.commands.find(parent) is None:
                under, _, name = parent.rpartition(" ")
                group = Verb(name, "", partial(self._list, members), help=f"manage-{name}")
                self.commands.add(group, under=under)
            self.commands.add(*map(self._verb, members), under=parent)

    def _verb(self, action: type[AdminCommand]) -> Verb:
        declared, settings = action.declared, self.env.settings
        kinds = [arguments_of(action)[name].kind for name in declared.words]
        completers: dict[str, Options] = {
            "player": self.lookups.names,
            "kit": settings.kit_keys,
            "duration": lambda *_: _DURATIONS,
        }
        first, second, *_ = (completers.get(kind, no_options) for kind in [*kinds, "", ""])
        if kinds == ["kit"]:
            second = settings.complete_kit_or_type
        run = partial(self._run, action)
        return Verb(declared.path[-1], declared.node, run, first, second, for_staff=True)

    def _list(self, actions: list[type[AdminCommand]], player: Player, _: str) -> None:
        for action in actions:
            if self._allows(player, action.declared.node):
                self.env.out.tell(player, "command.usage", usage=_usage(action))

    def _run(self, action: type[AdminCommand], player: Player, line: str) -> None:
        declared = action.declared
        try:
            fields = read_line(action, line) if arguments_of(action) else {}
            if declared.invented:
                fields.setdefault(declared.invented, self.env.clock.new_id())
            command = build(action, fields)
        except TypingError as error:
            self._explain(player, action, error)
            return
        needed = (node for option, node in declared.option_permissions.items() if option in fields)
        if not all(self._allows(player, node) for node in needed):
            self.env.out.tell(player, "command.no-permission")
        elif caller := self.desk.caller_for(player, f"/{declared.under} {declared.name} {line}"):
            self.desk.run(caller, command)

    def _explain(self, player: Player, action: type[AdminCommand], error: TypingError) -> None:
        if isinstance(error, MisplacedError):
            self.env.out.tell(player, "command.misplaced-duration", word=error.word)
        elif argument := error.argument:
            key = "bad-duration" if argument.kind == "duration" else "bad-word"
            self.env.out.tell(player, f"command.{key}", name=argument.name, word=error.word)
        self.env.out.tell(player, "command.usage", usage=_usage(action))

    def _allows(self, player: Player, node: str) -> bool:
        return player.id == NOBODY or self.env.settings.allows(player, node)
