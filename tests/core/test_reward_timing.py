"""A command that needs its winner runs only while they are there to get what it gives."""

import sqlite3
from contextlib import closing

import pytest

from daemon.core import api
from plugin_protocol.messages import RunCommand
from tests.core.networks import fight, network

PRIZE = {"places": 1, "commands": ["give {player} diamond 3"], "wait-for-login": True}


@pytest.fixture
def won():
    net = network(season={"rewards": [PRIZE]})
    lobby = net.add_server("lobby", runs_commands=True)
    fight(net, "sumo", ann := net.join("Ann"), net.join("Bob"))
    net.win(ann)
    return net, lobby, ann


@pytest.mark.parametrize("state", ["editing-kit", "spectating", "claimed"])
def test_it_waits_while_the_winners_inventory_is_not_their_own(won, state):
    net, lobby, ann = won
    ann.set_state(state)
    net.admin(api.RotateSeason())
    net.advance(10)
    assert lobby.console == {}
    ann.set_state("available")
    assert list(lobby.console.values()) == ["give Ann diamond 3"]


@pytest.mark.parametrize("restart", [False, True])
def test_a_server_that_crashed_before_running_it_waits_for_the_winner_again(won, restart):
    net, lobby, _ = won
    receive = lobby.receive
    lobby.receive = lambda message: isinstance(message, RunCommand) or receive(message)
    net.admin(api.RotateSeason())
    net.advance(10)
    net.crash(lobby)
    lobby.receive = receive
    net.connect(lobby)
    if restart:
        net.restart()
    net.advance(7200)
    assert (lobby.console, net.core.lobby.alerts.current()) == ({}, [])
    net.join("Ann")
    assert list(lobby.console.values()) == ["give Ann diamond 3"]


def test_a_season_that_ends_again_at_a_restore_waits_for_a_slow_servers_receipts():
    net = network(
        season={"every-months": 1, "rewards": [{"places": 1, "commands": ["pay {player}"]}]}
    )
    first, slow = (net.add_server(name, runs_commands=True) for name in ("first", "slow"))
    fight(net, "sumo", ann := net.join("Ann", "slow"), net.join("Bob", "slow"))
    net.win(ann)
    with closing(sqlite3.connect(":memory:")) as backup:
        net.store._connection.backup(backup)
        net.advance(32 * 86400)
        ann.quit()
        backup.backup(net.store._connection)
    net.disconnect(slow)
    net.restart()
    net.advance(10)
    net.connect(slow)
    net.advance(120)
    assert net.core.seasons.number == 2
    assert (list(first.console.values()), list(slow.console.values())) == ([], ["pay Ann"])
