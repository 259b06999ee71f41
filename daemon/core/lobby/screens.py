"""Keeps what stays on players' screens, such as bars and menus, in step with the player table."""

from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice

from daemon.core.model.phrases import Phrase
from daemon.core.model.player import Player
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players

_MAX_BROADCASTS = 8
_CHATS_PER_STEP = 500


class View:
    """One thing that stays on a screen. A view overrides the methods that it needs."""

    @property
    def has_work(self) -> bool:
        """Whether the next draw could send anything."""
        return False

    def update(self, players: Collection[Player]) -> None:
        """Follows a change to these players' rows."""

    def forget(self, player: Player) -> None:
        """Drops a player who is leaving their server, and with it all that it showed them."""

    def flush(self) -> None:
        """Sends what the updates since the last call have gathered."""

    def draw(self) -> Iterator[None]:
        """Sends what changes with time. It is called once a second."""
        return iter(())


class Screens:
    def __init__(self, out: Outbox, players: Players) -> None:
        self._out, self._players = out, players
        self.views: list[View] = []
        self._broadcasts: deque[tuple[Phrase, str | None, Iterator[Player]]]
        self._broadcasts = deque(maxlen=_MAX_BROADCASTS)

    def add(self, *views: View) -> None:
        self.views += views

    @property
    def has_work(self) -> bool:
        return bool(self._broadcasts) or any(view.has_work for view in self.views)

    def update(self) -> None:
        """Shows each view the players whose rows have changed since the last call."""
        if changed := self._players.take_changed():
            for view in self.views:
                view.update(changed)

    def forget(self, player: Player) -> None:
        for view in self.views:
            view.forget(player)

    def flush(self) -> None:
        self.update()
        for view in self.views:
            view.flush()

    def broadcast(self, text: Phrase, command: str | None = None) -> None:
        """Tells everyone, a slice at a time, in the next draw. A click runs `command`."""
        self._broadcasts.append((text, command, iter(list(self._players.by_id.values()))))

    def draw(self) -> Iterator[None]:
        self.update()
        for view in self.views:
            yield from view.draw()
        while self._broadcasts:
            text, command, audience = self._broadcasts[0]
            players = list(islice(audience, _CHATS_PER_STEP))
            for player in players:
                self._out.chat(player, text, command=command)
            if not players:
                self._broadcasts.popleft()
            yield
