"""The radius that follows the traffic, and the one with no ceiling."""

import random
from itertools import pairwise

import pytest

from daemon.core.pairing import traffic
from tests.core.networks import network
from tests.core.networks import queue as enqueue
from tests.core.pairing.harness import Queue

FOLLOW = {"matchmaking-follow-traffic": True}


def after_a_rush(**kit):
    """A queue in which forty players from 900 to 1100 have just found their matches."""
    queue = Queue(elo=FOLLOW, **kit)
    queue.crowd = [queue.join(rating=900 + 5 * number).members[0] for number in range(40)]
    queue.run(1)
    assert not queue.waiting
    return queue


def radius(queue, ticket):
    return queue.pool.reach(ticket, queue.now).high - ticket.rating


@pytest.mark.parametrize("gap", [0, 200, 290, 450, 600])
def test_the_only_two_players_meet_at_once_every_time(gap):
    queue = Queue(elo=FOLLOW | {"matchmaking-radius-rule": "narrower"})
    pair = queue.player("A"), queue.player("B", rating=1000 + gap)
    for second in range(1, 30):
        for player in pair:
            queue.enter(player)
        assert queue.run(second) == [(second, "A B")]


def test_a_busy_queue_waits_for_someone_closer():
    queue = after_a_rush()
    ann = queue.join("A")
    queue.join("B", rating=1120)
    assert queue.run(5) == []
    assert queue.why(ann).reason == "gap"
    queue.join("C", rating=1030)
    assert queue.run(6) == [(6, "A C")]


def test_a_busy_queue_is_not_choosy_for_a_champion_who_has_no_equal():
    queue = after_a_rush()
    queue.join("A")
    queue.join("B", rating=1450)
    assert queue.run(2) == [(2, "A B")]


@pytest.mark.parametrize(
    ("seconds", "are_online", "matches"),
    [(0, True, 0), (0, False, 1), (traffic.WINDOW_SECONDS, True, 1)],
)
def test_a_rush_is_forgotten_once_it_is_old_or_has_logged_out(seconds, are_online, matches):
    queue = after_a_rush()
    queue.now += seconds
    for player in () if are_online else queue.crowd:
        player.server = None
    queue.join("A", rating=900)
    queue.join("B", rating=1100)
    assert len(queue.tick()) == matches


def test_those_who_are_on_their_way_to_an_arena_still_count():
    queue = after_a_rush()
    for player in queue.crowd:
        player.server, player.travel_until = None, queue.now + 10
    queue.join("A", rating=900)
    queue.join("B", rating=1100)
    assert not queue.tick()


def test_if_the_traffic_stops_the_configured_radius_applies_a_minute_late():
    queue = after_a_rush()
    queue.join("A", rating=850)
    queue.join("B", rating=1150)
    assert queue.run(300) == [(1 + 60 + 45, "A B")]


def test_a_match_of_more_players_may_span_more():
    duels, doubles = after_a_rush(), after_a_rush(players=4, team_size=2)
    assert radius(doubles, doubles.join()) == pytest.approx(3 * radius(duels, duels.join()))


@pytest.mark.parametrize("seed", range(10))
def test_the_band_says_exactly_who_is_matched(seed):
    rng, queue, formed = random.Random(seed), Queue(elo=FOLLOW, rated=False), 0

    def within_reach(one, other):
        return abs(one.rating - other.rating) <= max(radius(queue, one), radius(queue, other))

    def check(proposal):
        assert within_reach(*proposal.tickets)

    for _ in range(400):
        for _ in range(rng.choice([0, 0, 1])):
            queue.join(rating=round(rng.gauss(1000, 250)))
        formed += len(queue.tick(check))
        left = sorted(queue.waiting, key=lambda ticket: ticket.key)
        assert not any(within_reach(*pair) for pair in pairwise(left))
    assert formed > 40


def test_the_traffic_that_is_remembered_is_bounded():
    seen, queue = traffic.Traffic(), Queue()
    for _ in range(3 * traffic.MOST_REMEMBERED):
        seen.note(queue.player(), 1000, 0)
    width = traffic.SHARED_WIDTH / (1 + traffic.MOST_REMEMBERED)
    assert seen.starting_radius("new", 1000) == traffic.TIGHTEST + width


@pytest.mark.parametrize("follows", [False, True])
@pytest.mark.parametrize(
    ("kit", "meet"),
    [({"rated": False}, True), ({}, False), ({"rated": False, "stake": 5}, False)],
)
def test_by_skill_the_last_two_meet_in_the_end_if_nothing_is_at_stake(kit, meet, follows):
    queue = Queue(elo={"pair-by": "skill", "matchmaking-follow-traffic": follows}, **kit)
    queue.join("A")
    queue.join("B", rating=1900)
    assert bool(queue.run(300)) == meet


@pytest.mark.parametrize(("idle_seconds", "is_paired"), [(30, False), (60, True)])
def test_two_alone_in_a_queue_wait_only_for_those_who_have_just_fought(idle_seconds, is_paired):
    elo = {"matchmaking-follow-traffic": True, "anti-boost": {"recent-opponent-seconds": 0}}
    net = network(elo=elo)
    crowd = [net.join(f"P{rating}", rating=rating) for rating in range(850, 1400, 25)]
    enqueue("sumo", *crowd)
    net.advance(3)
    for fight in net.fights:
        fight.server.finish(fight, [1, 1])
    net.advance(idle_seconds)
    enqueue("sumo", weak := net.join("Weak", rating=850), net.join("Strong", rating=1400))
    net.advance(4)
    assert bool(weak.fight) == is_paired
