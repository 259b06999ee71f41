"""Seeded storms of logouts, draws, bans, dead arenas, reloads and kills, at every size."""

from collections import Counter
from random import Random

import pytest

from daemon.core import api
from daemon.core.features.rewards.requests import ReadRewards
from daemon.core.features.tournament import actions
from daemon.core.features.tournament.events import TournamentEnded
from daemon.core.features.tournament.requests import ReadTournament
from daemon.lab.network import Network
from tests.core.networks import config, queue

RULES = {"tournament": {"rewards": [{"places": 1, "coins": 100}]}}
LONGEST = 6 * 3600


class Storm:
    def __init__(self, seed, size):
        self.random = Random(seed)
        self.net = net = Network(config(**RULES), seed=seed, draw=size <= 64)
        self.lobby = net.add_server("lobby", capacity=0)
        self.arenas = [net.add_server(f"arena-{it}", lobby_spawn=False) for it in range(3)]
        with net.at_once():
            self.players = [net.join(f"P{number}") for number in range(size)]
        net.admin(actions.HostTournament("sumo"))
        with net.at_once():
            for player in self.players:
                player.type("/tournament join")
        net.admin(actions.StartTournament())
        self.banned = set()

    def step(self):
        net, random = self.net, self.random
        net.advance(random.choice((1, 3, 7)))
        fighters = Counter(it for fight in net.fights for side in fight.sides for it in side)
        assert max(fighters.values(), default=1) == 1, "nobody is in two matches"
        with net.at_once():
            for fight in net.fights:
                if random.random() < 0.4:
                    fight.server.finish(
                        fight, random.choice([[1, 2]] * 4 + [[2, 1]] * 4 + [[1, 1]])
                    )
        if random.random() < 0.35:
            random.choice(MISHAPS)(self, random.choice(self.players))
        if random.random() < 0.3:
            self.mend()

    def mend(self):
        self.net.fails = lambda _: False
        for server in self.arenas:
            server.arena = "ready"
            if not server.link:
                self.net.connect(server)
        with self.net.at_once():
            for player in self.players:
                if player.server is None and self.random.random() < 0.8:
                    self.net.join(player.name)

    def log_out(self, player):
        if player.server:
            player.quit()

    def ban(self, player):
        self.banned.add(player.name)
        self.net.admin(api.Ban(player.name))

    def interrupt(self, player):
        if player.fight:
            self.net.interrupt(player)

    def crash_an_arena(self, _):
        if (arena := self.random.choice(self.arenas)).link:
            self.net.crash(arena)

    def cut_an_arena_off(self, _):
        if (arena := self.random.choice(self.arenas)).link:
            self.net.disconnect(arena)

    def break_an_arena(self, _):
        self.random.choice(self.arenas).arena = "failed"

    def reload(self, _):
        kits = {"sumo": {"rounds-to-win": self.random.randint(1, 3)}, "boxing": {}}
        self.net.reload(config(kits, **RULES))

    def kill_the_daemon(self, _):
        self.net.restart(downtime=self.random.choice((0, 5, 90)))

    def lose_the_store_and_then_the_daemon(self, _):
        self.net.set_store_up(False)
        for fight in self.net.fights[:3]:
            fight.server.finish(fight, [1, 2])
        self.net.advance(15)
        if self.random.random() < 0.5:
            self.net.restart()
        self.net.set_store_up(True)

    def refuse_some_writes(self, _):
        self.net.fails = lambda _: self.random.random() < 0.3

    def overrule(self, player):
        self.net.admin(
            self.random.choice((actions.AdvanceEntrant, actions.Disqualify))(player.name)
        )

    def wander_off(self, player):
        if player.server:
            player.type(self.random.choice(("/queue boxing", "/duel P0", "/tournament")))


MISHAPS = [
    Storm.log_out,
    Storm.ban,
    Storm.interrupt,
    Storm.crash_an_arena,
    Storm.cut_an_arena_off,
    Storm.break_an_arena,
    Storm.reload,
    Storm.kill_the_daemon,
    Storm.lose_the_store_and_then_the_daemon,
    Storm.refuse_some_writes,
    Storm.overrule,
    Storm.wander_off,
]
SIZES = [(seed, 2 + seed % 31) for seed in range(62)] + [(62, 100), (63, 257), (64, 1024)]


@pytest.mark.parametrize(("seed", "size"), SIZES)
def test_every_tournament_ends_and_leaves_nobody_reserved(seed, size):
    storm = Storm(seed, size)
    net = storm.net
    while not net.events_of(TournamentEnded):
        assert net.elapsed < LONGEST, "a tournament always ends"
        storm.step()
    for _ in range(5):
        storm.mend()
        for fight in net.fights:
            fight.server.finish(fight, [1, 2])
        net.advance(130)
    net.restart()

    [ended] = net.events_of(TournamentEnded)
    assert net.store.query(ReadTournament()).record == ended.tournament
    assert len(ended.winners) + bool(ended.tournament.reason) == 1
    prizes = net.store.query(ReadRewards(0, 10)).rewards
    assert [prize.player for prize in prizes] == [winner.player for winner in ended.winners]
    assert not any(it.record.origin == "tournament" for it in net.core.matches.open.values())
    assert net.store.verify() == ()
    free = [it for it in storm.players if it.server and it.name not in storm.banned]
    for player in free:
        player.type("/lq")
    queue("sumo", *free)
    assert [it.name for it in free if not net.core.players.get(it.id).tickets] == []
