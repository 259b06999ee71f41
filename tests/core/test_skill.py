"""The hidden skill, in the model and in a running network."""

import random

import pytest

from daemon.config import plain
from daemon.core import api, reports
from daemon.core.model.events import MatchFound
from daemon.core.model.records import Belief, Standing
from daemon.core.rating import skill
from daemon.store.reads import ReadProfile
from tests.core.networks import NO_REMATCH_WAIT, fight, matches, network, queue, ratings, said

BY_SKILL = NO_REMATCH_WAIT | {"pair-by": "skill"}
KITS = {"sumo": {}, "boxing": {}, "casual": {"rated": False}, "race": {"rounds-to-win": 3}}


def general(net, player):
    return skill.unpack(net.store.query(ReadProfile(player.id)).skill).general


@pytest.mark.parametrize("seed", range(20))
def test_a_match_moves_winners_up_shrinks_doubt_and_can_be_undone(seed):
    rng = random.Random(seed)
    count, size = rng.choice([(2, 1), (2, 3), (5, 1)])
    sides = [
        [Belief(rng.gauss(0, 200), rng.uniform(500, 20000), 0.0, 3600.0) for _ in range(size)]
        for _ in range(count)
    ]
    scores = [(one, other, 1.0) for one in range(count) for other in range(one + 1, count)]
    taught = skill.lessons(sides, scores)
    assert all(it.general > 0 for it in taught[0])
    assert all(it.general < 0 for it in taught[-1])
    assert skill.win_chance(*sides[:2]) + skill.win_chance(*sides[1::-1]) == pytest.approx(1)
    for lesson in (each for side in taught for each in side):
        known = skill.Skill(lesson.before.general, lesson.before.general_variance)
        known.learn("kit", lesson, 1.0)
        assert known.variance < lesson.before.general_variance
        known.learn("kit", lesson.undone(), 1.0)
        assert (known.general, known.variance) == pytest.approx(
            (lesson.before.general, lesson.before.general_variance), abs=0.2
        )


def test_doubt_grows_with_time_up_to_a_newcomers():
    known = skill.Skill(100.0, 900.0, at=1.0)
    doubts = [known.belief("kit", days * 86400).general_variance for days in (1, 100, 10_000)]
    assert doubts[0] < doubts[1] < doubts[2] == skill.GENERAL_VARIANCE


def test_champions_meet_in_a_kit_that_has_no_ratings_and_after_a_rotation():
    net = network(KITS, elo=BY_SKILL)
    champion = {"sumo": Standing(2100, wins=300, losses=100)}
    players = [
        net.join(name, standings=champion if "Pro" in name else {})
        for name in ("Pro1", "New1", "Pro2", "New2")
    ]
    net.admin(api.RotateSeason())
    net.advance(2)
    queue("casual", *players)
    net.advance()
    assert sorted(map(sorted, matches(net))) == [["New1", "New2"], ["Pro1", "Pro2"]]


def test_under_skill_a_rating_moves_against_the_opponents_skill():
    net = network(KITS, elo=BY_SKILL)
    ann, bob = (net.join(name, standings={"boxing": Standing(1800)}) for name in ("Ann", "Bob"))
    fight(net, "sumo", ann, bob)
    net.win(ann)
    assert ratings(net, ann)["sumo"] == pytest.approx(1031.7, abs=0.1)
    assert ratings(net, bob)["sumo"] == pytest.approx(999.7, abs=0.1)


def test_it_learns_once_from_a_queued_match_and_a_void_takes_that_back():
    net = network(KITS)
    ann, bob = net.join("Ann"), net.join("Bob")
    played = fight(net, "casual", ann, bob)
    result = played.server.finish(played, played.placings([played.side_of(ann.id)]))
    learnt = general(net, ann)
    played.server.send(result)
    assert general(net, ann) == learnt == -general(net, bob) > 0
    net.admin(api.VoidMatch(played.order.match))
    assert general(net, ann) == 0


def test_it_learns_nothing_from_a_challenge_or_from_one_address():
    net = network(KITS)
    ann, twin, _ = net.join("Ann", ip="10.9.9.9"), net.join("Twin", ip="10.9.9.9"), net.join("Bob")
    fight(net, "casual", ann, twin)
    net.win(ann)
    net.admin(api.StartMatch("sumo", (("Ann",), ("Bob",))))
    net.advance(3)
    net.win(ann)
    assert net.store.query(ReadProfile(ann.id)).skill == ""


def test_a_sweep_teaches_more_than_a_close_match():
    def after(rounds_lost):
        net = network(KITS)
        ann, bob = net.join("Ann"), net.join("Bob")
        played = fight(net, "race", ann, bob)
        played.score[played.side_of(bob.id)] = rounds_lost
        net.win(ann)
        return general(net, ann)

    assert after(0) > after(2) > 0


def test_throwing_unrated_matches_buys_no_easy_rated_ones():
    net = network(KITS, elo=BY_SKILL | {"matchmaking-ignore-elo": True})
    thrower = net.join("Thrower", standings={"sumo": Standing(1600)})
    for number in range(30):
        fight(net, "casual", thrower, stranger := net.join(f"P{number}"))
        net.win(stranger)
    queue("sumo", thrower)
    assert general(net, thrower) < 100
    assert reports.explain(net.core, "Thrower").queues[0].ticket.rating == 1500


def test_a_player_never_sees_the_number():
    net = network(KITS, elo=BY_SKILL)
    ann = net.join("Ann", standings={"boxing": Standing(2345)})
    queue("sumo", ann, net.join("Bob"))
    net.advance(2)
    ann.type("/queue why")
    assert "similar" in plain(ann.action_bar).lower()
    assert "much stronger or weaker" in said(ann)
    assert max(it.skill for it in reports.explain(net.core, "Ann").skills) > 2000


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kit",
    [
        {"players": 4, "team-size": 2},
        {"players": 3},
        {"players": 4, "mode": "priority-score"},
        {"players": 4, "mode": "groups"},
    ],
)
def test_nobody_within_range_starves_while_closer_newcomers_keep_coming(kit, seed):
    rng, net = random.Random(seed), network({"kit": kit})
    queue("kit", net.join("Odd", rating=1000 + rng.randint(60, 140), level=rng.randint(10, 18)))
    for second in range(62):
        with net.at_once():
            crowd = [
                net.join(f"P{second}-{n}", rating=rng.randint(995, 1000))
                for n in range(kit["players"])
            ]
        queue("kit", *crowd)
        net.advance()
        if net.players["Odd"].id not in {it.id for it in net.core.queues.waiting}:
            break
    assert any("Odd" in names for names in matches(net))
    assert max(wait for found in net.events_of(MatchFound) for wait in found.waits) <= 61
