"""Tournaments for tests: played on a real daemon, or made up and stored."""

import asyncio
import time
from random import Random

from daemon.core.features.tournament.bracket import Bracket
from daemon.core.features.tournament.requests import (
    Bout,
    SaveBouts,
    SaveTeam,
    SaveTournament,
    StoredTournament,
    TournamentRecord,
)
from daemon.core.model.records import Identity
from daemon.core.model.storage import Request
from daemon.lab.network.player import player_id
from daemon.store import SyncStore
from tests.web.lobby import PATIENCE

NO_BREAKS = {"tournament": {"break-seconds": 0}}


async def begin(site, *names, kit="sumo"):
    """Hosts a tournament, enters these players, who must be online, and starts it."""
    await site.post("tournament/host", kit=kit)
    await site.lobby.type("/tournament join", *names)
    await site.post("tournament/start")


async def win_next(lobby, *ranking):
    """Waits for the next match, and lets whoever comes first in `ranking` win it."""
    order = await asyncio.wait_for(lobby.started.get(), PATIENCE)
    sides = {each.name: side for side, team in enumerate(order.sides) for each in team}
    await lobby.finish(order, next(sides[name] for name in ranking if name in sides))


def made_up(names, decided, key="cup"):
    """Returns a running tournament of these players, with that many of its bouts played."""
    teams = {team: (Identity(player_id(name), name),) for team, name in enumerate(names, 1)}
    record = TournamentRecord(
        key, key, "sumo", "sumo", "Sumo", 1, 1e9, 1e9, state="running", seeds=tuple(teams)
    )
    random, bracket, bouts = Random(1), Bracket(record.seeds), []
    while len(bouts) < decided and (due := bracket.due()):
        for position in due[: decided - len(bouts)]:
            bouts.append(Bout(position, f"match-{position}", random.randrange(2)))
            bracket.put(bouts[-1])
    return StoredTournament(record, teams, tuple(bouts))


def save(folder, stored):
    """Stores a tournament and its players, before the daemon starts."""
    (folder / "data").mkdir(exist_ok=True)
    key, players = stored.record.id, {team: who for team, (who,) in stored.teams.items()}
    teams = [SaveTeam(key, team, (who.player,)) for team, who in players.items()]
    with SyncStore(folder / "data/kitqueue.db") as store:
        store.boot(time.time())
        for who in players.values():
            store.seed(who.player, who.name)
        also = (SaveBouts(key, stored.bouts), *teams)
        store.apply([Request(1, SaveTournament(stored.record), also)])
