from daemon.core.api import Drain
from daemon.core.model.events import Alert, MatchFound, MatchStarted
from tests.core.networks import coins, fight, kits_of, matches, network, queue, refusals, said


def lobby_and_arenas(net, **arena):
    net.add_server("lobby", capacity=0)
    near = net.add_server("near", lobby_spawn=False, **arena)
    return near, net.add_server("far", lobby_spawn=False, load=0.5, **arena)


def test_both_get_a_title_and_a_loading_bar_and_a_clone_needs_no_delay():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann, bob)
    net.advance(1)
    assert "Match found" in ann.title.title
    assert "Ann" in bob.title.subtitle
    assert "Loading" in ann.action_bar
    ann.host.arena = "cloned"
    cid, dee = net.join("Cid"), net.join("Dee")
    queue("sumo", cid, dee)
    net.advance(1)
    assert (ann.fight, bool(cid.fight), cid.action_bar) == (None, True, "")


def test_players_go_to_the_arena_and_come_home():
    net = network()
    lobby_and_arenas(net)
    ann, bob = net.join("Ann"), net.join("Bob")
    assert fight(net, "sumo", ann, bob).server.name == "near"
    net.win(ann)
    assert (ann.host.name, bob.host.name) == ("lobby", "lobby")
    assert "Your Sumo rating: 1016 (+16)" in said(ann)


def test_a_failing_server_is_backed_off_and_the_next_one_hosts():
    net = network()
    near, _ = lobby_and_arenas(net)
    near.arena = "failed"
    assert fight(net, "sumo", net.join("Ann"), net.join("Bob")).server.name == "far"
    near.arena = "ready"
    fight(net, "sumo", net.join("Cid"), net.join("Dee"))
    net.advance(3)
    fight(net, "sumo", net.join("Eve"), net.join("Fay"))
    assert [found.server for found in net.events_of(MatchFound)] == ["near", "far", "near"]
    assert "arena-failed" in [alert.code for alert in net.events_of(Alert)]


def test_when_no_arena_comes_everyone_is_back_with_their_wait_and_stake():
    net = network({"cash": {"stake": 10}})
    ann, bob = net.join("Ann", coins=10), net.join("Bob", coins=10)
    ann.host.arena = "silent"
    queue("cash", ann, bob)
    net.advance(5)
    assert coins(net, ann) == 0
    net.advance(17)
    assert (coins(net, ann), kits_of(net, ann), kits_of(net, bob)) == (10, ["cash"], ["cash"])
    assert "00:22" in ann.action_bar
    ann.host.arena = "ready"
    net.advance(10)
    assert ann.fight


def test_capacity_is_respected_and_a_drained_server_gets_nothing():
    net = network()
    lobby_and_arenas(net, capacity=1)
    net.admin(Drain("far"))
    players = [net.join(f"P{number}") for number in range(4)]
    queue("sumo", *players)
    net.advance(10)
    assert len(matches(net)) == 1
    players[3].type("/queue why")
    assert "no server has a free arena" in said(players[3])
    net.win(players[0])
    net.advance(1)
    assert [found.server for found in net.events_of(MatchFound)] == ["near", "near"]


def test_a_drain_outlasts_a_reconnect_and_ends_with_the_restart():
    net = network()
    server = fight(net, "sumo", net.join("Ann"), net.join("Bob")).server
    net.admin(Drain(server.name))
    draining = []
    for outage in (net.disconnect, net.crash):
        outage(server)
        net.connect(server)
        draining.append(net.core.servers.connected[server.name].draining)
    assert draining == [True, False]


def test_dodging_earns_a_growing_cooldown_that_is_forgotten():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann)

    def dodge():
        queue("sumo", bob)
        net.advance(1)
        bob.quit()
        net.join("Bob")
        return net.core.cooldowns.seconds_left(bob.id)

    assert [dodge(), dodge()] == [0, 30]
    queue("sumo", bob)
    assert refusals(net) == ["cooldown"]
    net.advance(30)
    assert dodge() == 120
    ann.type("/lq")
    net.advance(3600)
    queue("sumo", ann)
    assert dodge() == 0


def test_a_lost_server_is_nobodys_dodge():
    net = network(queue={"dodge-cooldown-seconds": [60]})
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann, bob)
    net.advance(1)
    net.disconnect(ann.host)
    net.connect(ann.host)
    net.advance(3)
    assert ann.fight


def test_a_ready_check_starts_only_when_all_accept():
    net = network(queue={"ready-check-seconds": 10, "dodge-cooldown-seconds": [30]})
    ann, bob, cid = net.join("Ann"), net.join("Bob"), net.join("Cid")
    queue("sumo", ann, bob)
    net.advance(1)
    ann.type("/queue accept")
    bob.type("/lq")
    assert "Ann" not in bob.title.subtitle
    net.advance(10)
    assert (kits_of(net, ann), kits_of(net, bob), net.events_of(MatchStarted)) == (["sumo"], [], [])
    assert "queue again in 30s" in said(bob)
    queue("sumo", cid)
    net.advance(1)
    queue("accept", ann, cid)
    net.advance(2)
    assert ann.fight


def test_stakes_of_a_claim_that_a_crash_cut_short_are_returned():
    net = network({"cash": {"stake": 10}})
    ann, bob = net.join("Ann", coins=10), net.join("Bob", coins=10)
    queue("cash", ann, bob)
    net.advance(1)
    net.restart()
    assert (coins(net, ann), kits_of(net, ann), net.store.verify()) == (10, ["cash"], ())
