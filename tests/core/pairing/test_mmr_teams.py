import random
from itertools import combinations

import pytest

from daemon.core.pairing import mmr_teams
from daemon.core.pairing.pool import Wait
from tests.core.pairing.harness import Queue, size


def legal_gaps(queue):
    """The gap of every match that the waiting tickets could make right now."""
    deciding = max if queue.kit.elo.matchmaking_radius_rule == "wider" else min
    for count in range(2, queue.kit.players + 1):
        for tickets in combinations(queue.waiting, count):
            if size(tickets) == queue.kit.players:
                gap = max(t.rating for t in tickets) - min(t.rating for t in tickets)
                radii = [min(600, 150 + 50 * ((queue.now - t.since) // 15)) for t in tickets]
                if gap <= deciding(radii) + 1e-6 and queue.seatable(tickets):
                    yield gap


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rule", ["wider", "narrower"])
@pytest.mark.parametrize(("players", "team_size"), [(3, 1), (4, 2), (6, 3), (6, 2)])
def test_forms_the_closest_legal_match_until_none_is_left(players, team_size, rule, seed):
    rng = random.Random(seed)
    elo = {"matchmaking-radius-rule": rule, "anti-boost": {"recent-opponent-seconds": 23}}
    queue = Queue(players=players, team_size=team_size, elo=elo)

    def is_closest(proposal):
        assert size(proposal.tickets) == players
        assert proposal.gap == pytest.approx(min(legal_gaps(queue)), abs=1e-5)

    played = 0
    for _ in range(250):
        queue.stir(rng, team_size, most_waiting=8)
        queue.has_room = rng.random() < 0.9
        played += len(queue.tick(is_closest))
        assert not (queue.has_room and list(legal_gaps(queue)))
    assert played


@pytest.mark.parametrize("solo_rating", [900, 1000, 1050, 1100, 1200])
def test_two_parties_play_wherever_a_solo_player_stands(solo_rating):
    queue = Queue(players=4, team_size=2)
    solo = queue.join("S", rating=solo_rating)
    queue.join("A", "B", rating=1000)
    queue.join("C", "D", rating=1100)
    assert queue.run(3) == [(1, "AB CD")]
    assert queue.waiting == [solo]


def test_a_row_of_parties_does_not_hide_the_solo_players_they_need():
    queue = Queue(players=6, team_size=3)
    queue.join(rating=990)
    for index in range(60):
        queue.join(None, None, rating=1000 + index)
    assert queue.tick() == []
    queue.join(rating=1070)
    assert [match.gap for match in queue.tick()] == [80]


def test_a_distant_match_is_held_for_a_closer_one():
    hold = {"matchmaking-hold-seconds": 5, "matchmaking-hold-joins-per-minute": 0}
    queue = Queue(players=3, elo=hold)
    ann, _, cid = queue.join("A"), queue.join("B"), queue.join("C", rating=1100)
    assert queue.why(ann) == Wait("hold", cid, 5)
    assert queue.run(2) == []
    queue.join("D", rating=1025)
    queue.join("E", rating=1200)
    queue.join("F", rating=1200)
    assert queue.run(9) == [(3, "A B D"), (5, "C E F")]


def test_explains_each_wait():
    queue = Queue(players=4, team_size=2)
    ann = queue.join("A", "B", ip="10.0.0.1")

    def with_a_party(**traits):
        return queue.why(queue.draft(queue.player(**traits), queue.player(**traits)))

    assert queue.why(ann) == Wait("alone")
    assert queue.why(queue.draft(queue.player())) == Wait("need-players", needed=1)
    assert with_a_party() == Wait("ready", ann)
    assert with_a_party(rating=1250) == Wait("gap", ann, 30)
    assert with_a_party(rating=1601) == Wait("out-of-range", ann)
    assert with_a_party(ip="10.0.0.1") == Wait("same-ip", ann)


def test_a_newcomer_is_the_only_one_to_search(monkeypatch):
    queue = Queue(players=4, team_size=2)
    for index in range(200):
        queue.join(rating=700 * index)
    queue.tick()
    searchers, search = [], mmr_teams.LineupSearch
    monkeypatch.setattr(mmr_teams, "LineupSearch", lambda *a: searchers.append(a[2]) or search(*a))
    newcomer = queue.join(rating=70_001)
    queue.run(200)
    assert searchers == [newcomer]


def test_a_crowd_on_one_address_does_not_hide_the_others():
    queue = Queue(players=8)
    for index in range(700):
        queue.join(rating=1000 + index / 10, ip="10.0.0.1" if index % 100 != 50 else None)
    assert len(queue.tick()) == 1
