"""/quickqueue picks the kit in which a player is likeliest to get a match soon, and joins it."""

from dataclasses import dataclass
from random import Random

from daemon.config import Kit
from daemon.core.features.party.state import Parties
from daemon.core.features.queue.joining import Joining
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.gates import Gates, Refusal
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.servers import Servers

_PREFERENCE = {"ready": 0, "hold": 0, "gap": 1, "need-players": 1}
_SOMEONE_WAITS, _NOBODY_WAITS, _NO_SERVER = 2, 3, 4


@dataclass(frozen=True, slots=True)
class Picking:
    env: Env
    random: Random
    servers: Servers
    gates: Gates
    parties: Parties
    queues: Queues
    joining: Joining

    def quick(self, player: Player, queue_type: str | None = None) -> None:
        """Joins the most promising kit in that type, or else in each kit's first open type."""
        if not self.joining.may_join(player):
            return
        joined = self.queues.kits_of(player)
        by_preference: dict[int, list[Kit]] = {}
        for kit in self.env.settings.enabled_kits:
            first = self.env.settings.first_queue(kit.loadout)
            if kit.queue_type != queue_type if queue_type else kit is not first:
                continue
            if not (kit.stake or kit.id in joined or self.gates.refusal_to_join(player, kit)):
                by_preference.setdefault(self._preference(player, kit), []).append(kit)
        if by_preference:
            self.joining.join(player, self.random.choice(by_preference[min(by_preference)]))
        else:
            self.gates.refuse(player, Refusal("no-kit"))

    def _preference(self, player: Player, kit: Kit) -> int:
        """Lower is better: a match now, a match soon, anyone at all, nobody, no server."""
        if not self.servers.any_room(kit.loadout):
            return _NO_SERVER
        if not self.queues.by_kit[kit.id].players:
            return _NOBODY_WAITS
        ticket = self.queues.draft(kit, tuple(self.parties.present(player)), self.env.clock.now)
        return _PREFERENCE.get(self.queues.explain(ticket).reason, _SOMEONE_WAITS)
