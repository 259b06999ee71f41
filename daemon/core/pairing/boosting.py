"""Decides who may not be opponents: by anti-boosting, by /block, or by their pings."""

import math
import re
from collections.abc import Callable, Sequence
from socket import AF_INET, AF_INET6, inet_pton

from daemon.config import Kit
from daemon.core.model.player import Player, Ticket

ChooseServer = Callable[[Sequence[Player]], str | None]
"""Returns the cheapest server that has room for a match of these players in one kit, if any."""

NEVER = math.inf
_IPV4_MAPPED = 0xFFFF << 32
_BRACKETED = re.compile(r"\[(.*)\](?::\d+)?")
_WITH_PORT = re.compile(r"([\d.]+|(?:[^:]+:){7}[^:]+):\d+")
"""Java 8 puts a port after all eight groups of an IPv6 address, with no brackets."""


def parse_address(text: str | None) -> int | None:
    """Reads any spelling of an address as one IPv6 number. Returns None if it is unreadable."""
    host = (text or "").strip().rpartition("/")[2]  # Java prints name/address:port.
    if ":" in host and (spelt := _BRACKETED.fullmatch(host) or _WITH_PORT.fullmatch(host)):
        host = spelt[1]
    try:
        if ":" in host:
            return int.from_bytes(inet_pton(AF_INET6, host.partition("%")[0]))
        return int.from_bytes(inet_pton(AF_INET, host)) | _IPV4_MAPPED
    except (OSError, ValueError):
        return None


def household(address: int) -> int:
    """A household is the players of one IPv4 address or IPv6 /64. This returns its number."""
    return address if address >> 32 == 0xFFFF else address >> 64 << 64


class UnfitUntil(float):
    """The time until which a pair is refused for a block or for ping, and not by anti-boosting."""


BLOCKED = UnfitUntil(NEVER)


class Guard:
    """Applies one kit's refusals to pairs of tickets."""

    def __init__(self, kit: Kit, choose_server: ChooseServer = lambda _: None) -> None:
        rules = kit.elo.anti_boost
        at_stake = kit.rated or kit.stake > 0
        self._kit, self._choose_server = kit, choose_server
        self._compares_addresses = rules.same_ip
        self._same_ip = at_stake and rules.same_ip
        self._rematch_seconds = rules.recent_opponent_seconds if at_stake else 0
        self._honours_blocks = kit.block_in_rated or not kit.rated
        self._exempt: list[range] = []
        for network in rules.exempt_ips:
            first = parse_address(str(network.network_address)) or 0
            self._exempt.append(range(first, first + network.num_addresses))

    def has_other_refusals(self, player: Player) -> bool:
        """Whether a block or a ping could refuse them, besides their address and last opponents."""
        has_blocks = self._honours_blocks and player.profile and player.profile.blocked
        return bool(has_blocks or self._kit.max_ping_difference)

    def refused_until(self, one: Ticket, other: Ticket) -> float:
        """The time from which they may be opponents: 0 if always, or `NEVER`."""
        until = 0.0
        for player in one.members:
            for opponent in other.members:
                if self.same_address(player, opponent):
                    return NEVER
                if self._honours_blocks and (
                    player.has_blocked(opponent) or opponent.has_blocked(player)
                ):
                    return BLOCKED
                if player.profile and opponent.id in player.profile.opponents:
                    until = max(until, self._rematch_at(player.profile.opponents[opponent.id]))
        if limit := self._kit.max_ping_difference:
            until = max(until, self._pings_fit_at(one, other, limit))
        return until

    def _pings_fit_at(self, one: Ticket, other: Ticket, limit: int) -> float:
        """When their pings are close enough. The limit grows as the configured radius does."""
        server = self._choose_server(one.members + other.members) or ""
        apart = max(
            abs(a.latency(server) - b.latency(server)) for a in one.members for b in other.members
        )
        if apart <= limit:
            return 0.0
        elo = self._kit.elo
        base, rate = elo.matchmaking_base_radius, elo.matchmaking_expand_rate
        if not (base and rate) or apart * base > limit * elo.matchmaking_max_radius:
            return BLOCKED
        steps = math.ceil((apart - limit) * base / (limit * rate))
        since = (min if elo.matchmaking_radius_rule == "wider" else max)(one.since, other.since)
        return UnfitUntil(since + steps * elo.matchmaking_expand_interval_seconds)

    def same_address(self, one: Player, other: Player) -> bool:
        """Whether this kit refuses the two as opponents because they share an address."""
        return self._same_ip and self.share_address(one, other)

    def share_address(self, one: Player, other: Player) -> bool:
        a, b = one.address, other.address
        if not self._compares_addresses or a is None or b is None:
            return False
        if a != b and household(a) != household(b):
            return False
        return not (self._exempt and any(a in block or b in block for block in self._exempt))

    def households(self, players: Sequence[Player]) -> dict[Player, int]:
        """Numbers those who share an address with another of them, equally for one address."""
        by_household: dict[int, list[Player]] = {}
        for player in players:
            if player.address is not None:
                by_household.setdefault(household(player.address), []).append(player)
        if len(by_household) == len(players):
            return {}
        groups = (
            [it for it in each if self.share_address(it, it)] for each in by_household.values()
        )
        shared = (members for members in groups if len(members) > 1)
        return {player: number for number, members in enumerate(shared) for player in members}

    def _rematch_at(self, ended_at: float) -> float:
        return ended_at + self._rematch_seconds if self._rematch_seconds else 0.0
