"""Anti-boosting: who may not be opponents."""

import ipaddress
import math
import re

from daemon.config import Kit
from daemon.core.model.player import Player, Ticket

NEVER = math.inf
_IPV4_MAPPED = 0xFFFF << 32
_BRACKETED = re.compile(r"\[(.*)\](?::\d+)?")
_WITH_PORT = re.compile(r"([\d.]+|(?:[^:]+:){7}[^:]+):\d+")
"""Java 8 puts a port after all eight groups of an IPv6 address, with no brackets."""


def parse_address(text: str | None) -> int | None:
    """The address as an IPv6 number, so that every spelling of it is equal. None if it is none."""
    host = (text or "").strip().rpartition("/")[2]  # Java prints name/address:port.
    if spelt := _BRACKETED.fullmatch(host) or _WITH_PORT.fullmatch(host):
        host = spelt[1]
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return int(address) | _IPV4_MAPPED if address.version == 4 else int(address)


def household(address: int) -> int:
    """Equal for addresses that count as the same: one IPv4 address, or one IPv6 /64."""
    return address if address >> 32 == 0xFFFF else address >> 64 << 64


class Guard:
    """One kit's anti-boosting rules."""

    def __init__(self, kit: Kit) -> None:
        rules = kit.elo.anti_boost
        at_stake = kit.rated or kit.stake > 0
        self._same_ip = at_stake and rules.same_ip
        self._rematch_seconds = rules.recent_opponent_seconds if at_stake else 0
        self._exempt: list[range] = []
        for network in rules.exempt_ips:
            first = parse_address(str(network.network_address)) or 0
            self._exempt.append(range(first, first + network.num_addresses))

    def refused_until(self, one: Ticket, other: Ticket) -> float:
        """The time from which they may be opponents: 0 if always, `NEVER` on one address."""
        until = 0.0
        for player in one.members:
            for opponent in other.members:
                if self.same_address(player, opponent):
                    return NEVER
                if player.profile and opponent.id in player.profile.opponents:
                    until = max(until, self._rematch_at(player.profile.opponents[opponent.id]))
        return until

    def same_address(self, one: Player, other: Player) -> bool:
        a, b = one.address, other.address
        if not self._same_ip or a is None or b is None:
            return False
        if a != b and household(a) != household(b):
            return False
        return not (self._exempt and any(a in block or b in block for block in self._exempt))

    def _rematch_at(self, ended_at: float) -> float:
        return ended_at + self._rematch_seconds if self._rematch_seconds else 0.0
