"""The ways to find opponents. Each mode is a `Pool`, registered here."""

from collections.abc import Callable
from functools import partial

from daemon.config import Kit
from daemon.core.pairing.groups import GroupPool
from daemon.core.pairing.mmr import DuelPool
from daemon.core.pairing.mmr_teams import TeamPool
from daemon.core.pairing.pool import ChooseServer, Pool
from daemon.core.pairing.priority_score import PriorityPool
from daemon.core.pairing.regional import RegionalPool


def _rating_pool(kit: Kit, choose_server: ChooseServer) -> Pool:
    return (DuelPool if kit.players == 2 else TeamPool)(kit, choose_server)


_POOLS: dict[str, Callable[[Kit, ChooseServer], Pool]] = {
    "mmr": _rating_pool,
    "priority-score": PriorityPool,
    "groups": GroupPool,
}


def new_pool(kit: Kit, choose_server: ChooseServer) -> Pool:
    return RegionalPool(kit, choose_server, partial(_POOLS[kit.mode], kit, choose_server))
