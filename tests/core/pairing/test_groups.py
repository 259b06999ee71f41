import random
from dataclasses import dataclass
from statistics import fmean

import pytest

from daemon.core.pairing.lineup import Lineup
from daemon.core.pairing.pool import Reach, Wait
from tests.core.pairing.harness import Queue, size, spell


@dataclass(eq=False)
class Group:
    server: str
    level: int
    since: float
    tickets: list


class ByTheSpec:
    """Every group in one list, oldest first, all of it looked at on each tick."""

    def __init__(self, queue):
        self.queue, self.groups = queue, []

    def tick(self):
        queue = self.queue
        for group in self.groups:
            group.tickets = [ticket for ticket in group.tickets if ticket in queue.waiting]
        self.groups = [group for group in self.groups if group.tickets]
        newcomers = [it for it in queue.waiting if not self.group_of(it)]
        for ticket in newcomers:
            self.admit(ticket)
        for group in [it for it in self.groups if queue.now - it.since >= 60]:
            self.take_from_full_groups(group, newcomers)
        for group in sorted(self.groups, key=lambda group: group.since):
            while group in self.groups and self.old(group) and not self.enough(group):
                group = self.merge(group)
        return {
            (frozenset(group.tickets), group.server)
            for group in self.groups
            if size(group.tickets) == queue.kit.players or (self.old(group) and self.enough(group))
        }

    def group_of(self, ticket):
        return next((group for group in self.groups if ticket in group.tickets), None)

    def take_from_full_groups(self, overdue, newcomers):
        trial = Group("", 0, 0, overdue.tickets[:])
        for ticket in newcomers:
            own = self.group_of(ticket)
            passes = self.queue.now - own.since < 60 and size(own.tickets) == self.queue.kit.players
            if passes and not self.enough(trial) and self.queue.seatable([*trial.tickets, ticket]):
                trial.tickets.append(ticket)
        if self.enough(trial):
            for group in self.groups:
                group.tickets = [ticket for ticket in group.tickets if ticket not in trial.tickets]
            overdue.tickets = trial.tickets
            self.groups = [group for group in self.groups if group.tickets]

    def admit(self, ticket):
        server = self.queue.choose_server(ticket.members)
        level = sum(ticket.rating >= bound for bound in (800, 1100, 1400, 1700))
        own_list = [g for g in self.groups if (g.server, g.level) == (server, level)]
        if group := self.nearest([ticket], own_list):
            group.tickets.append(ticket)
        else:
            self.groups.append(Group(server, level, ticket.since, [ticket]))

    def merge(self, group):
        other = self.nearest(group.tickets, [g for g in self.groups if g is not group])
        if other:
            self.groups.remove(group)
            other.tickets += group.tickets
            other.since = min(other.since, group.since)
            other.server = self.queue.choose_server([p for t in other.tickets for p in t.members])
        return other

    def nearest(self, tickets, groups):
        fitting = [group for group in groups if self.queue.seatable(group.tickets + tickets)]
        return min(fitting, key=lambda g: abs(mean(g.tickets) - mean(tickets)), default=None)

    def old(self, group):
        return self.queue.now - group.since >= self.queue.kit.groups.max_wait_seconds

    def enough(self, group):
        fewest = self.queue.kit.groups.min_players
        return size(group.tickets) >= fewest and self.queue.has_opponents(group.tickets)


def mean(tickets):
    return round(fmean([ticket.rating for ticket in tickets for _ in ticket.members]), 6)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("fewest", [2, 4])
@pytest.mark.parametrize(("players", "team_size"), [(4, 1), (8, 1), (4, 2), (6, 3)])
def test_agrees_with_a_plain_reading(players, team_size, fewest, seed):
    rng = random.Random(seed)
    queue = Queue(
        mode="groups",
        players=players,
        team_size=team_size,
        groups={"min-players": fewest, "max-wait-seconds": 8},
        elo={"anti-boost": {"recent-opponent-seconds": 23}},
    )
    spec, played = ByTheSpec(queue), 0
    for _ in range(200):
        queue.stir(rng, team_size if team_size > 1 else 3)
        queue.has_room = rng.random() < 0.9
        queue.now += 1
        expected = spec.tick()
        queue.now -= 1
        found = {(frozenset(match.tickets), match.server) for match in queue.tick()}
        assert found == (expected if queue.has_room else set())
        played += len(found)
        for ticket in queue.waiting if queue.has_room else ():
            assert queue.why(ticket).reason != "ready"
    assert played > 3


def test_each_server_has_its_own_groups_and_hosts_them():
    queue = Queue(mode="groups", players=2)
    for name, near in zip("ABCD", ("eu", "us", "eu", "us"), strict=True):
        queue.join(name, ping=200, pings={near: 20})
    assert {spell(match): match.server for match in queue.tick()} == {"A C": "eu", "B D": "us"}


def test_an_old_group_that_is_too_small_merges_across_levels_and_servers():
    queue = Queue(mode="groups")
    queue.join("A", rating=600)
    queue.run(20)
    queue.join("B", rating=1200, ping=200, pings={"us": 20})
    queue.join("C", rating=1800)
    assert queue.run(100) == [(30, "A B")]


def test_a_group_keeps_its_age_when_its_founder_leaves():
    queue = Queue(mode="groups")
    founder = queue.join("A")
    queue.run(20)
    queue.join("B")
    queue.join("C")
    queue.tick()
    queue.leave(founder)
    assert queue.run(100) == [(30, "B C")]


def test_a_full_group_that_lost_a_player_opens_again():
    queue = Queue(mode="groups", players=3)
    claimed_elsewhere, *_ = (queue.join(name) for name in "ABC")
    [lost] = queue.offers()
    queue.leave(claimed_elsewhere)
    queue.pool.decline(lost)
    assert queue.tick() == []
    queue.join("D")
    assert queue.run(5) == [(2, "B C D")]


def test_a_party_alone_has_nobody_to_play_in_a_team_kit():
    queue = Queue(mode="groups", players=4, team_size=2)
    queue.join("A", "B")
    assert queue.run(100) == []
    queue.join("C")
    assert queue.run(110) == [(101, "AB C")]


def test_explains_each_wait():
    queue = Queue(mode="groups", players=3)
    ann = queue.join("A", ip="10.0.0.1")
    queue.run(10)
    assert queue.why(ann) == Wait("alone")
    assert queue.pool.reach(ann, queue.now) == Reach(800, 1099)
    assert queue.why(queue.draft(queue.player(ip="10.0.0.1"))) == Wait("same-ip", ann)
    assert queue.why(queue.draft(queue.player(rating=1500))) == Wait("need-players", None, 20, 1)
    queue.join("B")
    queue.tick()
    assert queue.why(ann) == Wait("need-players", None, 19, 1)
    assert queue.why(queue.draft(queue.player())) == Wait("ready")


@pytest.mark.parametrize("team_size", [1, 2])
def test_a_crowd_on_one_address_costs_each_newcomer_little(team_size, monkeypatch):
    queue = Queue(mode="groups", players=4, team_size=team_size)
    for _ in range(1000):
        queue.join(ip="10.0.0.1")
    assert queue.run(31) == []
    offered, add = [], Lineup.add
    monkeypatch.setattr(Lineup, "add", lambda *args: offered.append(args) or add(*args))
    queue.join(ip="10.0.0.1")
    assert queue.run(70) == []
    assert len(offered) < 10
