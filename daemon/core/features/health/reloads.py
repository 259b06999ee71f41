"""Works out whose waits a reload ended, and answers a reload that was typed in the game."""

from collections.abc import Callable

from daemon.core.features.queue.leaving import WaitsRechecked
from daemon.core.features.staff.actions import Reload
from daemon.core.lobby.admin import Caller
from daemon.core.model.phrases import Phrase, listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.signals import Reconfigured, ReloadDone
from daemon.core.state.env import Env

Listener = Callable[[Phrase | None], object]

_MAX_PROBLEMS_SHOWN = 5


class Reloads:
    def __init__(self, env: Env) -> None:
        self._settings, self._out = env.settings, env.out
        self._askers: dict[str, Player] = {}
        """Who in the game awaits the outcome. Each server's console counts as one of them."""
        self._under_way = 0
        """How many reloads are still being applied. A long queue is checked over several steps."""
        self._ended: Phrase | None = None
        self._listeners: list[Listener] = []

    def ask(self, caller: Caller, _: Reload) -> None:
        """Only a reload that was typed in the game comes here. The API asks the daemon itself."""
        if player := caller.typist:
            asker = caller.player or caller.actor
            self._askers[asker] = player
            self._out.reload_for(asker)

    def answer(self, event: ReloadDone) -> None:
        player, out = self._askers.pop(event.player, None), self._out
        if player is None:
            return
        if event.problems:
            out.tell(player, "admin.reload-failed", count=len(event.problems))
            for problem in event.problems[:_MAX_PROBLEMS_SHOWN]:
                out.tell(player, "admin.reload-problem", problem=problem)
            return
        out.tell(player, "admin.reloaded")
        if event.restart_needed:
            out.tell(player, "admin.restart-needed", keys=listing(event.restart_needed))
        self.after(lambda sentence: out.chat(player, sentence) if sentence else None)

    def after(self, listener: Listener) -> None:
        """Once the last reload is applied, gives a sentence on the waits that it ended, if any."""
        if self._under_way:
            self._listeners.append(listener)
        else:
            listener(self._ended)

    def reconfigured(self, _: Reconfigured) -> None:
        self._under_way += 1

    def waits_rechecked(self, event: WaitsRechecked) -> None:
        if not isinstance(event.cause, Reconfigured):
            return
        kits = dict.fromkeys(ticket.kit for ticket in event.ended)
        names = dict.fromkeys(member.name for ticket in event.ended for member in ticket.members)
        labels = listing(map(self._settings.kit_label, kits))
        sentence = phrase("admin.waits-ended", kit=labels, players=listing(names))
        self._ended = sentence if event.ended else None
        self._under_way -= 1
        while self._listeners and not self._under_way:
            self._listeners.pop(0)(self._ended)
