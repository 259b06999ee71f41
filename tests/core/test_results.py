import pytest

from daemon.core import api
from daemon.core.model.events import MatchClosed
from daemon.core.model.storage import Settle
from daemon.store.reads import ReadAudit
from plugin_protocol import messages as wire
from tests.core.networks import (
    RESULT_IS_KEPT,
    coins,
    fight,
    network,
    queue,
    ratings,
    refusals,
    said,
)

KITS = {
    "sumo": {"name": "Sumo"},
    "long": {"name": "Long", "rounds-to-win": 3, "on-quit": "suspend"},
    "cash": {"name": "Cash", "stake": 100},
    "race": {"mode": "groups", "players": 3, "stake": 10},
}
DAY = 86400


@pytest.fixture
def net():
    with network(
        KITS, unfinished={"info-url": "https://example.com/rules", "max-per-player": 1}
    ) as net:
        yield net
        assert net.store.verify() == ()


@pytest.fixture
def ann(net):
    return net.join("Ann", coins=100)


@pytest.fixture
def bob(net):
    return net.join("Bob", coins=100)


def result(net, played, winner, server=None, **changes):
    placings = played.placings([played.side_of(winner.id)])
    fields = played.report() | {"placings": placings} | changes
    return net.request(server or played.server, wire.MatchResult, **fields)


def test_a_result_that_arrives_twice_counts_once(net, ann, bob):
    played = fight(net, "cash", ann, bob)
    net.win(ann)
    assert isinstance(result(net, played, bob), wire.Ack)
    assert (ratings(net, ann), coins(net, ann), coins(net, bob)) == ({"cash": 1016}, 200, 0)


def test_only_the_hosting_server_can_report_and_placings_must_fit(net, ann, bob):
    played = fight(net, "sumo", ann, bob)
    result(net, played, ann, server=net.add_server("other"))
    assert result(net, played, ann, placings=[1]).code == "invalid-placings"
    assert result(net, played, ann, match="nonsense").code == "unknown-match"
    assert net.events_of(MatchClosed) == []


def test_a_result_is_not_acknowledged_before_it_is_stored(net, ann, bob):
    played = fight(net, "sumo", ann, bob)
    net.set_store_up(False)
    net.win(ann)
    assert (len(played.server.unacknowledged), said(ann)) == (1, RESULT_IS_KEPT)
    net.restart()
    assert (played.server.unacknowledged, ratings(net, ann)) == ({}, {"sumo": 1016})


def test_a_late_result_replaces_the_automatic_one_and_spent_coins_become_a_debt(net, ann, bob):
    played = fight(net, "cash", ann, bob)
    played.health = {ann.id: 0.9, bob.id: 0.3}
    played.server.progress(played)
    net.disconnect(played.server)
    net.advance(60 + 600)
    assert ratings(net, ann) == {"cash": pytest.approx(1008)}
    assert net.admin(api.Withdraw("Ann", 150, "shop")).outcome == "done"
    net.win(bob)
    net.connect(played.server)
    assert ratings(net, ann) == {"cash": pytest.approx(984)}
    assert (coins(net, ann), coins(net, bob)) == (-150, 200)
    assert "replaces the automatic one" in said(ann)


def test_a_server_that_was_only_out_of_reach_carries_on(net, ann, bob):
    played = fight(net, "cash", ann, bob)
    net.disconnect(played.server)
    net.advance(120)
    net.connect(played.server)
    net.advance(3600)
    assert net.events_of(MatchClosed) == []
    net.win(ann)
    assert coins(net, ann) == 200


def test_resume_needs_both_starts_from_the_score_and_voids_the_old_attempt(net, ann, bob):
    old = fight(net, "long", ann, bob)
    old.score[old.side_of(ann.id)] = 2
    bob.quit()
    assert [line.link for line in ann.chat if line.link] == ["https://example.com/rules"]
    net.join("Bob")
    assert "is unfinished" in said(bob)
    ann.type("/resume")
    net.advance(5)
    assert (ann.fight, "Ann wants to finish" in said(bob)) == (None, True)
    bob.type("/resume ann")
    net.advance(2)
    assert (ann.fight.score, ann.fight.order.attempt) == (old.score, 2)
    result(net, old, bob)
    net.win(ann)
    assert ratings(net, ann) == {"long": 1016}


def test_the_limit_of_unfinished_matches_refuses_a_join(net, ann, bob):
    fight(net, "sumo", ann, bob)
    net.interrupt(ann)
    queue("long", ann)
    assert refusals(net) == ["too-many-unfinished"]


def test_an_opponent_who_stays_away_cannot_keep_a_player_out(net, ann, bob):
    fight(net, "long", ann, bob)
    bob.quit()
    ann.type("/resume")
    net.advance(600)
    queue("sumo", ann)
    assert refusals(net) == []


def test_a_banned_player_cannot_resume_a_rated_match(net, ann, bob):
    fight(net, "sumo", ann, bob)
    net.interrupt(ann)
    ann.type("/resume")
    net.admin(api.Ban("Ann"))
    for player in (bob, ann):
        player.type("/resume")
    net.advance(5)
    assert (ann.fight, refusals(net)) == (None, ["banned"])


def test_a_quitter_cannot_void_a_free_for_all():
    net = network({"brawl": {"players": 3, "on-quit": "suspend"}})
    ann, bob, cid = (net.join(name) for name in ("Ann", "Bob", "Cid"))
    fight(net, "brawl", ann, bob, cid)
    cid.quit()
    net.win(ann)
    assert ratings(net, cid) == {"brawl": 984}


def test_a_deadline_survives_restart_and_the_outcome_waits_for_an_offline_player(net, ann, bob):
    fight(net, "sumo", ann, bob)
    net.interrupt(ann, chance=0.75)
    bob.quit()
    net.restart(downtime=DAY)
    ann.read_chat()
    net.advance(2 * DAY - 1)
    assert said(ann).count("is unfinished") == 2
    net.advance(1)
    assert ratings(net, bob) == {"sumo": 992}
    assert "resolved on your 25% chance" in said(net.join("Bob"))
    bob.quit()
    net.join("Bob")
    assert said(bob) == ""


def test_the_inbox_tells_the_outcome(net, ann, bob):
    fight(net, "sumo", ann, bob)
    bob.quit()
    assert net.join("Bob").read_chat() == [
        "While you were away:",
        "You lost Sumo against Ann.",
        "Your Sumo rating changed by -16.",
    ]


def test_an_overdue_match_waits_a_minute_after_a_start(net, ann, bob):
    fight(net, "cash", ann, bob)
    net.interrupt(ann)
    net.restart(downtime=DAY)
    net.advance(59)
    assert coins(net, ann) == 0
    net.advance(1)
    assert coins(net, ann) == 100


def test_an_unfinished_free_for_all_is_voided_and_refunded(net, ann, bob):
    fight(net, "race", ann, bob, net.join("Cid", coins=10))
    net.interrupt(ann)
    assert (coins(net, ann), ratings(net, ann)) == (100, {})


def test_an_eliminated_player_may_queue_while_the_rest_fight_on(net, ann, bob):
    played = fight(net, "race", ann, bob, net.join("Cid", coins=10))
    played.server.eliminate(played, bob.id)
    net.restart()
    fight(net, "sumo", bob, net.join("Dee"))
    net.win(ann)
    assert "You placed 3 of 3" in said(bob)
    assert net.core.players.by_id[bob.id].in_match


def test_voiding_reverses_ratings_and_coins_once_and_is_audited(net, ann, bob):
    match = fight(net, "cash", ann, bob).order.match
    net.win(ann)
    outcomes = [net.admin(api.VoidMatch(each)).outcome for each in (match, match, "other")]
    assert outcomes == ["done", "conflict", "unknown"]
    assert (ratings(net, ann), coins(net, ann), coins(net, bob)) == ({"cash": 1000}, 100, 100)
    assert [entry.action for entry in net.store.query(ReadAudit(0, 10))] == [
        "void",
        "void",
    ]  # One for each player.


def test_releasing_a_stuck_player_frees_both_and_resolving_closes_the_match(net, ann, bob):
    match = fight(net, "cash", ann, bob).order.match
    net.admin(api.Release("Ann"))
    assert not any(player.in_match for player in net.core.players.by_id.values())
    assert net.admin(api.ResolveMatch(match)).outcome == "done"
    assert coins(net, ann) == 100


def test_a_set_rating_moves_a_waiting_player_at_once(net, ann, bob):
    net.admin(api.SetRating("Bob", "sumo", 2000))
    queue("sumo", ann, bob)
    net.advance(5)
    assert net.admin(api.SetRating("Bob", "sumo", float("nan"))).outcome == "invalid"
    assert net.admin(api.SetRating("Nobody", "sumo", 1)).outcome == "unknown"
    assert ann.title is None
    net.admin(api.SetRating("bob", "sumo", 1100))
    net.advance(3)
    assert ann.fight


def test_erasing_waits_until_the_player_has_left_and_has_no_open_match(net, ann, bob):
    match = fight(net, "long", ann, bob).order.match
    outcomes = [net.admin(api.Erase("Bob")).outcome]
    bob.quit()
    outcomes.append(net.admin(api.Erase("Bob")).outcome)
    net.admin(api.ResolveMatch(match))
    outcomes += [net.admin(api.Erase("Bob")).outcome for _ in range(2)]
    assert outcomes == ["conflict", "conflict", "done", "unknown"]
    ann.read_chat()
    ann.type("/history")
    assert "Bob" not in said(ann)


def test_a_bridges_coins_are_safe_to_retry_and_need_the_scope(net, ann):
    def move(server, key, amount):
        return net.request(server, wire.MoveCoins, key=key, player=ann.id, amount=amount)

    assert [move(ann.host, "a", 5).coins for _ in range(2)] == [105, 105]
    assert move(ann.host, "a", 6).code == "key-reused"
    assert move(ann.host, "b", -106).code == "insufficient-coins"
    other = net.add_server("other")
    net.disconnect(other)
    net.connect(other, scopes=frozenset())
    assert move(other, "c", 1).code == "forbidden"


def test_every_view_shows_the_same_rating(net, ann, bob):
    net.admin(api.SetRating("Ann", "sumo", 1030))
    fight(net, "sumo", ann, bob)
    net.win(ann)
    assert ann.read_chat()[1:] == [
        "Your Sumo rating: 1045 (+14.6)",
        "Rank up! You are now Gold II in Sumo.",
    ]
    for line, row in [
        ("/stats ann", "Sumo: Gold II 1045 #1 | 1 won, 0 lost | K/D 1/0"),
        ("/leaderboard sumo", "1. Ann Gold II 1045 | 1 won, 0 lost"),
        ("/lb", "2. Bob Gold I 996 | 0 won, 1 lost"),
        ("/history", "Lost Sumo against Ann (-14.6) 1s ago"),
    ]:
        bob.type(line)
        assert row in bob.read_chat()
    values = net.request(ann.host, wire.GetPlaceholders, player=ann.id).values
    assert (values["rating_sumo"], values["coins"]) == ("1045", "100")


def test_a_result_that_the_store_cannot_take_strands_nobody_and_counts_later(net, ann, bob):
    played, apply = fight(net, "sumo", ann, bob), net.store.apply

    def apply_all_but_settlements(batch):
        for request in batch:
            if isinstance(request.op, Settle):
                net.core.handle(api.Failed(request.id), net.now)
        return apply([request for request in batch if not isinstance(request.op, Settle)])

    net.store.apply = apply_all_but_settlements
    net.win(ann)
    assert (len(played.server.unacknowledged), net.core.matches.playing) == (1, {})
    net.store.apply = apply
    net.disconnect(played.server)
    net.connect(played.server)
    assert (played.server.unacknowledged, ratings(net, ann)) == ({}, {"sumo": 1016})
