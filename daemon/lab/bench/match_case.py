"""Counts what one match makes the daemon do, from the two `/queue` commands to its result."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Literal

from daemon.config import settings_from
from daemon.core.model.storage import Request
from daemon.lab.bench.figures import Sample
from daemon.lab.network import Network

Counted = Literal["operations", "rows", "messages"]

_KITS = [f"kit{number}" for number in range(5)]
_SERVERS = 40
_WARM_UP_ROUNDS = 2
"""A player's first matches write rows that later ones do not, such as their name."""
_ROUNDS = 4
_COUNTDOWN_SECONDS = 3


def per_match(counted: Counted, players: int, repeats: int) -> Iterator[Sample]:
    """The network is simulated, so every repeat would give the same count."""
    totals = _totals(players)
    yield Sample(totals[counted] / totals["matches"])


@cache
def _totals(players: int) -> Counter[str]:
    totals, rng = Counter[str](), random.Random(1)

    def count_and_accept(request: Request) -> bool:
        totals["operations"] += 1 + len(request.also)
        return False

    kits = {kit: {"name": kit} for kit in _KITS}
    # Rounds follow each other at once, so two players must be free to meet again.
    config = {"kits": kits, "elo": {"anti-boost": {"recent-opponent-seconds": 1}}}
    with Network(settings_from(config)) as network:
        servers = [network.add_server(f"server{number}").name for number in range(_SERVERS)]
        with network.at_once():
            for number in range(players):
                network.join(f"Player{number}", servers[number % _SERVERS])
        for _ in range(_WARM_UP_ROUNDS):
            _play_round(network, rng)
        network.fails = count_and_accept
        network.on_message.append(lambda *_: totals.update(messages=1))
        earlier_rows = network.store.rows_written
        for _ in range(_ROUNDS):
            totals["matches"] += _play_round(network, rng)
        totals["rows"] = network.store.rows_written - earlier_rows
    return totals


def _play_round(network: Network, rng: random.Random) -> int:
    """Everyone who is idle queues, and every fight ends. Returns how many there were."""
    with network.at_once():
        for player in network.players.values():
            if not (player.fight or network.core.players.by_id[player.id].tickets):
                player.type(f"/queue {rng.choice(_KITS)}")
    network.advance(_COUNTDOWN_SECONDS)
    fights = network.fights
    with network.at_once():
        for fight in fights:
            fight.server.finish(fight, [1, 2])
    return len(fights)
