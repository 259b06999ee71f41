"""Warns the owner of the set-ups in which players could wait for ever."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from daemon.core.features.queue.state import Queues
from daemon.core.pairing.boosting import Guard, household
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings

_SAMPLE = 200
_FEWEST_ON_ONE_ADDRESS = 4
"""It takes this many online to suspect a proxy, or two if both are waiting."""
_NEARLY_ALL = 0.9


@dataclass(frozen=True, slots=True)
class QueueAlerts:
    settings: LiveSettings
    players: Players
    servers: Servers
    queues: Queues

    def check(self) -> Iterator[tuple[str, str]]:
        if self._everyone_on_one_address():
            message = (
                "Nearly everyone online has the same IP address, so they get no rated match. "
                "Behind a proxy, turn on IP forwarding (BungeeCord: ip_forward; Velocity: "
                "player-info-forwarding-mode). For a LAN or a test, add the address to "
                "elo.anti-boost.exempt-ips."
            )
            yield "one-ip", message
        open_kits = (kit.loadout for kit in self.settings.enabled_kits if kit.queue)
        kits = dict.fromkeys(open_kits if self.servers.synced_servers() else ())
        if unhosted := [kit for kit in kits if not self.servers.is_hosted(kit)]:
            message = (
                f"No server hosts {', '.join(unhosted)}. Add an arena on a game server, or set "
                "enabled: false on the kit."
            )
            yield "kit-not-hosted", message

    def _everyone_on_one_address(self) -> bool:
        if len(self.players.by_id) < _FEWEST_ON_ONE_ADDRESS and len(self.queues.waiting) < 2:
            return False
        sample = list(islice(self.players.by_id.values(), _SAMPLE))
        # Staff often come past the proxy, so one on another address proves nothing.
        is_few = len(sample) <= _FEWEST_ON_ONE_ADDRESS
        needed = len(sample) if is_few else math.floor(len(sample) * _NEARLY_ALL)
        households = Counter(household(it.address) for it in sample if it.address is not None)
        return max(households.values(), default=0) >= needed and any(
            sum(guard.same_address(one, other) for other in sample) >= needed
            for guard in map(Guard, self.settings.enabled_kits)
            for one in (sample[0], sample[len(sample) // 2], sample[-1])
        )
