import random
from fractions import Fraction
from itertools import count

import pytest

from daemon.core.pairing.kdtree import KDTree
from daemon.core.pairing.pool import Wait
from daemon.core.pairing.score import player_score
from tests.core.pairing.harness import Queue, size, spell

SMALLER = {"min-players": 3, "max-wait-seconds": 12}


def priority(rules=None, **kit):
    return Queue(mode="priority-score", priority_score=rules or {}, **kit)


def by_the_spec(queue):
    """The matches of this tick, in exact arithmetic and with no index. Only levels score here."""
    rules, left, matches = queue.kit.priority_score, queue.waiting[:], []

    def place(ticket):
        level, ping = (sum(getattr(p, key) for p in ticket.members) for key in ("level", "ping"))
        axes = (Fraction(level, 2), ping * Fraction(str(rules.ping_weight)))
        return [round(axis / len(ticket.members), 6) for axis in axes]

    places = {ticket: place(ticket) for ticket in left}

    def search(ticket):
        wait = queue.now - ticket.since
        reach = 10 + 2 * min(wait // 5, 4) + 6 * max(0, wait // 5 - 4)
        squares = {
            other: sum((a - b) ** 2 for a, b in zip(places[ticket], places[other], strict=True))
            for other in left
            if other is not ticket and other.members[0].platform == ticket.members[0].platform
        }
        taken = [ticket]
        for other in sorted(squares, key=lambda other: (squares[other], other.sequence)):
            if squares[other] <= reach**2 and queue.seatable([*taken, other]):
                taken.append(other)
        overdue = rules.min_players and wait >= rules.max_wait_seconds
        enough = size(taken) >= (rules.min_players if overdue else queue.kit.players)
        return taken if enough and queue.has_opponents(taken) else None

    def turn(ticket):
        is_overdue = queue.now - ticket.since >= 60
        return ticket.since if is_overdue else queue.now, places[ticket][0], ticket.sequence

    left.sort(key=turn)
    while taken := next(filter(None, map(search, left)), None):
        matches.append(frozenset(taken))
        left = [ticket for ticket in left if ticket not in taken]
    return set(matches)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rules", [{}, SMALLER, {"ping-weight": 0.1}])
@pytest.mark.parametrize(("players", "team_size"), [(3, 1), (5, 1), (4, 2), (6, 3)])
def test_agrees_with_a_plain_reading(players, team_size, rules, seed):
    rng = random.Random(seed)
    recent = {"anti-boost": {"recent-opponent-seconds": 23}}
    queue = priority(rules, players=players, team_size=team_size, elo=recent)
    played = 0
    for _ in range(120):
        queue.stir(rng, team_size if team_size > 1 else 3, most_waiting=14)
        queue.has_room = rng.random() < 0.9
        queue.now += 1
        expected = by_the_spec(queue) if queue.has_room else set()
        queue.now -= 1
        assert {frozenset(match.tickets) for match in queue.tick()} == expected
        played += len(expected)
        for ticket in queue.waiting if queue.has_room else ():
            assert queue.why(ticket).reason != "ready"
    assert played > 3


@pytest.mark.parametrize(
    ("level", "standing", "score"),
    [
        (17, {"kills": 17, "deaths": 10, "wins": 43, "losses": 57}, 9.096),
        (0, {"kills": 4}, 1.2),
        (0, {}, 0),
    ],
)
def test_the_score(level, standing, score):
    queue = priority()
    player = queue.player(level=level, standing=standing)
    assert player_score(queue.kit, player) == pytest.approx(score)


@pytest.mark.parametrize(("gap", "at"), [(10, 1), (10.5, 5), (18, 20), (24, 25), (91, 85)])
def test_the_range_widens_slowly_and_then_fast(gap, at):
    queue = priority(players=2)
    low = queue.join("A", level=2, standing={"kills": 1, "deaths": 3})
    high = queue.join("B", level=int(2 + 2 * gap), standing={"kills": 1, "deaths": 3})
    assert queue.why(low) == (Wait("gap", high, at) if at > 1 else Wait("ready", high))
    assert queue.run(100) == [(at, "A B")]


def test_those_left_by_a_lost_proposal_are_proposed_again():
    queue = priority(players=2)
    claimed_elsewhere, *_ = (queue.join(name) for name in "ABC")
    [lost] = queue.offers()
    queue.leave(claimed_elsewhere)
    queue.pool.decline(lost)
    assert [spell(proposal) for proposal in queue.offers()] == ["B C"]


def test_explains_each_wait():
    queue = priority(SMALLER, players=4)
    ann = queue.join("A", ip="10.0.0.1")
    queue.join("M", platform="mobile")
    assert queue.why(ann) == Wait("alone")
    assert queue.why(queue.draft(queue.player(ip="10.0.0.1"))) == Wait("same-ip", ann)
    rival = queue.player()
    queue.met(rival, ann.members[0])
    assert queue.why(queue.draft(rival)) == Wait("recent-opponent", ann, 120)
    queue.join("B")
    assert queue.why(ann) == Wait("need-players", needed=1)
    queue.run(5)
    assert queue.why(queue.join("C")) == Wait("need-players", None, 7, 1)
    assert queue.run(20) == [(12, "A B C")]


def test_a_range_that_stops_widening_is_out_of_range():
    queue = priority({"fast-widen": 0}, players=2)
    low, high = queue.join(), queue.join(level=100)
    assert queue.why(low) == Wait("out-of-range", high)
    assert queue.run(200) == []


@pytest.fixture
def searches(monkeypatch):
    """Counts up from how many searches there were."""
    counter, nearest = count(), KDTree.nearest
    monkeypatch.setattr(KDTree, "nearest", lambda *args: (next(counter), nearest(*args))[1])
    return counter


@pytest.mark.parametrize("rules", [{}, SMALLER])
def test_a_crowd_on_one_address_does_not_search_until_a_match_is_possible(rules, searches):
    queue = priority(rules, players=4)
    for _ in range(2000):
        queue.join(ip="10.0.0.1")
    for _ in range(3):
        assert queue.tick() == []
        queue.join()
    assert len(queue.tick()) == 1
    assert next(searches) == 1


def test_a_newcomer_stirs_only_those_in_range(searches):
    queue = priority(players=3)
    for index in range(1000):
        queue.join(level=100 * index)
    queue.tick()
    queue.join(level=5004)
    queue.tick()
    queue.tick()
    assert next(searches) == 1000 + 2


@pytest.mark.parametrize("team_size", [1, 2])
def test_a_crowd_searches_once_for_all_while_others_are_out_of_range(team_size, searches):
    queue = priority(players=4, team_size=team_size)
    for index in range(1000):
        queue.join(**{"ip": "10.0.0.1"} if index >= 3 else {"level": 1000 * (index + 1)})
    queue.tick()
    queue.join(ip="10.0.0.1")
    queue.tick()
    assert next(searches) == 3 + 1 + 1


@pytest.mark.parametrize("seed", range(3))
def test_the_short_cuts_around_a_crowd_change_no_match(seed):
    rng = random.Random(seed)
    queue = priority({"min-players": 3, "max-wait-seconds": 30}, players=4)
    played = 0
    for _ in range(60):
        if len(queue.waiting) < 30:
            for _ in range(3):
                queue.join(ip="10.0.0.1", level=rng.choice([0, 0, 40]))
        queue.stir(rng, largest_party=2)
        queue.now += 1
        expected = by_the_spec(queue)
        queue.now -= 1
        assert {frozenset(match.tickets) for match in queue.tick()} == expected
        played += len(expected)
    assert played
