import pytest

from daemon.core.api import Ban, Lock, Refresh, Unlock, VoidMatch
from daemon.core.model.records import Standing
from daemon.core.model.storage import SaveMatch, Settle
from tests.core.networks import (
    KITS,
    config,
    fight,
    kits_of,
    matches,
    network,
    party,
    queue,
    refusals,
    said,
)


@pytest.mark.parametrize(
    ("kit", "rules", "traits", "reason"),
    [
        ({"permission": "vip.sumo"}, {}, {}, "no-permission"),
        ({"stake": 10}, {}, {"coins": 9}, "not-enough-coins"),
        ({}, {"wins-for-rated": 3}, {"standings": {"old": Standing(wins=2)}}, "not-enough-wins"),
        ({}, {"max-ping": 100}, {"ping": 101}, "ping-too-high"),
    ],
)
def test_an_owners_limits_refuse_with_a_message(kit, rules, traits, reason):
    net = network({"sumo": kit}, queue=rules)
    ann = net.join("Ann", **traits)
    queue("sumo", ann)
    assert (refusals(net), kits_of(net, ann), len(ann.read_chat())) == ([reason], [], 1)


def test_limits_are_inclusive():
    kit, rules = {"stake": 10, "permission": "vip"}, {"wins-for-rated": 3, "max-ping": 100}
    net = network({"sumo": kit}, queue=rules)
    granted = ["kitqueue.queue", "vip"]
    ann = net.join(
        "Ann", coins=10, ping=100, standings={"sumo": Standing(wins=3)}, permissions=granted
    )
    queue("sumo", ann)
    assert kits_of(net, ann) == ["sumo"]


def test_the_limit_on_kits_still_lets_a_player_leave():
    net = network(queue={"max-kits": 1})
    ann = net.join("Ann")
    for kit in ("sumo", "boxing", "sumo", "boxing"):
        queue(kit, ann)
    assert (refusals(net), kits_of(net, ann)) == (["too-many-kits"], ["boxing"])


def test_a_near_miss_gets_a_suggestion_and_names_ignore_case_and_spaces():
    net = network({"uhc": {"name": "&aBuild UHC"}, **KITS})
    ann = net.join("Ann")
    queue("smuo", ann)
    assert said(ann) == "There is no kit called smuo. Did you mean sumo?"
    ann.type("/QUEUE  build uhc ")
    assert kits_of(net, ann) == ["uhc"]


def test_completion_offers_only_what_the_player_may_use():
    net = network({"secret": {"enabled": False}, **KITS})
    ann, op = net.join("Ann"), net.join("Op", permissions=["kitqueue.help", "kitqueue.admin.lock"])
    assert net.complete(ann, "/q S") == ["sumo"]
    assert net.complete(ann, "/queue sumo ") == []
    assert net.complete(ann, "/party invite o") == ["Op"]
    assert net.complete(ann, "/kitqueue ") == []
    assert net.complete(op, "/kitqueue ") == ["lock", "unlock"]


def test_quickqueue_prefers_a_real_opponent_and_never_a_stake():
    kits = {"home": {}, "far": {}, "near": {}, "cash": {"stake": 1}, "empty": {}}
    net = network(kits)
    queue("home", net.join("Sibling", ip="192.0.2.1"))
    queue("far", net.join("Far", rating=2000))
    queue("near", net.join("Near", rating=1100))
    queue("cash", net.join("Rich", coins=5))
    ann = net.join("Ann", ip="192.0.2.1", coins=5)
    for _ in kits:
        ann.type("/qq")
    joined = kits_of(net, ann)
    assert (joined[0], set(joined[1:3]), joined[3:]) == ("near", {"home", "far"}, ["empty"])
    assert refusals(net) == ["no-kit"]


def test_quickqueue_passes_over_kits_that_no_server_hosts():
    net = network({f"kit{number}": {} for number in range(20)})
    net.add_server("lobby", kits=["kit7"])
    ann = net.join("Ann")
    ann.type("/qq")
    assert kits_of(net, ann) == ["kit7"]


def test_requeue_survives_logout_and_restart_and_skips_a_closed_kit():
    net = network({"archer": {}, **KITS})
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("boxing", ann)
    queue("archer", ann)
    fight(net, "sumo", ann, bob)
    net.win(ann)
    ann.quit()
    net.restart()
    net.admin(Lock("archer"))
    net.join("Ann").type("/rq")
    assert (kits_of(net, ann), refusals(net)) == (["boxing", "sumo"], ["locked"])


def test_a_match_that_never_started_leaves_no_snapshot():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann, bob)
    net.advance(1)
    bob.quit()
    ann.type("/lq")
    ann.type("/rq")
    assert kits_of(net, ann) == []


def requeued(net, player, restarts=False):
    if restarts:
        net.restart()
    player.type("/lq")
    player.type("/rq")
    kits = kits_of(net, player)
    player.type("/lq")
    return kits


@pytest.mark.parametrize("restarts", [False, True])
def test_requeue_follows_a_match_that_was_played_after_the_clock_was_set_back(restarts):
    net = network()
    ann, bob, cat = net.join("Ann"), net.join("Bob"), net.join("Cat")
    fight(net, "boxing", ann, bob)
    net.win(ann)
    net.restart(downtime=-3600)
    fight(net, "sumo", ann, cat)
    net.win(ann)
    assert requeued(net, ann, restarts) == ["sumo"]


@pytest.mark.parametrize("refused", [(SaveMatch,), (SaveMatch, Settle)])
def test_a_start_that_the_store_refused_leaves_no_snapshot(refused):
    net = network()
    ann, bob, cat = net.join("Ann"), net.join("Bob"), net.join("Cat")
    fight(net, "boxing", ann, bob)
    net.win(ann)
    net.fails = lambda request: isinstance(request.op, refused)
    queue("sumo", ann, cat)
    net.advance(3)
    assert "could not be started" in said(ann)
    assert requeued(net, ann) == ["boxing"]


@pytest.mark.parametrize("restarts", [False, True])
def test_requeue_follows_the_last_match_that_was_found_whichever_closes_last(restarts):
    net = network()
    ann, bob, cat = net.join("Ann"), net.join("Bob"), net.join("Cat")
    fight(net, "boxing", ann, bob)
    net.interrupt(ann)
    assert requeued(net, ann, restarts) == ["boxing"]
    fight(net, "sumo", ann, cat)
    net.win(ann)
    assert requeued(net, ann, restarts) == ["sumo"]
    net.advance(30 * 86400)
    assert not net.core.matches.open
    assert requeued(net, ann, restarts) == ["sumo"]


@pytest.mark.parametrize(("waits", "kits"), [(False, ["sumo"]), (True, ["boxing"])])
def test_a_duel_changes_what_requeue_joins_only_for_a_player_who_was_waiting(waits, kits):
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo", ann, bob)
    net.win(ann)
    if waits:
        queue("boxing", ann)
    bob.type("/duel Ann sumo")
    ann.type("/duel accept")
    net.advance(3)
    net.win(ann)
    net.restart()
    ann.type("/rq")
    assert kits_of(net, ann) == kits


def test_a_lock_on_one_kit_survives_restart_and_spares_the_others():
    net = network()
    ann = net.join("Ann")
    queue("sumo", ann)
    queue("boxing", ann)
    net.admin(Lock("Sumo"))
    net.restart()
    queue("sumo", ann)
    assert (kits_of(net, ann), refusals(net)) == (["boxing"], ["locked"])
    net.admin(Unlock())
    queue("sumo", ann)
    assert kits_of(net, ann) == ["boxing", "sumo"]


def test_a_ban_ends_rated_waits_only():
    net = network({"sumo": {}, "fun": {"rated": False}})
    ann = net.join("Ann")
    queue("sumo", ann)
    queue("fun", ann)
    net.admin(Ban("ann"))
    assert kits_of(net, ann) == ["fun"]
    assert "banned from rated play" in said(ann)


def test_while_the_store_is_down_joins_are_refused_and_then_it_recovers():
    net = network()
    net.set_store_up(False)
    ann = net.join("Ann", rating=1234)
    queue("sumo", ann)
    net.set_store_up(True)
    queue("sumo", ann)
    assert refusals(net) == ["unavailable"]
    assert net.core.players.by_id[ann.id].tickets["sumo"].rating == 1234


def test_a_reload_swaps_a_mode_and_drops_a_kit_while_people_wait():
    net = network()
    ann, bob = net.join("Ann", level=2), net.join("Bob", rating=2000, level=36)
    queue("sumo", ann, bob)
    queue("boxing", ann)
    net.advance(19)
    net.reload(config({"sumo": {"mode": "priority-score", "players": 2}}))
    assert "boxing no longer exists" in said(ann)
    net.advance(1)
    assert matches(net) == [{"Ann", "Bob"}]


def test_a_restart_keeps_kits_waits_and_parties():
    net = network({"teams": {"players": 4, "team-size": 2}, **KITS})
    ann, bob, cid = net.join("Ann"), net.join("Bob"), net.join("Cid")
    party(bob, ann)
    queue("teams", bob)
    queue("boxing", cid)
    queue("sumo", cid)
    net.advance(40)
    net.restart(downtime=10)
    net.advance(1)
    assert "00:51" in ann.action_bar
    assert "00:51" in cid.action_bar
    assert (kits_of(net, ann), kits_of(net, cid)) == (["teams"], ["boxing", "sumo"])
    assert net.core.parties.leader_of(ann.id) == bob.id


def test_why_names_the_cause_but_no_address_or_person():
    net = network()
    ann, bob = net.join("Ann", ip="192.0.2.7"), net.join("Bob", ip="192.0.2.7")
    queue("sumo", ann, bob)
    queue("boxing", ann, net.join("Cid", rating=1200))
    net.advance(5)
    ann.read_chat()
    ann.type("/queue why")
    assert ann.read_chat() == [
        "Sumo: the nearest player shares your connection, so you cannot be opponents.",
        "Boxing: the nearest opponent comes within your range in 10s.",
    ]


def test_exempt_addresses_and_missing_ones_may_meet():
    net = network(elo={"anti-boost": {"exempt-ips": ["192.0.2.0/24"]}})
    queue("sumo", net.join("Ann", ip="192.0.2.7"), net.join("Bob", ip="::ffff:192.0.2.7"))
    queue("boxing", net.join("Cid", ip=None), net.join("Dee", ip=None))
    net.advance(1)
    assert matches(net) == [{"Ann", "Bob"}, {"Cid", "Dee"}]


def test_recent_opponents_survive_a_restart():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo", ann, bob)
    net.win(ann)
    net.restart()
    queue("boxing", ann, bob)
    net.advance(119)
    assert len(matches(net)) == 1
    net.advance(1)
    assert len(matches(net)) == 2


def test_recent_opponents_survive_a_void_and_a_restart():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    match = fight(net, "sumo", ann, bob).order.match
    net.win(ann)
    assert net.admin(VoidMatch(match)).outcome == "done"
    net.restart()
    queue("boxing", ann, bob)
    net.advance(119)
    assert len(matches(net)) == 1


def test_recent_opponents_survive_a_profile_that_loads_before_the_result_is_stored():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo", ann, bob)
    net.fails = lambda request: isinstance(request.op, Settle)
    net.win(ann)
    net.handle(Refresh(None))
    net.fails = lambda _: False
    net.advance(20)
    queue("boxing", ann, bob)
    net.advance(99)
    assert len(matches(net)) == 1
    net.advance(1)
    assert len(matches(net)) == 2


def test_a_busy_kit_holds_a_distant_pair_for_someone_closer():
    net = network(elo={"matchmaking-hold-seconds": 5, "matchmaking-hold-joins-per-minute": 2})
    queue("sumo", net.join("Ann"), net.join("Bob", rating=1100))
    net.advance(2)
    queue("sumo", net.join("Cid", rating=1025), net.join("Dee", rating=1200))
    net.advance(2)
    assert matches(net) == [{"Ann", "Cid"}]
    net.advance(1)
    assert matches(net)[1] == {"Bob", "Dee"}


@pytest.mark.parametrize(("first", "second"), [("duel", "score"), ("score", "duel")])
def test_between_modes_the_oldest_ticket_wins_and_the_loser_proposes_again(first, second):
    net = network({"duel": {}, "score": {"mode": "priority-score", "players": 2}})
    ann, bob, cid, dee = (net.join(name) for name in ("Ann", "Bob", "Cid", "Dee"))
    queue(first, bob, ann)
    queue(second, ann, cid, dee)
    net.advance(1)
    assert matches(net) == [{"Ann", "Bob"}, {"Cid", "Dee"}]


def test_between_modes_the_larger_match_wins():
    net = network({"duel": {}, "race": {"mode": "groups", "players": 3}})
    ann, bob, cid, dee = (net.join(name) for name in ("Ann", "Bob", "Cid", "Dee"))
    queue("duel", bob, ann)
    queue("race", ann, cid, dee)
    net.advance(1)
    assert matches(net) == [{"Ann", "Cid", "Dee"}]


@pytest.mark.parametrize("closing", ["lock", "kit lock", "reload"])
def test_closing_a_crowded_queue_takes_slices_but_nobody_is_paired_meanwhile(closing):
    net = network()
    with net.at_once():
        crowd = [net.join(f"P{number}") for number in range(450)]
    with net.at_once():
        queue("sumo", *crowd)
    if closing == "reload":
        net.reload(config({"sumo": {"queue": False}}))
    else:
        net.admin(Lock("sumo" if closing == "kit lock" else None))
    assert 0 < len(net.core.queues.waiting) < 450
    crowd[-1].quit()
    net.advance(1)
    assert (matches(net), net.core.queues.waiting) == ([], {})
    assert all(len(player.read_chat()) == 2 for player in crowd[:-1])
