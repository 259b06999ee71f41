"""A change of server behind a proxy, which reports the quit and the join in either order."""

import pytest
from msgspec.structs import replace

from daemon.core.model.events import Alert, MatchSuspended
from plugin_protocol import messages as wire
from tests.core.networks import (
    fight,
    kits_of,
    matches,
    network,
    party,
    queue,
    ratings,
    refusals,
    said,
)

KITS = {"sumo": {"name": "Sumo"}, "duo": {"name": "Duo", "players": 4, "team-size": 2}}


@pytest.fixture
def net():
    with network(KITS) as made:
        made.add_server("lobby", capacity=0)
        made.add_server("lobby2", capacity=0)
        made.add_server("arena", lobby_spawn=False)
        yield made


@pytest.fixture(params=["quit first", "join first"])
def hop(request, net):
    def move(player, name):
        origin, held = player.host, []
        link = origin.link
        if request.param == "join first":
            origin.link = held.extend
        player.quit()
        net.servers[name].admit(player)
        origin.link = link
        origin.send(*held)

    return move


def test_a_party_and_its_wait_survive_a_change_of_lobby(net, hop):
    ann, bob = net.join("Ann"), net.join("Bob")
    party(ann, bob)
    queue("duo", ann)
    net.advance(5)
    hop(ann, "lobby2")
    net.advance(10)
    assert net.core.parties.leader_of(bob.id) == ann.id
    assert net.core.players.by_id[bob.id].tickets["duo"].since == net.start


def test_a_found_match_survives_a_change_of_lobby(net, hop):
    net.servers["arena"].arena = "silent"
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann, bob)
    net.advance(1)
    hop(ann, "lobby2")
    [(match, attempt)] = net.servers["arena"].arenas
    net.servers["arena"].send(wire.ArenaReady(match=match, attempt=attempt, cloned=True))
    assert ann.fight is bob.fight is not None


def test_a_slow_servers_old_news_does_not_bring_back_a_former_name(net):
    ann = net.join("Ann", "lobby")
    stale = replace(ann.join_message(), name="Former")
    net.servers["lobby2"].send(stale, wire.PlayerQuit(player=ann.id))
    player = net.core.players.get(ann.id)
    assert (player.name, player.server) == ("Ann", "lobby")


def test_whoever_leaves_a_fight_is_told_what_it_cost(net, hop):
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo", ann, bob)
    hop(ann, "lobby2")
    assert ratings(net, ann) == {"sumo": 984}
    assert "984" in said(ann)


def test_nobody_is_paired_between_two_servers_and_a_slow_hop_is_a_logout(net):
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann)
    ann.quit()
    queue("sumo", bob)
    net.advance(4)
    assert not matches(net)
    net.join("Ann", "lobby2")
    assert kits_of(net, ann) == []


def test_fighters_of_a_dead_arena_may_queue_as_soon_as_they_are_back(net):
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo", ann, bob)
    net.crash(net.servers["arena"])
    net.join("Ann")
    assert len(net.events_of(MatchSuspended)) == 1
    assert "/resume" in "".join(line.command or "" for line in ann.chat)
    queue("sumo", ann)
    assert (refusals(net), kits_of(net, ann)) == ([], ["sumo"])


@pytest.mark.parametrize(
    ("one", "other"),
    [("192.0.2.1", "/192.0.2.1:5555"), ("2001:db8::1", "[2001:db8::1]"), ("::1", "/[::1]:25565")],
)
def test_an_address_is_read_in_any_spelling(net, one, other):
    queue("sumo", net.join("Ann", ip=one), net.join("Bob", ip=other))
    net.advance(3)
    assert not matches(net)


def test_an_address_that_cannot_be_read_raises_an_alert(net):
    net.join("Ann", ip="somewhere")
    assert [each.code for each in net.events_of(Alert)] == ["unreadable-address"]


@pytest.fixture
def memos(net):
    """Collects whether each memo that the lobby is sent sets one, or clears it."""
    sent = []

    def note(server, message):
        if server.name == "lobby" and isinstance(message, wire.Remember):
            sent.append("set" if message.memo else "cleared")

    net.on_message.append(note)
    return sent


def test_a_memo_is_not_cleared_on_the_server_that_sent_its_player_away(net, memos):
    queue("sumo", net.join("Ann"), net.join("Bob"))
    net.advance(3)
    assert net.fights
    assert memos == ["set", "set"]


def test_a_memo_is_cleared_after_a_quit_that_nobody_ordered(net, memos):
    queue("sumo", ann := net.join("Ann"))
    ann.quit()
    assert memos == ["set", "cleared"]


def test_a_memo_that_followed_the_order_to_move_is_cleared(net, memos):
    ann = net.join("Ann")
    net.servers["lobby"].transfers = "ignored"
    net.core.lobby.transfers.send(net.core.players.by_id[ann.id], "lobby2")
    queue("sumo", ann)
    ann.quit()
    assert memos == ["set", "cleared"]
