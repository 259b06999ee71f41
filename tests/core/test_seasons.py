from contextlib import suppress

import pytest

from daemon.core import api
from daemon.core.features.season.requests import ReadSeasons
from daemon.core.model.events import SeasonBegan
from tests.core.networks import fight, kits_of, network, queue, ratings, refusals, said

ADMIN = ["kitqueue.help", "kitqueue.admin.season", "kitqueue.admin.lock", "kitqueue.admin.reload"]


def seasons(net):
    return [season.number for season in net.store.query(ReadSeasons())]


def test_a_rotation_locks_drains_resolves_archives_resets_and_unlocks():
    net = network(season={"keep": 0.5})
    ann, bob, cid, dee, eve = (net.join(name) for name in ("Ann", "Bob", "Cid", "Dee", "Eve"))
    fight(net, "sumo", cid, dee)
    net.interrupt(cid, chance=0.75)
    fight(net, "sumo", ann, bob)
    queue("boxing", eve)
    net.admin(api.RotateSeason())
    net.advance(100)
    eve.type("/qq")
    assert (kits_of(net, eve), refusals(net), seasons(net)) == ([], ["locked"], [1])
    net.win(ann)
    net.advance(3)
    assert [ratings(net, ann), ratings(net, cid)] == [{"sumo": 1016}, {"sumo": 1008}]
    assert [ratings(net, ann, 2), ratings(net, cid, 2)] == [{"sumo": 1008}, {"sumo": 1004}]
    assert "Season 2 has begun" in said(eve)
    queue("sumo", ann)
    assert net.core.players.by_id[ann.id].tickets["sumo"].rating == 1008
    eve.type("/leaderboard sumo 1 1")
    assert "1. Ann Gold I 1016" in said(eve)


def test_a_match_that_outlasts_the_drain_is_stopped_and_an_admins_lock_stays():
    net = network(season={"drain-seconds": 90})
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo", ann, bob)
    net.admin(api.Lock())
    net.admin(api.RotateSeason())
    net.advance(92)
    assert (ann.fight, seasons(net), net.core.seasons.is_locked()) == (None, [2, 1], True)


class KilledError(Exception):
    pass


@pytest.mark.parametrize("after_the_commit", [False, True])
@pytest.mark.parametrize("step", range(1, 5))
def test_killed_at_any_step_a_rotation_finishes_once(step, after_the_commit, monkeypatch):
    net = network(season={"keep": 0.5, "rotate-at": "2026-01-01 00:02"})
    ann, bob, cid, dee = (net.join(name) for name in ("Ann", "Bob", "Cid", "Dee"))
    fight(net, "sumo", ann, bob)
    net.interrupt(ann, chance=0.75)
    fight(net, "sumo", cid, dee)
    apply, commits = net.store.apply, []

    def apply_until_killed(batch):
        commits.append(batch)
        answers = apply(batch) if len(commits) != step or after_the_commit else None
        if len(commits) == step:
            raise KilledError
        return answers

    monkeypatch.setattr(net.store, "apply", apply_until_killed)
    kills = 0
    for action in (lambda: net.advance(200), lambda: net.win(cid), lambda: net.advance(200)):
        with suppress(KilledError):
            action()
            continue
        kills += 1
        net.restart()
    net.advance(200)
    assert (kills, seasons(net), net.core.seasons.is_locked()) == (1, [2, 1], False)
    assert [ratings(net, ann, 2), ratings(net, cid, 2)] == [{"sumo": 1004}, {"sumo": 1008}]
    assert net.store.verify() == ()


def test_a_schedule_counts_down_and_repeats():
    net = network(season={"rotate-at": "2026-01-03 01:00+01:00", "every-days": 7})
    ann = net.join("Ann")
    net.advance(2 * 86400 + 1)
    notices = [f"Season 1 ends in {left}." for left in ("1d", "1h", "10m", "1m")]
    net.advance(1)
    assert ann.read_chat() == [*notices, "Season 2 has begun!"]
    net.advance(14 * 86400)
    assert [event.season for event in net.events_of(SeasonBegan)] == [2, 3, 4]


def test_an_unrated_fight_runs_on_through_a_rotation_and_delays_nothing():
    net = network({"sumo": {"rated": False}, "boxing": {}})
    ann, bob, cid, dee = (net.join(name) for name in ("Ann", "Bob", "Cid", "Dee"))
    running = fight(net, "sumo", ann, bob)
    queue("sumo", cid, dee)
    net.advance(1)
    net.admin(api.RotateSeason())
    net.advance(2)
    assert (seasons(net), net.core.seasons.is_locked()) == ([2, 1], False)
    assert (ann.fight is running, cid.fight is not None) == (True, True)
    net.win(ann)
    assert ("You won" in said(ann), net.store.verify()) == (True, ())


def test_in_game_a_rotation_needs_the_permission_the_scope_and_the_seasons_number():
    net = network()
    ann, op = net.join("Ann"), net.join("Op", permissions=ADMIN)
    ann.type("/kitqueue season rotate 1")
    op.type("/kitqueue season rotate")
    net.disconnect(op.host)
    net.connect(op.host, scopes=frozenset({"coins"}))
    op.type("/kitqueue season rotate 1")
    net.advance(5)
    assert (seasons(net), "permission" in said(ann), "admin scope" in said(op)) == ([1], True, True)
    net.restart()
    for _ in range(2):
        op.type("/kitqueue season rotate 1")
        net.advance(5)
    op.read_chat()
    op.type("/kitqueue season list")
    assert op.read_chat() == ["Season 2: since 2026-01-01", "Season 1: 2026-01-01 to 2026-01-01"]
