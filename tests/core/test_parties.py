import pytest

from plugin_protocol import messages as wire
from tests.core.networks import (
    coins,
    kits_of,
    matches,
    network,
    party,
    queue,
    ratings,
    refusals,
    said,
)

KITS = {"sumo": {}, "teams": {"name": "Teams", "players": 4, "team-size": 2}}


@pytest.fixture
def net():
    with network(KITS) as net:
        yield net


def players(net, count):
    return [net.join(name) for name in ("Ann", "Bob", "Cid", "Dee", "Eve")[:count]]


def test_two_parties_make_a_2v2_and_the_solo_player_keeps_waiting(net):
    ann, bob, cid, dee, eve = players(net, 5)
    party(ann, bob)
    party(cid, dee)
    queue("teams", ann, eve, cid)
    net.advance(1)
    assert (matches(net), kits_of(net, eve)) == ([{"Ann", "Bob", "Cid", "Dee"}], ["teams"])


def test_only_the_leader_queues_and_the_party_must_fit(net):
    ann, bob = players(net, 2)
    party(ann, bob)
    queue("teams", bob)
    queue("sumo", ann)
    assert refusals(net) == ["not-leader", "party-too-big"]


def test_a_late_accept_is_told_so(net):
    ann, bob = players(net, 2)
    ann.type("/party invite Bob")
    net.advance(60)
    bob.type("/party accept Ann")
    assert "has run out" in said(bob)
    assert net.core.parties.of(ann.id) is None


def test_a_declined_host_cannot_invite_again_for_a_while(net):
    ann, bob = players(net, 2)
    ann.type("/party invite Bob")
    bob.type("/party decline")
    bob.read_chat()
    invited = []
    for seconds in (599, 1):
        net.advance(seconds)
        ann.type("/party invite Bob")
        invited.append(bool(bob.read_chat()))
    assert invited == [False, True]


def test_an_accept_while_the_leader_waits_ends_the_wait_with_a_message(net):
    ann, bob = players(net, 2)
    ann.type("/party invite Bob")
    queue("sumo", ann)
    bob.type("/party accept")
    assert (kits_of(net, ann), "Your party changed" in said(ann)) == ([], True)


def test_a_leader_who_quits_hands_over(net):
    ann, bob, cid = players(net, 3)
    party(ann, bob, cid)
    ann.quit()
    assert cid.read_chat()[-2:] == ["Ann left the party.", "Bob now leads the party."]
    bob.type("/party kick cid")
    assert (bob.read_chat()[-1], cid.read_chat()) == (
        "The party is over.",
        ["You were removed from the party."],
    )


def test_a_member_claimed_elsewhere_takes_the_party_out_and_then_holds_it_up(net):
    ann, bob = players(net, 2)
    party(ann, bob)
    queue("teams", ann)
    bob.set_state("claimed")
    assert (kits_of(net, ann), "since Bob is not waiting" in said(ann)) == ([], True)
    queue("teams", ann)
    net.advance(30)
    assert ann.read_chat()[-1] == "Your party did not join the queue. It was held up by: Bob"
    bob.set_state("available")
    assert kits_of(net, ann) == []


def test_a_members_refusal_keeps_the_party_out_and_stays_private():
    net = network({"cash": {"name": "Cash", "players": 4, "team-size": 2, "stake": 5}})
    ann, bob = net.join("Ann", coins=5), net.join("Bob", coins=4)
    party(ann, bob)
    queue("cash", ann)
    assert (
        ann.read_chat()[-1] == "Your party cannot wait in Cash, since Bob may not play it just now."
    )
    assert (kits_of(net, ann), "you have 4" in said(bob)) == ([], True)


def test_a_short_match_with_uneven_sides_is_played_for_nothing():
    net = network({"teams": {"mode": "groups", "players": 4, "team-size": 2, "stake": 5}})
    ann, bob, cid = (net.join(name, coins=5) for name in ("Ann", "Bob", "Cid"))
    party(ann, bob)
    queue("teams", ann, cid)
    net.advance(32)
    net.win(ann)
    assert (ratings(net, cid), coins(net, cid), "sides are uneven" in said(cid)) == ({}, 5, True)


def test_another_plugins_party_is_adopted_and_dissolved(net):
    ann, bob = players(net, 2)
    ann.host.send(wire.SetParty(leader=ann.id, members=[bob.id]))
    queue("teams", ann)
    ann.host.send(wire.SetParty(leader=ann.id, members=[ann.id, bob.id]))
    assert kits_of(net, bob) == ["teams"]
    ann.host.send(wire.SetParty(leader=ann.id, members=[]))
    assert (kits_of(net, bob), net.core.parties.of(bob.id)) == ([], None)
