"""Kits that no server hosts, matches that fit no arena, and players on the wrong server."""

import pytest

from daemon.config import plain
from daemon.core.model.events import Alert, ClaimCancelled
from tests.core.networks import KITS, fight, kits_of, network, party, queue, refusals, said


def test_a_kit_that_no_server_hosts_is_closed_and_never_picked():
    net = network()
    net.add_server("lobby", kits=["boxing"])
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann)
    assert (refusals(net), said(ann)) == (
        ["kit-not-hosted"],
        "Sumo is closed: no server has an arena for it.",
    )
    ann.type("/queue")
    ann.click(ann.menu.items[0].slot)
    icons = {plain(item.name): item.icon for item in ann.menu.items}
    assert icons["Sumo"] == "barrier" != icons["Boxing"]
    ann.type("/qq")
    ann.type("/qq")
    assert kits_of(net, ann) == ["boxing"]
    ann.type("/duel Bob")
    assert "challenges you to Boxing" in said(bob)


def test_a_restarting_arena_costs_no_place_and_closes_its_kits_only_if_it_stays_away():
    net = network()
    net.add_server("lobby", capacity=0)
    arena = net.add_server("arena", lobby_spawn=False)
    ann, bob = net.join("Ann"), net.join("Bob")
    net.crash(arena)
    queue("sumo", ann)
    net.advance(200)
    queue("sumo", bob)
    assert (kits_of(net, ann), refusals(net)) == (["sumo"], ["kit-not-hosted"])


def test_a_match_that_fits_no_arena_stops_nobody_elses():
    net = network()
    server = net.add_server("lobby")
    ann, bob, cat, dan, eve = map(net.join, ["Ann", "Bob", "Cat", "Dan", "Eve"])
    party(ann, bob, cat)
    server.arena = "unfit"
    for _ in range(3):
        ann.type("/party ffa sumo")
    assert said(cat).count("no arena fits it") == 3
    assert net.events_of(Alert) == []
    server.arena = "ready"
    fight(net, "sumo", dan, eve)


def test_a_queue_whose_matches_fit_no_arena_is_left_rather_than_tried_for_ever():
    net = network()
    net.add_server("lobby").arena = "unfit"
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("boxing", ann)
    queue("sumo", ann, bob)
    net.advance(30)
    assert len(net.events_of(ClaimCancelled)) == 1
    assert (kits_of(net, ann), kits_of(net, bob)) == (["boxing"], [])


@pytest.fixture
def proxied():
    net = network(KITS, queue={"dodge-cooldown-seconds": [30], "transfer-timeout-seconds": 10})
    lobby = net.add_server("lobby", capacity=0)
    net.add_server("arena", lobby_spawn=False)
    return net, lobby, net.join("Ann"), net.join("Bob")


@pytest.mark.parametrize("seconds_later", [0, 9])
def test_logging_out_after_the_transfer_is_ordered_is_a_dodge(proxied, seconds_later):
    net, lobby, ann, bob = proxied
    lobby.transfers = "ignored"
    queue("sumo", ann, bob)
    net.advance(1)
    lobby.move(ann, net.servers["arena"])
    net.advance(seconds_later)
    bob.quit()
    net.advance(15)
    queue("sumo", net.join("Bob"))
    assert refusals(net) == ["cooldown"]
    assert (ann.server, kits_of(net, ann)) == (lobby, ["sumo"])


def test_nobody_is_blamed_when_the_arena_turns_everyone_away(proxied):
    net, lobby, ann, bob = proxied
    lobby.transfers = "lost"
    queue("sumo", ann, bob)
    net.advance(20)
    lobby.transfers = "obeyed"
    queue("sumo", net.join("Ann"), net.join("Bob"))
    assert refusals(net) == []


def test_an_order_says_where_each_fighter_came_from(proxied):
    net, _, ann, bob = proxied
    order = fight(net, "sumo", ann, bob).order
    assert [fighter.home for side in order.sides for fighter in side] == ["lobby", "lobby"]


def test_someone_on_an_arena_server_is_sent_to_the_lobby_once_there_is_one():
    net = network()
    net.add_server("arena", lobby_spawn=False)
    ann = net.join("Ann")
    net.advance(60)
    assert ann.server is net.servers["arena"]
    assert net.add_server("lobby", capacity=0) is ann.server


def test_a_match_is_hosted_in_its_players_region_though_another_is_quieter():
    net = network()
    net.add_server("eu-lobby", capacity=0, region="eu")
    net.add_server("eu-arena", lobby_spawn=False, region="eu", load=0.6)
    net.add_server("na-arena", lobby_spawn=False, region="na")
    ann, bob = net.join("Ann"), net.join("Bob")
    ann.type("/duel Bob")
    bob.type("/duel accept")
    net.advance(3)
    assert ann.server.name == "eu-arena"


def test_logging_in_and_out_again_on_the_way_to_a_match_is_still_a_dodge(proxied):
    net, lobby, ann, bob = proxied
    lobby.transfers = "ignored"
    queue("sumo", ann, bob)
    net.advance(1)
    lobby.move(ann, net.servers["arena"])
    bob.quit()
    net.advance(8)
    net.join("Bob").quit()
    net.advance(20)
    queue("sumo", net.join("Bob"))
    assert refusals(net) == ["cooldown"]


@pytest.mark.parametrize("down_first", [True, False])
def test_fighters_go_home_while_the_store_is_down_and_hear_their_result_later(proxied, down_first):
    net, lobby, ann, bob = proxied
    fight(net, "sumo", ann, bob)
    with net.at_once():
        if down_first:
            net.set_store_up(False)
        net.win(ann)
        net.set_store_up(False)
    net.advance(6)
    assert (ann.server, bob.server) == (lobby, lobby)
    net.set_store_up(True)
    assert "You won Sumo" in said(ann)


def test_an_arena_that_turns_everyone_away_is_passed_over_only_if_there_is_another(proxied):
    net, lobby, ann, bob = proxied
    lobby.transfers = "lost"
    for alerts in [], ["arena-failed"]:
        queue("sumo", ann, bob)
        net.advance(20)
        assert [alert.code for alert in net.events_of(Alert)] == alerts
        net.join("Ann"), net.join("Bob")
        net.add_server(f"other-{len(alerts)}", lobby_spawn=False)
