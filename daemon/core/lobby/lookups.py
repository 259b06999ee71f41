"""Looks things up for a command that a player typed: a player by name, or a read of the store."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from daemon.core.lobby.commands import MAX_COMPLETIONS
from daemon.core.model.phrases import Phrase, no_single_fit
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.model.storage import A, FindPlayer, Op
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers

_MAX_AT_ONCE = 3
"""How many reads one player may have under way."""


class Lookups:
    def __init__(self, env: Env, players: Players, servers: Servers) -> None:
        self._out, self._store = env.out, env.store
        self._players, self._servers = players, servers
        self._under_way: Counter[str] = Counter()

    def find(self, asker: Player, typed: str, then: Callable[[Identity], None]) -> None:
        """Finds a player who may be offline. The asker is told if nobody fits, or several do."""

        def found(fits: tuple[Identity, ...]) -> list[Phrase]:
            if len(fits) != 1:
                return [no_single_fit(typed, fits)]
            then(fits[0])
            return []

        if subject := self._players.find_exactly(typed):
            then(Identity(subject.id, subject.name))
        else:
            self.show(asker, FindPlayer(typed), found)

    def find_online(self, asker: Player, typed: str) -> Player | None:
        """The asker is told if nobody who is online fits, or several do."""
        fits = self._players.fitting(typed)
        if not fits:
            self._out.tell(asker, "command.not-online", player=typed)
        elif len(fits) > 1:
            self._out.chat(asker, no_single_fit(typed, [Identity(it.id, it.name) for it in fits]))
        return fits[0] if len(fits) == 1 else None

    def names(self, player: Player, begun: str) -> Iterable[str]:
        """Completes a name from the same server: a network is too many to search at each key."""
        neighbours = self._servers.connected[player.server or ""].players.values()
        names = (each.name for each in neighbours if each.name.lower().startswith(begun))
        return islice(names, MAX_COMPLETIONS)

    def show(self, player: Player, op: Op[A], lines: Callable[[A], Iterable[Phrase]]) -> None:
        """Asks the store, and tells the player the lines that are made of its answer."""

        def answered(value: A) -> None:
            self._end(player)
            for line in lines(value):
                self._out.chat(player, line)

        def failed() -> None:
            self._end(player)
            self._out.tell(player, "command.try-later")

        if self._store.is_up and self._under_way[player.id] < _MAX_AT_ONCE:
            self._under_way[player.id] += 1
            self._store.ask(op, answered, failed=failed)
        else:
            self._out.tell(player, "command.try-later")

    def _end(self, player: Player) -> None:
        self._under_way[player.id] -= 1
        if not self._under_way[player.id]:
            del self._under_way[player.id]
