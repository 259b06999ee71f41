"""What staff are told of drains, lost servers, locks, waits and reloads."""

import pytest

from daemon.config import plain
from daemon.core import reports
from daemon.core.api import Drain, Lock, ServerConnected, ServerLost, Unlock, VoidMatch
from daemon.core.model.events import AdminActed
from daemon.store.reads import ReadAudit
from plugin_protocol.messages import Sync
from tests.core.networks import KITS, config, fight, network, queue, said

TYPES = {
    "kit-defaults": {"types": ["ranked", "casual"]},
    "queue-types": {"ranked": {"name": "Ranked"}, "casual": {"name": "Casual", "rated": False}},
}


def warnings(net, code):
    return [alert.message for alert in reports.status(net.core).alerts if alert.code == code]


def usual_wait(net):
    return next(kit.estimate for kit in reports.status(net.core).kits if kit.id == "sumo")


@pytest.fixture
def net():
    with network() as made:
        made.add_server("lobby", capacity=0)
        made.add_server("arena", lobby_spawn=False)
        yield made


def test_an_idle_servers_drain_ends_only_when_it_restarts(net):
    arena = net.servers["arena"]
    net.admin(Drain("arena"))
    net.disconnect(arena)
    net.advance(12)
    net.connect(arena)
    assert net.core.servers.is_drained("arena")

    net.crash(arena)
    assert warnings(net, "server-lost") == []
    net.restart()
    net.connect(arena)
    assert not net.core.servers.is_drained("arena")


@pytest.mark.parametrize(("silence", "stays_drained"), [(0, False), (12, True)])
def test_a_bridge_that_does_not_say_is_taken_to_restart_unless_it_stalled(
    net, silence, stays_drained
):
    net.admin(Drain("arena"))
    net.handle(ServerLost("arena", silence))
    net.handle(ServerConnected("arena"))
    net.servers["arena"].send(net.servers["arena"].status, Sync())
    assert net.core.servers.is_drained("arena") == stays_drained


@pytest.mark.parametrize("is_drained", [False, True])
def test_a_lost_server_is_named_with_its_matches_until_they_are_closed(net, is_drained):
    match = fight(net, "sumo", net.join("Ann"), net.join("Bob")).order.match
    net.admin(Drain("arena", is_drained))
    net.crash(net.servers["arena"])
    (warning,) = warnings(net, "server-lost")
    assert f"arena was lost while it hosted {match} (Ann vs Bob)" in warning

    net.restart(downtime=3600)
    net.advance(120)
    assert warnings(net, "server-lost") == [warning]
    net.admin(VoidMatch(match))
    assert warnings(net, "server-lost") == []


def test_an_idle_servers_loss_outlasts_a_restart_and_ends_with_its_return(net):
    net.crash(net.servers["arena"])
    net.restart()
    assert warnings(net, "server-lost") == ["The link to arena is lost. Check that server's log."]
    net.connect(net.servers["arena"])
    net.servers["arena"].lose_link()
    net.restart()
    assert warnings(net, "server-lost") == []


def test_a_server_that_died_while_the_daemon_was_down_is_missed(net):
    match = fight(net, "sumo", net.join("Ann"), net.join("Bob")).order.match
    net.servers["arena"].lose_everything()
    net.restart()
    net.advance(net.settings.config.unfinished.silence_seconds + 1)
    assert match in warnings(net, "server-lost")[0]


@pytest.mark.parametrize("types_a_command", [False, True])
def test_a_server_without_a_spawn_is_warned_of_once_a_player_is_stuck_there(net, types_a_command):
    arena = net.servers["arena"]
    net.join("Ann", "arena")
    net.advance(60)
    assert warnings(net, "no-lobby-spawn") == []

    arena.transfers = "ignored"
    bob = net.join("Bob", "arena")
    queue("sumo", bob) if types_a_command else net.advance(60)
    assert "Players on arena cannot queue" in warnings(net, "no-lobby-spawn")[0]
    arena.set_status(lobby_spawn=True)
    assert warnings(net, "no-lobby-spawn") == []


def test_the_usual_wait_outlasts_a_restart_and_is_never_below_the_present_ones(net):
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann)
    net.advance(30)
    fight(net, "sumo", bob)
    net.win(ann)
    before = usual_wait(net)
    net.restart()
    assert usual_wait(net) == before > 20

    queue("sumo", net.join("Cat"))
    net.advance(119)
    assert usual_wait(net) == 119


def test_a_long_queues_usual_wait_is_its_median(net):
    for wave, seconds in enumerate((100, 30, 10)):
        queue("sumo", *(net.join(f"P{wave}-{number}", ip="192.0.2.1") for number in range(150)))
        net.advance(seconds)
    assert usual_wait(net) == 40


def test_only_a_lock_that_changes_is_audited():
    net = network(**TYPES)
    net.add_server("lobby")
    commands = Unlock(), Lock("ranked"), Lock("ranked"), Unlock("sumo:ranked"), Unlock("casual")
    replies = [net.admin(command) for command in (*commands, Lock(), Unlock("casual"))]
    assert [(reply.outcome, reply.message) for reply in replies] == [
        ("done", "No queue was locked, so nothing changed."),
        ("done", "The queue for Ranked is locked."),
        ("done", "Ranked was locked already, so nothing changed."),
        (
            "conflict",
            "Nothing was unlocked. Sumo (Ranked) is closed by the lock on Ranked, so unlock that.",
        ),
        ("done", "Casual was not locked, so nothing changed."),
        ("done", "All queues are locked."),
        ("conflict", "Nothing was unlocked. Casual is closed because all queues are locked."),
    ]
    assert [row.detail["kit"] for row in net.store.query(ReadAudit(0, 10))] == ["all", "ranked"]
    assert len(net.events_of(AdminActed)) == 2
    assert [lock.key for lock in reports.status(net.core).locks if lock.locked] == ["ranked"]


def test_a_reload_in_the_game_names_ended_waits():
    net = network()
    ann = net.join("Ann", permissions=["kitqueue.admin.reload"])
    queue("sumo", net.join("Bob"))
    net.settings = config({"boxing": {}})
    ann.type("/kitqueue reload")
    assert "out of the queue for sumo: Bob" in said(ann)


@pytest.mark.parametrize("waiters", [2, 450])
def test_a_reload_says_whose_waits_it_ended(waiters):
    net = network()
    net.add_server("lobby")
    queue("boxing", net.join("Stays"))
    queue("sumo", *(net.join(f"P{number}") for number in range(waiters)))
    told = []
    for _ in range(2):
        net.reload(config(kits={key: kit for key, kit in KITS.items() if key != "sumo"}))
        net.core.reloads.after(told.append)
        net.advance()
    sentence = plain(told[0](net.core.settings.owners_voice))
    assert "sumo: P0, P1" in sentence
    assert ("442" in sentence) == (waiters == 450)
    assert told[1] is None
