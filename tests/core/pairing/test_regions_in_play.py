"""Regions in a running network, where servers report them and players move between servers."""

from daemon.core.model.events import MatchFound
from tests.core.networks import config, matches, network, party, queue, said

KITS = {"sumo": {}, "doubles": {"players": 4, "team-size": 2}}


def two_regions(**sections):
    """The EU is the busier, and only its arena has room, so a match there needs a transfer."""
    net = network(KITS, **sections)
    net.add_server("eu", region="eu", capacity=0)
    net.add_server("eu-arena", region="eu", load=0.6, lobby_spawn=False)
    net.add_server("na", region="na", load=0.1)
    return net


def servers(net):
    return [found.server for found in net.events_of(MatchFound)]


def test_queues_parties_and_challenges_play_in_their_own_region():
    net = two_regions()
    a, b, c, d, e, f, g, h = (net.join(name, "eu", ping=20) for name in "ABCDEFGH")
    queue("sumo", a, b)
    party(c, d)
    queue("doubles", c, e, f)
    g.type("/duel H sumo")
    h.type("/duel accept G")
    net.advance(4)
    assert servers(net) == ["eu-arena"] * 3


def test_a_shorter_distance_after_a_reload_lets_load_decide():
    net = two_regions()
    ann, bob = (net.join(name, "eu", ping=20) for name in ("Ann", "Bob"))
    net.reload(config(KITS, regions={"distances": {"eu": {"na": 30}}}))
    queue("sumo", ann, bob)
    net.advance()
    assert servers(net) == ["na"]


def test_the_wait_for_another_region_is_explained_and_outlasts_a_restart():
    net = two_regions()
    ann, bob = net.join("Ann", "eu"), net.join("Bob", "na")
    queue("sumo", ann, bob)
    net.advance(20)
    net.restart()
    net.advance(5)
    ann.type("/queue why")
    assert "Other regions open to you in 20" in said(ann)
    net.advance(19)
    assert not matches(net)
    net.advance(1)
    assert matches(net) == [{"Ann", "Bob"}]


def test_a_waiting_player_takes_the_region_of_the_lobby_that_they_move_to():
    net = two_regions()
    ann, bob = net.join("Ann", "eu"), net.join("Bob", "na")
    queue("sumo", ann, bob)
    net.advance(2)
    net.servers["eu"].move(ann, net.servers["na"])
    net.advance(2)
    assert servers(net) == ["na"]


def test_those_who_wait_follow_their_server_into_another_region():
    net = two_regions()
    queue("sumo", net.join("Ann", "eu"), net.join("Bob", "na"))
    net.advance(2)
    net.servers["na"].set_status(region="EU")
    net.advance()
    assert matches(net) == [{"Ann", "Bob"}]
