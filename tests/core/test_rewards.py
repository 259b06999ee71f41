"""A season's rewards on their way to the winners, through a whole virtual network."""

import sqlite3

import pytest

from daemon.config.doubts import doubts
from daemon.core import api
from daemon.core.features.rewards.requests import ConfirmRewards, Grant, GrantRewards, ReadRewards
from daemon.core.model.events import Alert
from daemon.core.model.storage import LoadShared
from daemon.core.reports import status
from tests.core.networks import NO_REMATCH_WAIT, coins, config, fight, network, said

CROWN = {"places": 1, "commands": ["crown {player}"]}
KITS = {"sumo": {"name": "Sumo"}, "fun": {"rated": False}}


def rewarding(*rewards, kits=KITS, **season):
    """A network with an arena server and a lobby, which both run commands."""
    net = network(kits, season={"rewards": list(rewards), **season}, elo=NO_REMATCH_WAIT)
    arena = net.add_server("arena", lobby_spawn=False, runs_commands=True)
    return net, arena, net.add_server("lobby", runs_commands=True, capacity=0)


def rotate(net):
    net.admin(api.RotateSeason())
    net.advance(6)


def ran(*servers):
    return [list(server.console.values()) for server in servers]


def alerts(net):
    return {alert.code: alert.message for alert in status(net.core).alerts}


def test_a_command_runs_on_the_winners_own_server_or_else_on_a_lobby():
    net, arena, lobby = rewarding(CROWN | {"places": "1-2"})
    second = net.add_server("second", runs_commands=True)
    net.join("Ann", "second", rating=1500)
    net.add_player("Bob", rating=1400)
    rotate(net)
    assert ran(arena, lobby, second) == [[], ["crown Bob"], ["crown Ann"]]
    assert {it.state for it in net.store.query(ReadRewards(0, 9)).rewards} == {"paid"}


def test_a_command_waits_for_the_end_of_the_winners_fight():
    net, arena, lobby = rewarding(CROWN)
    ann, bob = net.join("Ann", "lobby", rating=1500), net.join("Bob", "lobby", rating=1400)
    fight(net, "fun", ann, bob)
    rotate(net)
    assert ran(arena, lobby) == [[], []]
    net.win(ann)
    net.advance(2)
    assert ran(arena, lobby) == [[], ["crown Ann"]]


def test_a_command_can_wait_for_a_login_and_then_has_the_new_name():
    net, arena, lobby = rewarding(CROWN | {"wait-for-login": True})
    ann = net.add_player("Ann", rating=1500)
    rotate(net)
    net.restart()
    net.advance(7200)
    assert (ran(arena, lobby), alerts(net)) == ([[], []], {})
    net.rename(ann, "Annika")
    net.join("Ann", "lobby")
    assert ran(arena, lobby) == [[], ["crown Annika"]]


def test_a_winner_of_many_kits_is_told_everything_once():
    kits = {f"kit{number}": {} for number in range(12)}
    champion = {"places": 1, "message": "Champion!"}
    each = {"places": 1, "kits": ["each"], "coins": 5, "message": "First in {kit}"}
    net, _, _ = rewarding(champion, each, kits=kits)
    ann = net.add_player("Ann", rating=1500)
    rotate(net)
    net.join("Ann", "lobby")
    chat = ann.read_chat()
    assert (chat[0], len(set(chat)), len(chat), coins(net, ann)) == ("Champion!", 25, 25, 60)
    net.restart()
    net.advance(6)
    assert said(ann) == ""


def test_more_winners_than_one_page_are_all_paid_once_although_the_store_fails():
    net, arena, lobby = rewarding({"rank": "Gold", "commands": ["crown {player}"]})
    names = [net.add_player(f"P{number}", rating=1000).name for number in range(70)]
    net.fails = lambda request: type(request.op) is ConfirmRewards
    rotate(net)
    net.fails = lambda _: False
    net.restart()
    net.advance(10)
    assert sorted(lobby.console.values()) == sorted(f"crown {name}" for name in names)
    assert (ran(arena), net.store.query(ReadRewards(0, 1, state="paid")).total) == ([[]], 70)


def test_a_grant_by_any_feature_reaches_its_winners_with_no_rotation():
    net, _, lobby = rewarding()
    ann, bob = net.join("Ann", "lobby"), net.add_player("Bob", rating=1000)
    net.advance(3)
    prize = {"source": "season", "occasion": "cup", "prize": "top", "board": "sumo", "place": 1}
    gift = {"title": "Sumo", "coins": 5, "message": "Won {kit}", "commands": ("crown {player}",)}
    write = GrantRewards(tuple(Grant(player=it.id, **prize, **gift) for it in (ann, bob)), net.now)
    for _ in range(2):
        with net.at_once():
            net.core.env.store.ask(LoadShared(), lambda _: None, failed=pytest.fail, also=(write,))
        net.advance(4)
    assert (ann.read_chat()[0], coins(net, ann)) == ("Won Sumo", 5)
    assert ran(lobby) == [["crown Ann", "crown Bob"]]


def test_a_name_stays_one_argument():
    net, _, lobby = rewarding(CROWN)
    sly = net.join("@a Sly", "lobby", rating=1500)
    rotate(net)
    assert ran(lobby) == [[f"crown {sly.id}"]]


def test_someone_who_was_only_imported_takes_no_prize_and_no_place():
    net, _, lobby = rewarding(CROWN, **{"placement-matches": 2})
    net.add_player("Quit2019", rating=2100)
    ann, bob = net.join("Ann", "lobby", rating=1100), net.join("Bob", "lobby")
    fight(net, "sumo", ann, bob)
    net.win(ann)
    rotate(net)
    assert ran(lobby) == [["crown Ann"]]


def test_a_command_that_a_vanished_server_was_handed_raises_an_alert_and_waits_for_it():
    net, arena, lobby = rewarding(CROWN)
    net.add_player("Ann", rating=1500)
    net.fails = lambda request: type(request.op) is ConfirmRewards
    rotate(net)
    lobby.console.clear()
    net.crash(lobby)
    net.restart()
    net.fails = lambda _: False
    net.disconnect(lobby)
    net.advance(10)
    assert "lobby" in alerts(net)["reward-stranded"]
    net.connect(lobby)
    net.advance(3)
    assert (ran(arena, lobby), "reward-stranded" in alerts(net)) == ([[], ["crown Ann"]], False)


def test_a_reward_that_no_server_may_run_is_overdue_after_an_hour():
    net = network(season={"rewards": [CROWN]})
    lobby = net.add_server("lobby", runs_commands=True)
    net.disconnect(lobby)
    net.connect(lobby, scopes=["admin", "coins"])
    net.join("Ann", rating=1500)
    rotate(net)
    assert (lobby.console, set(alerts(net))) == ({}, {"no-reward-server"})
    net.advance(3700)
    assert [it.code for it in net.events_of(Alert)].count("reward-overdue") == 1
    able = net.add_server("able", runs_commands=True)
    net.advance(6)
    assert (ran(able), alerts(net)) == ([["crown Ann"]], {})


@pytest.mark.parametrize("is_online", [False, True])
def test_a_ban_holds_a_waiting_command_until_it_is_lifted(is_online):
    net = network(season={"rewards": [CROWN]})
    net.add_server("bare", runs_commands=False)
    (net.join if is_online else net.add_player)("Ann", rating=1500)
    rotate(net)
    net.admin(api.Ban("Ann"))
    lobby = net.add_server("lobby", runs_commands=True)
    net.advance(7200)
    assert (lobby.console, alerts(net)) == ({}, {})
    net.admin(api.Unban("Ann"))
    net.advance(65)
    assert ran(lobby) == [["crown Ann"]]


def test_after_a_restore_no_other_server_runs_a_command_again():
    net, arena, lobby = rewarding(CROWN)
    second = net.add_server("second", runs_commands=True)
    ann = net.join("Ann", "second", rating=1500)
    backup = sqlite3.connect(":memory:")
    net.store._connection.backup(backup)
    rotate(net)
    ann.quit()
    backup.backup(net.store._connection)
    backup.close()
    net.restart(downtime=600)
    rotate(net)
    assert (net.core.seasons.number, ran(arena, lobby, second)) == (2, [[], [], ["crown Ann"]])
    assert [it.state for it in net.store.query(ReadRewards(0, 9)).rewards] == ["paid"]


@pytest.mark.parametrize(
    ("reward", "warning"),
    [
        ({"commands": ["keys %player% %PLAYER_NAME% <player> {place}"]}, None),
        ({"commands": ["keys %winner%"]}, "%winner% as it is"),
        ({"commands": ["op @p"]}, "@p as it is"),
        ({"commands": ["/minecraft:give {player} diamond"]}, "wait-for-login"),
        ({"commands": ["give {player} diamond"], "wait-for-login": True}, None),
    ],
)
def test_check_warns_of_a_command_that_would_miss_its_winner(reward, warning):
    found = list(doubts(config(season={"rewards": [reward | {"places": 1}]}).config, 0))
    assert [warning in each for each in found] == ([True] if warning else [])
