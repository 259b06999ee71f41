"""The fake game server alone, with the test in the daemon's place."""

import pytest
from msgspec.structs import replace

from daemon.lab.network.player import FakePlayer, ImpossibleError
from daemon.lab.network.server import GameServer
from plugin_protocol import messages as wire
from tests.plugin_protocol.samples import FROM_DAEMON


@pytest.fixture
def heard():
    return []


@pytest.fixture
def servers(heard):
    servers = {}
    for name in ("lobby", "arena"):
        servers[name] = GameServer(name, wire.ServerStatus(lobby_spawn=True), servers)
        servers[name].link = heard.extend
    return servers


def sample(kind, **fields):
    return replace(next(each for each in FROM_DAEMON if type(each) is kind), **fields)


@pytest.mark.parametrize(("is_cut_off", "ends_on"), [(True, "lobby"), (False, "arena")])
def test_without_a_daemon_it_names_the_winner_and_sends_fighters_home(servers, is_cut_off, ends_on):
    arena, ann, bob = servers["arena"], FakePlayer("Ann"), FakePlayer("Bob")
    sides = [
        [wire.Fighter(player=ann.id, name="Ann", home="lobby")],
        [wire.Fighter(player=bob.id, name="Bob")],
    ]
    arena.admit(ann)
    arena.admit(bob)
    arena.receive(sample(wire.ArenaOrder, match="m", attempt=1, sides=sides, score=[0, 0]))
    arena.receive(sample(wire.MatchStart, match="m", attempt=1))
    if is_cut_off:
        arena.lose_link()
    arena.win(bob.fight, bob.id)
    assert (ann.server.name, bob.server.name) == (ends_on, "arena")
    assert ann.read_chat() == bob.read_chat() == ["Bob won."] * is_cut_off


@pytest.mark.parametrize("answer", ["failed", "unfit"])
def test_only_an_unfit_match_is_refused_as_such(servers, heard, answer):
    servers["arena"].arena = answer
    servers["arena"].receive(sample(wire.ArenaOrder))
    assert [(type(each), each.unfit) for each in heard] == [(wire.ArenaFailed, answer == "unfit")]


@pytest.mark.parametrize(
    ("is_late", "order"),
    [(False, [wire.PlayerQuit, wire.PlayerJoin]), (True, [wire.PlayerJoin, wire.PlayerQuit])],
)
def test_a_move_is_reported_in_either_order(servers, heard, is_late, order):
    lobby, ann = servers["lobby"], FakePlayer("Ann")
    lobby.admit(ann)
    lobby.reports_quits_late = is_late
    lobby.move(ann, servers["arena"])
    assert [type(each) for each in heard[1:]] == order


def test_the_console_types_and_is_answered_as_nobody(servers, heard):
    servers["lobby"].type_in_console("/kitqueue lock")
    servers["lobby"].receive(wire.Chat(player=wire.NOBODY, text="Locked."))
    assert heard == [wire.Command(player=wire.NOBODY, line="/kitqueue lock")]
    assert [line.text for line in servers["lobby"].console_chat] == ["Locked."]


def test_an_extra_lobby_item_works_until_it_is_replaced(servers, heard):
    lobby, ann, bare = servers["lobby"], FakePlayer("Ann"), sample(wire.Hotbar, extras=[])
    leave = wire.HotbarExtra(item=replace(bare.item, name="§cLeave"), command="/lq")
    lobby.admit(ann)
    lobby.receive(replace(bare, player=ann.id, extras=[leave]))
    ann.use_hotbar("leave")
    assert heard[-1] == wire.Command(player=ann.id, line="/lq")
    lobby.receive(replace(bare, player=ann.id))
    with pytest.raises(ImpossibleError, match="the hotbar has no leave"):
        ann.use_hotbar("leave")
