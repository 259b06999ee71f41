"""What the fault simulator found, each in the fewest steps."""

import pytest

from daemon.config import settings_from
from daemon.core import api
from daemon.core.model.events import MatchFound
from daemon.core.model.storage import LoadMatch, SaveMatch
from daemon.lab.network import Network
from plugin_protocol import messages as wire


@pytest.fixture
def net():
    with Network(settings_from({})) as network:
        yield network


def row(net, person):
    return net.core.players.by_id[person.id]


def waits(net, person):
    return {kit: ticket.since - net.start for kit, ticket in row(net, person).tickets.items()}


def find_match(net, kit="sumo"):
    ann, bob = net.join("Ann", coins=100), net.join("Bob", coins=100)
    ann.type(f"/queue {kit}")
    bob.type(f"/queue {kit}")
    net.advance(1)
    assert net.events_of(MatchFound)
    return ann, bob


def add_lobby_and_arena(net):
    return net.add_server("lobby", capacity=0), net.add_server("arena", lobby_spawn=False)


def test_a_player_stays_online_after_a_late_join_and_quit_from_a_server_they_had_left(net):
    net.add_server("lobby")
    slow = net.add_server("slow")
    ann = net.join("Ann")
    slow.send(ann.join_message())
    ann.set_state("pvp-zone")
    slow.send(wire.PlayerQuit(player=ann.id))
    assert (row(net, ann).server, row(net, ann).state) == ("lobby", "pvp-zone")


def test_a_player_stays_online_when_a_server_that_wrongly_had_them_is_lost(net):
    net.add_server("lobby")
    slow = net.add_server("slow")
    ann = net.join("Ann")
    slow.send(ann.join_message())
    net.disconnect(slow)
    ann.type("/queue sumo")
    assert waits(net, ann) == {"sumo": 0}


def test_a_resync_restores_a_wait_though_another_server_never_said_the_player_left(net):
    dead, lobby = net.add_server("dead"), net.add_server("lobby")
    ann = net.join("Ann", "dead")
    dead.lose_everything()
    net.join("Ann", "lobby").type("/queue sumo")
    net.disconnect(lobby)
    net.connect(lobby)
    assert waits(net, ann) == {"sumo": 0}


def test_a_memo_on_its_way_does_not_reach_the_next_login(net):
    ann = net.join("Ann")
    lobby, late = ann.server, []
    lobby.receive = late.append
    ann.type("/queue sumo")
    ann.quit()
    net.join("Ann")
    del lobby.receive
    for message in late:
        lobby.receive(message)
    net.restart()
    assert waits(net, ann) == {}


def test_a_party_made_while_a_match_is_found_survives_a_restart(net):
    ann, _ = find_match(net)
    cat = net.join("Cat")
    ann.type("/party invite Cat")
    cat.type("/party accept")
    net.restart()
    assert list(net.core.parties.of(ann.id).members) == [ann.id, cat.id]


def test_a_restart_on_the_way_to_a_fight_costs_no_place_and_strands_nobody(net):
    lobby, arena = add_lobby_and_arena(net)
    ann, _ = find_match(net)
    assert ann.server is arena
    net.restart()
    assert ann.server is lobby
    assert waits(net, ann) == {"sumo": 0}


def test_a_lost_transfer_home_is_sent_again(net):
    lobby, arena = add_lobby_and_arena(net)
    ann, _ = find_match(net)
    net.advance(2)
    arena.transfers = "ignored"
    net.win(ann)
    arena.transfers = "obeyed"
    net.advance(40)
    assert ann.server is lobby


def test_a_fighter_goes_home_after_a_late_join_and_quit_from_the_lobby(net):
    lobby, _ = add_lobby_and_arena(net)
    ann, _ = find_match(net)
    net.advance(2)
    lobby.send(ann.join_message())
    net.win(ann)
    lobby.send(wire.PlayerQuit(player=ann.id))
    assert ann.server is lobby


def test_only_staff_may_stay_on_an_arena_server(net):
    lobby, arena = add_lobby_and_arena(net)
    builder = net.join("Builder", "arena", permissions=["kitqueue.stay"])
    stray = net.join("Stray", "arena")
    net.restart()
    net.advance(60)
    assert (builder.server, stray.server) == (arena, lobby)


def test_leaving_the_queues_holds_while_a_stake_is_on_its_way_back(net):
    ann, bob = find_match(net, "wager")
    with net.at_once():
        bob.quit()
        ann.type("/leavequeue")
    assert waits(net, ann) == {}


def test_a_restart_while_a_stake_is_on_its_way_back_costs_no_place(net):
    ann, bob = find_match(net, "wager")
    net.set_store_up(False)
    bob.quit()
    net.restart()
    assert waits(net, ann) == {"wager": 0}


def test_an_interrupted_match_counts_as_a_meeting_before_that_is_committed(net):
    ann, bob = find_match(net)
    net.advance(2)
    net._store_is_up = False  # Slow, and the core has not been told.
    net.interrupt(ann)
    ann.type("/queue boxing")
    bob.type("/queue boxing")
    net.advance(1)
    assert waits(net, ann) == waits(net, bob) == {"boxing": 3}


def test_a_match_read_before_an_erasure_does_not_bring_the_player_back(net):
    ann, _ = find_match(net)
    net.advance(2)
    match = ann.fight.order.match
    net.win(ann)
    ann.quit()

    def commit():
        return api.Committed(net.store.apply(net.core.take_effects().requests))

    net.core.handle(api.Admin(1, "console", api.Erase("Ann")), net.now)
    found = commit()
    net.core.handle(api.Admin(2, "console", api.VoidMatch(match)), net.now)
    read = commit()
    net.core.handle(found, net.now)
    erased = commit()
    with net.at_once():
        net.handle(read)
        net.handle(erased)
    stored = net.store.query(LoadMatch(match))
    assert stored.state == "voided"
    assert ann.id not in [each.player for each in stored.participants]


def test_a_player_is_found_at_once_after_old_news_made_the_daemon_send_them_away(net):
    _, arena = add_lobby_and_arena(net)
    ann = net.join("Ann", "lobby")
    arena.send(ann.join_message())
    arena.send(wire.PlayerQuit(player=ann.id))
    assert row(net, ann).server == "lobby"


def test_two_who_met_stay_recent_opponents_although_their_interruption_was_never_stored(net):
    ann, bob = find_match(net)
    net.advance(2)
    match = ann.fight.order.match
    net.fails = lambda request: type(request.op) is SaveMatch
    net.interrupt(ann)
    net.admin(api.ResolveMatch(match))
    net.fails = lambda _: False
    net.restart()
    assert list(row(net, ann).profile.opponents) == [bob.id]
