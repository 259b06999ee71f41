"""Reloads, locks, new seasons and pairing reach everyone, though they take a slice at a time."""

from functools import partial

import pytest

from daemon.core.api import Lock, RotateSeason
from daemon.core.model.records import Standing
from daemon.core.pairing import arbiter
from daemon.core.state import clock
from tests.core.networks import KITS, config, kits_of, matches, network, queue, said

CROWD = 12


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(clock, "_ITEMS_PER_STEP", 2)


def waiting_crowd(net):
    """Too far apart in rating to pair."""
    crowd = [net.join(f"P{number}", rating=1000 * number + 500) for number in range(CROWD)]
    queue("sumo", *crowd)
    queue("boxing", *crowd)
    return crowd


def test_a_changed_mode_pairs_all_who_waited_under_the_old_one():
    net = network()
    crowd = waiting_crowd(net)
    net.reload(config(KITS | {"sumo": {"mode": "priority-score", "players": 2}}))
    assert net.core.clock.backlog
    crowd[0].type("/lq")
    crowd[-1].type("/lq")
    net.advance(1)
    assert set().union(*matches(net)) == {player.name for player in crowd[1:-1]}


def test_a_removed_kit_turns_everyone_out_and_pairs_nobody():
    net = network()
    crowd = waiting_crowd(net)
    queue("boxing", net.join("Twin", rating=1000 * CROWD - 500))
    net.reload(config({"sumo": KITS["sumo"]}))
    net.advance(1)
    assert not matches(net)
    assert all(kits_of(net, player) == ["sumo"] for player in crowd)
    assert all("no longer exists" in said(player) for player in crowd)


def test_a_lock_pairs_nobody_who_is_still_to_be_turned_out():
    net = network()
    crowd = waiting_crowd(net)
    queue("boxing", net.join("Twin", rating=1000 * CROWD - 500))
    net.admin(Lock())
    net.advance(1)
    assert not matches(net)
    assert not any(kits_of(net, player) for player in crowd)


def test_a_new_season_gives_everyone_its_ratings():
    net = network()
    crowd = waiting_crowd(net)
    net.admin(RotateSeason(keep=0))
    net.advance(5)
    queue("sumo", *crowd)
    players = net.core.players.by_id
    assert {players[player.id].tickets["sumo"].rating for player in crowd} == {1000}


def test_a_kit_paired_by_skill_follows_a_change_to_another_kit():
    sumo = {"elo": {"pair-by": "skill"}}
    net = network({"sumo": sumo, "boxing": {}})
    ann = net.join("Ann", standings={"boxing": Standing(rating=2000, experience=50)})
    queue("sumo", ann)
    ticket = net.core.players.by_id[ann.id].tickets["sumo"]
    as_a_champion = ticket.rating
    net.reload(config({"sumo": sumo, "boxing": {"elo": {"starting-rating": 2000}}}))
    assert as_a_champion > ticket.rating == pytest.approx(1000, abs=100)


def test_a_kit_paired_by_skill_follows_another_that_is_removed_and_put_back():
    kits = {"sumo": {"elo": {"pair-by": "skill"}}, "boxing": {}}
    net = network(kits)
    ann = net.join("Ann", standings={"boxing": Standing(rating=2000, experience=50)})
    queue("sumo", ann)
    queue("boxing", ann)
    ticket = net.core.players.by_id[ann.id].tickets["sumo"]
    as_a_champion = ticket.rating
    net.reload(config({"sumo": kits["sumo"]}))
    net.advance(1)
    assert ticket.rating < as_a_champion
    net.reload(config(kits))
    net.advance(1)
    assert ticket.rating == pytest.approx(as_a_champion)


def test_a_tick_finds_no_more_matches_than_it_may_and_later_ones_find_the_rest():
    net = network()
    queue("sumo", *(net.join(f"P{number}") for number in range(CROWD)))
    net.core.tick = partial(net.core.tick, most=2)
    net.advance(1)
    assert len(net.core.claims.by_match) == 2
    net.advance(20)
    assert len(matches(net)) == CROWD // 2


def test_a_tick_that_is_abandoned_runs_no_more_rules(monkeypatch):
    monkeypatch.setattr(arbiter, "_DECISIONS_PER_STEP", 1)
    net = network()
    queue("sumo", *(net.join(f"P{number}") for number in range(CROWD)))
    steps = net.core.tick(net.now + 1)
    while not net.core.claims.by_match:
        next(steps)
    pool = net.core.queues.by_kit["sumo"].pool
    before = list(pool.tickets())
    steps.close()
    assert list(pool.tickets()) == before
