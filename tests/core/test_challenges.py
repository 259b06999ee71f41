"""/duel, /rematch, a party's own matches, ordered matches, and /block."""

from daemon.core import api
from daemon.core.model.events import MatchFound
from plugin_protocol.messages import Ack, OrderMatch
from tests.core.networks import coins, fight, kits_of, matches, network, party, queue, ratings, said


def test_a_duel_crosses_servers_and_risks_nothing():
    net = network({"sumo": {"stake": 50}})
    for name in "east", "west":
        net.add_server(name)
    ann, bob = net.join("Ann", "east", coins=50), net.join("Bob", "west", coins=50)
    ann.type("/duel bob sumo")
    bob.type(bob.chat[-1].command)
    net.advance(3)
    assert ann.fight is bob.fight is not None
    net.win(ann)
    assert (ratings(net, ann), coins(net, ann), coins(net, bob)) == ({}, 50, 50)
    assert (ann.server.name, bob.server.name) == ("east", "west")
    assert fight(net, "sumo", ann, bob).order.rated  # They are no recent opponents.


def test_a_challenge_lapses_and_cannot_be_used_to_spam():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    for _ in range(3):
        ann.type("/duel Bob")
    assert said(bob).count("challenges you") == 1
    net.advance(61)
    bob.type("/duel accept Ann")
    assert "run out" in said(bob)
    ann.type("/duel Bob")
    bob.type("/duel decline")
    bob.read_chat()
    ann.type("/duel Bob")
    assert (said(bob), matches(net)) == ("", [])
    for number in range(6):
        ann.type(f"/duel {net.join(f'P{number}').name}")
    assert "too many" in said(ann)


def test_a_rematch_starts_when_both_have_asked():
    net = network(queue={"result-buttons": True})
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "boxing", ann, bob)
    net.win(ann)
    assert [line.command for line in ann.chat if line.command] == ["/requeue", "/rematch"]
    ann.type("/rematch")
    net.advance(3)
    assert ann.fight is None
    bob.type("/rematch")
    net.advance(3)
    assert (ann.fight.order.kit, ann.fight.order.rated) == ("boxing", False)


def test_a_challenge_that_cannot_start_costs_no_place_in_a_queue():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("boxing", ann)
    ann.host.arena = "failed"
    ann.type("/duel Bob sumo")
    bob.type("/duel accept")
    assert (len(matches(net)), kits_of(net, ann)) == (1, ["boxing"])


def test_a_party_splits_evenly_or_fights_for_itself():
    net = network()
    leader, *others = (net.join(f"P{it}", rating=it) for it in (1600, 1500, 900, 800))
    party(leader, *others)
    others[0].type("/party split sumo")
    assert matches(net) == []
    leader.type("/party split sumo")
    net.advance(3)
    sides = [sorted(each.name for each in side) for side in leader.fight.order.sides]
    assert sorted(sides) == [["P1500", "P900"], ["P1600", "P800"]]
    net.win(leader)
    leader.type("/party ffa boxing")
    net.advance(3)
    assert len(leader.fight.sides) == 4


def test_a_bridge_orders_a_match_only_among_the_free_and_with_the_scope():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")

    def order(*sides):
        return net.request(ann.host, OrderMatch, kit="sumo", sides=[[it.id] for it in sides])

    assert order(ann, ann).code == "match-refused"
    assert isinstance(order(ann, bob), Ack)
    assert "cannot play" in order(ann, bob).message
    assert net.admin(api.StartMatch("sumo", (("Ann",), ("Nobody",)))).outcome == "unknown"
    net.disconnect(ann.host)
    net.connect(ann.host, scopes=())
    assert order(ann, bob).code == "forbidden"


def test_a_block_lasts_is_never_told_and_spares_rated_queues():
    net = network({"casual": {"rated": False}, "sumo": {}})
    ann, bob = net.join("Ann"), net.join("Bob")
    ann.type("/block bob")
    net.restart()
    ann.read_chat()
    for line in "/duel Ann", "/party invite Ann", "/queue casual":
        bob.type(line)
    assert said(ann) == ""
    queue("casual", ann)
    net.advance(30)
    bob.type("/queue why")
    assert (matches(net), "block" in said(bob).lower()) == ([], False)
    fight(net, "sumo", ann, bob)
    net.win(ann)
    queue("casual", ann, bob)
    ann.type("/unblock Bob")
    net.advance()
    assert [found.match.kit for found in net.events_of(MatchFound)] == ["sumo", "casual"]


def test_a_block_list_holds_twenty_five():
    net = network()
    ann = net.join("Ann")
    for number in range(26):
        ann.type(f"/block {net.join(f'P{number}').name}")
    assert ann.read_chat()[-1] == "You can block 25 players at most."


def test_two_leaders_bring_their_parties_but_a_member_fights_alone():
    net = network()
    ann, bob, cat, dan = map(net.join, ["Ann", "Bob", "Cat", "Dan"])
    party(ann, bob)
    party(cat, dan)
    ann.type("/duel Cat sumo")
    assert "challenges your party" in said(cat)
    cat.type("/duel accept")
    net.advance(3)
    assert ann.fight.sides == [[ann.id, bob.id], [cat.id, dan.id]]
    net.win(ann)
    bob.type("/duel Cat sumo")
    cat.type("/duel accept")
    net.advance(3)
    assert (bob.fight.sides, ann.fight) == ([[bob.id], [cat.id]], None)


def test_a_challenge_chooses_its_rounds_and_a_rematch_keeps_them():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    ann.type("/duel Bob boxing 101")
    assert "from 1 to 100" in said(ann)
    ann.type("/duel Bob boxing 3")
    assert "Boxing, first to 3" in said(bob)
    bob.type("/duel accept")
    for _ in range(2):
        net.advance(3)
        assert (ann.fight.order.kit, ann.fight.order.rounds_to_win) == ("boxing", 3)
        net.win(ann)
        ann.type("/rematch")
        bob.type("/rematch")


def test_a_withdrawn_challenge_cannot_be_accepted_or_used_to_spam():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    for _ in range(3):
        ann.type("/duel Bob")
        ann.type("/duel cancel")
    bob.type("/duel accept Ann")
    assert (said(bob).count("challenges you"), matches(net)) == (1, [])


def test_a_bare_accept_lists_several_challenges_to_click():
    net = network()
    ann, bob, cat = map(net.join, ["Ann", "Bob", "Cat"])
    bob.type("/duel Ann sumo")
    cat.type("/duel Ann boxing")
    ann.read_chat()
    ann.type("/duel accept")
    assert [line.command for line in ann.chat] == [f"/duel accept {it.id}" for it in (bob, cat)]
    ann.type(ann.chat[1].command)
    assert matches(net) == [{"Ann", "Cat"}]


def test_switching_challenges_off_outlasts_a_restart():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    bob.type("/duel off")
    net.restart()
    ann.type("/duel Bob")
    assert said(ann) == "Bob takes no challenges."
    bob.type("/duel on")
    ann.type("/duel Bob")
    assert "challenges you" in said(bob)


def test_a_lock_stops_players_challenges_but_not_an_admins_match():
    net = network()
    ann, _ = net.join("Ann"), net.join("Bob")
    net.admin(api.Lock())
    ann.type("/duel Bob")
    assert "locked" in said(ann)
    assert net.admin(api.StartMatch("sumo", (("Ann",), ("Bob",)))).outcome == "done"
    assert matches(net) == [{"Ann", "Bob"}]


def test_a_block_list_follows_a_rename_and_forgets_an_erased_player():
    net = network()
    ann, bob, cat = map(net.join, ["Ann", "Bob", "Cat"])
    for name in "Bob", "Cat":
        ann.type(f"/block {name}")
    net.rename(bob, "Rob")
    cat.quit()
    assert net.admin(api.Erase("Cat")).outcome == "done"
    assert net.complete(ann, "/unblock ") == ["Rob"]
    ann.read_chat()
    ann.type("/block")
    ann.type("/unblock Rob")
    assert ann.read_chat() == ["Blocked: Rob", "You unblocked Rob."]


def test_a_blocked_player_reaches_nobody_whose_profile_is_still_loading():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    ann.type("/block Bob")
    ann.quit()
    net.join("Ann", loading=True).read_chat()
    bob.type("/duel Ann")
    bob.type("/party invite Ann")
    net.finish_loading(ann)
    assert said(ann) == ""
