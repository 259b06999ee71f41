"""/queue, /quickqueue, /requeue and /leavequeue."""

from dataclasses import dataclass
from functools import partial

from daemon.core.features.queue.joining import Joining
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.queue.menus import MenuView
from daemon.core.features.queue.picking import Picking
from daemon.core.features.queue.waits import WaitView
from daemon.core.lobby.commands import Verb, bare
from daemon.core.lobby.gates import Gates, Refusal
from daemon.core.match.forming import Forming
from daemon.core.model.phrases import listing
from daemon.core.model.player import Player
from daemon.core.state.env import Env

_QUEUE = "kitqueue.queue"


@dataclass(frozen=True, slots=True)
class QueueCommands:
    env: Env
    gates: Gates
    forming: Forming
    joining: Joining
    picking: Picking
    leaving: Leaving
    menus: MenuView
    waits: WaitView

    def verbs(self) -> list[Verb]:
        settings, answer = self.env.settings, self.forming.answer
        after_queue = [
            Verb("why", _QUEUE, bare(self._why)),
            Verb("accept", _QUEUE, bare(partial(answer, accepted=True))),
            Verb("decline", _QUEUE, bare(partial(answer, accepted=False))),
        ]
        return [
            Verb(
                "queue",
                _QUEUE,
                self._queue,
                settings.kit_keys,
                settings.complete_kit_or_type,
                after_queue,
            ),
            Verb("quickqueue", _QUEUE, self._quick, lambda *_: settings.config.queue_types),
            Verb("requeue", _QUEUE, bare(self.joining.requeue)),
            # Whoever loses the permission to queue must still be able to leave.
            Verb("leavequeue", "kitqueue.help", bare(self._leave)),
        ]

    def _queue(self, player: Player, name: str) -> None:
        settings = self.env.settings
        kind = settings.find_type(name)
        if kit := settings.first_queue(name):
            self.joining.toggle(player, kit)
        elif name and not kind:
            self.env.out.chat(player, settings.unknown_kit(name))
        elif player.free:
            self.menus.show(player, kind.name if kind else None)
        else:
            self.gates.refuse(player, Refusal("busy"))

    def _quick(self, player: Player, name: str) -> None:
        kind, types = self.env.settings.find_type(name), self.env.settings.config.queue_types
        if name and not kind and types:
            self.env.out.tell(player, "command.unknown-type", types=listing(types))
        else:
            self.picking.quick(player, kind.id if kind else None)

    def _why(self, player: Player) -> None:
        for line in self.waits.why(player):
            self.env.out.chat(player, line)

    def _leave(self, player: Player) -> None:
        if not self.leaving.leave_all(player):
            self.env.out.tell(player, "queue.in-match" if player.in_match else "queue.not-in-any")
