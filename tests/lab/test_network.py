"""The simulated servers behave as the protocol says a bridge does."""

import pytest

from daemon.config import plain, settings_from
from daemon.core.model.events import MatchClosed, MatchSuspended
from daemon.lab.network import Network
from plugin_protocol.messages import MatchStart, MoveCoins

KITS = {
    "duel": {},
    "long": {"rounds-to-win": 3, "on-quit": "suspend"},
    "ffa": {"players": 3},
    "teams": {"team-size": 2},
}


@pytest.fixture
def net():
    with Network(settings_from({"kits": KITS})) as network:
        yield network
        assert (list(network.errors), network.store.verify()) == ([], ())


def fighting(net, kit):
    players = [net.join(f"P{n}") for n in range(net.settings.config.kits[kit].players)]
    for player in players:
        player.type(f"/queue {kit}")
    net.advance(3)
    assert all(player.state == "fighting" for player in players)
    return players


def placing_of(net, player):
    (closed,) = net.events_of(MatchClosed)
    side = next(each.side for each in closed.match.participants if each.player == player.id)
    return closed.match.placings[side]


def test_idle_time_takes_no_ticks(net):
    net.join("Ann")
    ticks = sum(1 for _ in iter(lambda: net.tick_towards(10 * 86_400), False))
    assert (net.elapsed, ticks < 10) == (10 * 86_400, True)


def test_a_free_for_all_places_players_in_the_order_that_they_fell(net):
    first, second, last = fighting(net, "ffa")
    first.host.eliminate(first.fight, first.id)
    assert (first.state, second.state) == ("available", "fighting")
    second.quit()
    assert [placing_of(net, player) for player in (first, second, last)] == [3, 2, 1]


def test_a_team_fights_on_until_its_last_member_quits(net):
    fight = fighting(net, "teams")[0].fight
    one, mate = (fight.server.players[player] for player in fight.sides[0])
    one.quit()
    assert net.fights == [fight]
    mate.quit()
    assert (net.fights, placing_of(net, one)) == ([], 2)


def test_a_quit_suspends_where_the_kit_says_so(net):
    ann, bob = fighting(net, "long")
    ann.quit()
    assert (len(net.events_of(MatchSuspended)), bob.state) == (1, "available")


@pytest.mark.parametrize("index", [0, 1])
def test_a_chance_is_the_named_players(net, index):
    player = fighting(net, "duel")[index]
    side = player.fight.side_of(player.id)
    net.interrupt(player, chance=0.75)
    assert net.events_of(MatchSuspended)[0].match.position.chance == (0.75, 0.25)[side]


def test_a_result_is_kept_until_it_is_acknowledged_and_outlives_the_daemon(net):
    ann, _ = fighting(net, "duel")
    net.set_store_up(False)
    net.win(ann)
    assert (len(ann.host.unacknowledged), net.events_of(MatchClosed)) == (1, [])
    net.restart()
    assert (ann.host.unacknowledged, placing_of(net, ann)) == ({}, 1)


def test_a_screen_follows_the_daemons_messages(net):
    ann, bob = net.join("Ann"), net.join("Bob")
    ann.use_hotbar()
    while not ann.action_bar:
        ann.click("duel")
        net.advance()
    assert "duel" in plain(ann.action_bar)
    assert (ann.teaser, "Ann" in bob.teaser) == (None, True)
    net.disconnect(ann.host)
    assert (ann.action_bar, ann.menu, bob.teaser) == ("", None, None)


def test_a_request_returns_its_reply(net):
    ann = net.join("Ann", coins=5)
    assert net.complete(ann, "/queue te") == ["teams"]
    assert net.request(ann.host, MoveCoins, key="k", player=ann.id, amount=2).coins == 7


def test_a_server_whose_arena_is_gone_answers_the_start(net):
    def lose_arena(server, message):
        if isinstance(message, MatchStart):
            server.arenas.clear()

    net.on_message.append(lose_arena)
    for player in net.join("Ann"), net.join("Bob"):
        player.type("/queue long")
    net.advance(3)
    assert len(net.events_of(MatchSuspended)) == 1
    assert net.servers["lobby"].unacknowledged == {}
