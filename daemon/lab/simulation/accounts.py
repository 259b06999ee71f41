"""Makes the accounts of simulated players: a name, an address, a platform, a ping and coins."""

from collections.abc import Mapping
from ipaddress import IPv4Address
from itertools import count
from random import Random

from daemon.core.model.records import Standing
from daemon.lab.network import Network
from daemon.lab.network.player import FakePlayer
from plugin_protocol.messages import Platform

_SHARED_ADDRESS_SHARE = 0.03
_PLATFORMS: dict[Platform, float] = {"pc": 0.8, "mobile": 0.15, "console": 0.05}
_MEDIAN_PING = 50
_MATCHES_AFFORDED = 1000
_FIRST_ADDRESS = IPv4Address("10.0.0.1")


class Accounts:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._numbers = count()
        self._address = _FIRST_ADDRESS
        stakes = [kit.stake for kit in network.settings.config.kits.values()]
        self._coins = _MATCHES_AFFORDED * max(stakes)

    def open(
        self, rng: Random, level: int = 0, standings: Mapping[str, Standing] | None = None
    ) -> FakePlayer:
        """A new account, offline. A few share their address with the one before."""
        if rng.random() >= _SHARED_ADDRESS_SHARE:
            self._address += 1
        return self._network.add_player(
            f"P{next(self._numbers)}",
            standings=standings,
            coins=self._coins,
            ip=str(self._address),
            level=level,
            platform=rng.choices(list(_PLATFORMS), list(_PLATFORMS.values()))[0],
            ping=round(_MEDIAN_PING * rng.lognormvariate(0, 0.5)),
        )

    def close(self, player: FakePlayer) -> None:
        """Forgets a player who will not come back."""
        del self._network.players[player.name]
