import random
from statistics import fmean

import pytest

from daemon.core.pairing.lineup import Lineup
from daemon.core.pairing.pool import Proposal
from tests.core.pairing.harness import Queue, size, spell


def line_up(queue, tickets):
    lineup = Lineup(queue.kit, queue.guard)
    for ticket in tickets:
        lineup.add(ticket, queue.now)
    return lineup


def match_of(queue, lineup=None):
    lineup = lineup or line_up(queue, queue.waiting)
    proposal = Proposal(tuple(lineup.tickets), lineup.sides())
    queue.check(proposal)
    return proposal


def unevenness(queue, sides):
    means = [fmean(player.rating(queue.kit) for player in side) for side in sides]
    return max(map(len, sides)) - min(map(len, sides)), round(max(means) - min(means), 4)


@pytest.mark.parametrize(("players", "team_size"), [(4, 2), (6, 3), (10, 5), (8, 2), (9, 3)])
def test_agrees_with_trying_every_seating(players, team_size):
    rng = random.Random(players)
    queue = Queue(players=players, team_size=team_size)
    for _ in range(100):
        queue.waiting.clear()
        wanted = rng.randint(2, players)
        while len(queue.waiting) < wanted:
            queue.stir(rng, team_size)
        lineup, taken = Lineup(queue.kit, queue.guard), []
        for ticket in queue.waiting:
            fits = queue.seatable([*taken, ticket])
            assert lineup.add(ticket, queue.now) == fits
            taken += [ticket] * fits
        assert lineup.has_opponents == queue.has_opponents(taken)
        if lineup.has_opponents:
            best = min(
                unevenness(queue, [[p for t in side for p in t.members] for side in sides])
                for sides in queue.seatings(taken)
                if len(sides) > 1
            )
            found = unevenness(queue, match_of(queue, lineup).sides)
            assert found == best if players == 2 * team_size else found[0] == best[0]


def test_solo_players_are_split_as_evenly_as_their_ratings_allow():
    queue = Queue(players=4, team_size=2)
    for name, rating in zip("ABCD", (900, 1000, 1100, 1200), strict=True):
        queue.join(name, rating=rating)
    assert spell(match_of(queue)) == "AD BC"


def test_two_on_one_address_are_team_mates():
    queue = Queue(players=4, team_size=2)
    queue.join("A", rating=900, ip="10.0.0.1")
    queue.join("B", rating=900, ip="10.0.0.1")
    queue.join("C", rating=1100)
    queue.join("D", rating=1100)
    assert spell(match_of(queue)) == "AB CD"


def test_in_a_free_for_all_a_party_on_one_address_are_each_their_own_side():
    queue = Queue(mode="groups", players=3)
    queue.join("A", "B", ip="10.0.0.1")
    queue.join("C")
    assert spell(match_of(queue)) == "A B C"


@pytest.mark.parametrize(
    ("present", "sizes"), [(2, [1, 1]), (3, [1, 1, 1]), (5, [2, 3]), (6, [3, 3]), (9, [3, 3, 3])]
)
def test_a_smaller_match_has_the_fewest_sides_that_are_most_equal(present, sizes):
    queue = Queue(mode="groups", players=16, team_size=4)
    for _ in range(present):
        queue.join()
    assert sorted(map(len, match_of(queue).sides)) == sizes


@pytest.mark.parametrize("team_size", [4, 16, 64])
def test_the_biggest_matches_are_even_too(team_size):
    rng = random.Random(team_size)
    queue = Queue(players=128, team_size=team_size)
    while size(queue.waiting) < 128:
        count = rng.choice([1, 1, 1, 2, 3]) if size(queue.waiting) < 100 else 1
        queue.enter(*(queue.player(rating=rng.gauss(1000, 200)) for _ in range(count)))
    size_gap, rating_gap = unevenness(queue, match_of(queue).sides)
    assert size_gap == 0
    assert rating_gap < {4: 100, 16: 5, 64: 1}[team_size]
