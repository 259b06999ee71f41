"""A daemon in this process, where a test can break its parts."""

import asyncio
import time

import pytest

from daemon.config import load_settings
from daemon.core import api
from daemon.core.engine import Core
from daemon.core.features.coins.requests import TransferCoins
from daemon.core.model.events import Alert
from daemon.core.model.storage import LoadShared
from daemon.errors import KitqueueError
from daemon.lab.network.player import player_id
from daemon.service.daemon import Daemon
from daemon.service.limits import Limits
from daemon.service.pace import FEWEST_MATCHES, LOWEST_CEILING
from daemon.store import StoreUnavailable
from plugin_protocol import messages as m
from tests.service.game_server import QUICK, GameServer
from tests.support.daemon_process import PATIENCE, DaemonProcess

ANN = player_id("Ann")


@pytest.fixture
async def files(tmp_path):
    return DaemonProcess(tmp_path, QUICK)


@pytest.fixture
def limits():
    """A busy machine's slow commit must not count as an outage, in which joins are refused."""
    return Limits(slow_commit_seconds=PATIENCE)


@pytest.fixture
async def daemon(files, limits):
    async with Daemon.open(load_settings(files.config_file), limits) as opened:
        files.address = str(opened.addresses[0])
        opened.running = asyncio.create_task(opened.run())
        yield opened
        opened.stop()
        await opened.running


@pytest.fixture
async def lobby(daemon, files):
    async with GameServer(files) as server:
        await server.join("Ann", "Bob")
        yield server


def fail(*_):
    raise RuntimeError("a planted bug")


async def ticks(daemon, count):
    done = asyncio.Queue()
    daemon.observe(lambda _: None, lambda work, _: work == "tick" and done.put_nowait(work))
    for _ in range(count):
        await done.get()


def fail_on(monkeypatch, kind):
    """The core takes such a message in, and then raises, as a bug half way through would."""
    real_receive = Core.receive

    def receive(core, server, message, now):
        real_receive(core, server, message, now)
        if isinstance(message, kind):
            fail()

    monkeypatch.setattr(Core, "receive", receive)


async def core_of(daemon):
    return await daemon.inspect(lambda core, _: core)


async def test_after_a_fault_the_core_is_rebuilt_and_nobody_loses_a_place(
    daemon, lobby, monkeypatch
):
    await lobby.ask("Ann", "/queue sumo")
    broken = await core_of(daemon)
    lobby.heard.clear()
    fail_on(monkeypatch, m.MenuClosed)
    lobby.send(m.MenuClosed(player=player_id("Bob"), menu=1))
    await lobby.expect(m.Setup)
    await lobby.settle()
    assert await core_of(daemon) is not broken
    assert daemon.counters()["core_errors"] == 1
    await lobby.fight("Bob")


async def test_a_result_that_keeps_breaking_the_core_is_set_aside_and_its_players_freed(
    daemon, lobby, monkeypatch
):
    start = await lobby.fight("Ann", "Bob")
    await lobby.settle()
    alerts = asyncio.Queue()
    daemon.observe(lambda it: isinstance(it, Alert) and alerts.put_nowait(it), lambda *_: None)
    fail_on(monkeypatch, m.MatchResult)
    result = lobby.finish(start, "Ann")
    while (alert := await alerts.get()).code != "core-fault":
        pass
    assert start.match in alert.message
    await lobby.wait_connected()
    await lobby.settle()
    assert daemon.counters()["core_errors"] == 2
    assert result.id in lobby.game.unacknowledged
    await lobby.fight("Ann", "Bob", kit="boxing")


async def test_a_fault_in_a_tick_rebuilds_the_core(daemon, lobby, monkeypatch):
    real_tick, faults = Core.tick, [map(fail, [1])]
    lobby.heard.clear()
    monkeypatch.setattr(Core, "tick", lambda *given: faults.pop() if faults else real_tick(*given))
    await lobby.expect(m.Setup)
    await lobby.settle()
    assert daemon.counters()["core_errors"] == 1
    await lobby.fight("Ann", "Bob")


async def test_a_fault_in_an_observer_or_a_view_stops_nothing(daemon, lobby):
    daemon.observe(fail, fail)
    with pytest.raises(RuntimeError, match="planted"):
        await daemon.inspect(fail)
    await lobby.fight("Ann", "Bob")
    assert daemon.counters()["core_errors"] == 0


async def test_in_a_long_tick_servers_are_heard_and_admins_wait(daemon, lobby, monkeypatch):
    order, real_receive, looks = [], Core.receive, []

    def long_tick(core, now, _most):
        order.append(("tick", now))
        look = daemon.inspect(lambda _, now: order.append(("look", now)))
        looks.append(asyncio.create_task(look))
        lobby.type("Ann", "/queue sumo")
        while order[-1][0] == "tick":
            yield
        order.append(("ticked", now))

    def receive(core, server, message, now):
        order.append(("input", now))
        real_receive(core, server, message, now)

    monkeypatch.setattr(Core, "tick", long_tick)
    monkeypatch.setattr(Core, "receive", receive)
    await ticks(daemon, 1)
    await asyncio.gather(*looks)
    second = order[0][1]
    assert order[:3] == [("tick", second), ("input", second), ("ticked", second)]
    assert (second % 1, order[3][0]) == (0, "look")
    assert [now for _, now in order] == sorted(now for _, now in order)


async def test_fewer_matches_are_found_while_the_store_is_far_behind(daemon, lobby, monkeypatch):
    allowed, released, real_apply = asyncio.Queue(), asyncio.Event(), daemon.store.apply

    async def apply(requests):
        await released.wait()
        return await real_apply(requests)

    def tick(core, now, most):
        allowed.put_nowait(most)
        yield

    monkeypatch.setattr(Core, "tick", tick)
    assert await allowed.get() == LOWEST_CEILING
    monkeypatch.setattr(daemon.store, "apply", apply)
    for number in range(2500):
        lobby.send(m.MoveCoins(id=lobby.next_id(), key=f"k{number}", player=ANN, amount=0))
    while await allowed.get() != FEWEST_MATCHES:
        pass
    released.set()
    while await allowed.get() == FEWEST_MATCHES:
        pass


async def test_slow_drawing_delays_neither_matches_nor_replies(daemon, lobby, monkeypatch):
    begun = []

    def endless_draw(core, now):
        begun.append(now)
        while True:
            yield

    monkeypatch.setattr(Core, "draw", endless_draw)
    await lobby.win(await lobby.fight("Ann", "Bob"), "Ann")
    await ticks(daemon, 1)
    assert len(begun) == 1
    assert daemon.counters()["skipped_draws"] > 0


@pytest.mark.parametrize("jump", [3600, -3600])
async def test_a_jump_of_the_wall_clock_does_nothing(daemon, lobby, monkeypatch, jump):
    lobby.type("Ann", "/queue sumo")
    await lobby.settle()
    wall = time.time
    monkeypatch.setattr(time, "time", lambda: wall() + jump)
    assert (await lobby.bar("Ann"))[1] < 60


async def test_a_failed_commit_is_tried_again_as_it_was(daemon, lobby, monkeypatch):
    batches, real_apply = [], daemon.store.apply

    async def in_doubt_twice(batch):
        batches.append(list(batch))
        answers = await real_apply(batch)
        if len(batches) < 3:
            raise StoreUnavailable("The line went dead.")
        return answers

    monkeypatch.setattr(daemon.store, "apply", in_doubt_twice)
    assert await lobby.coins("Ann", 50) == 50
    assert batches[0] == batches[1] == batches[2]
    assert daemon.unready() is None


async def test_a_request_that_breaks_the_store_holds_up_no_other(daemon, lobby, monkeypatch):
    real_apply = daemon.store.apply

    async def allergic(batch):
        if any(isinstance(each.op, TransferCoins) and each.op.amount == 13 for each in batch):
            fail()
        return await real_apply(batch)

    monkeypatch.setattr(daemon.store, "apply", allergic)
    lobby.send(m.MoveCoins(id=0, key="unlucky", player=player_id("Ann"), amount=13))
    assert await lobby.coins("Ann", 50) == 50


@pytest.mark.parametrize("limits", [Limits(slow_commit_seconds=1, shutdown_seconds=1)])
async def test_a_store_that_hangs_is_down_and_cannot_block_a_stop(daemon, lobby, monkeypatch):
    monkeypatch.setattr(daemon.store, "apply", lambda _: asyncio.Future())
    command = asyncio.create_task(daemon.admin("test", api.Lock()))
    while daemon.unready() != "store down":
        await ticks(daemon, 1)
    daemon.stop()
    await daemon.running
    with pytest.raises(KitqueueError, match="took effect"):
        await command


async def test_a_reload_in_game_says_what_is_wrong(daemon, lobby, files):
    await lobby.join("Op", permissions=["kitqueue.help", "kitqueue.admin.reload"])
    files.configure({"elo": {"k-factr": 16}})
    lobby.type("Op", "/kitqueue reload")
    await lobby.expect(m.Chat, lambda chat: "k-factr" in chat.text)


async def test_a_reload_with_a_bad_secret_changes_nothing(daemon, lobby, files):
    files.configure({"elo": {"k-factor": 16}, "bridge": {"secret-file": "short"}})
    (files.folder / "short").write_text("hunter2", encoding="ascii")
    for problems in await asyncio.gather(daemon.reload(), daemon.reload()):
        assert "short" in problems[0]
    assert daemon.settings.config.elo.k_factor == 32
    await lobby.settle()


async def test_a_reply_to_an_earlier_connection_never_reaches_the_next(
    daemon, lobby, files, monkeypatch
):
    start = await lobby.fight("Ann", "Bob")
    await lobby.settle()
    held, release, real_apply = asyncio.Event(), asyncio.Event(), daemon.store.apply

    async def slow(batch):
        held.set()
        await release.wait()
        return await real_apply(batch)

    monkeypatch.setattr(daemon.store, "apply", slow)
    lobby.finish(start, "Ann")
    lobby.send(m.MoveCoins(id=lobby.next_id(), key="old", player=player_id("Ann"), amount=7))
    await held.wait()
    await lobby.close()
    # A restarted bridge counts its ids from 1 again, and would take these replies for its own.
    async with GameServer(files) as restarted:
        release.set()
        assert await restarted.coins("Ann") == 7
        await restarted.settle()
        replies = [each for each in restarted.heard if isinstance(each, m.Ack | m.Balance)]
        assert [each.id for each in replies] == [1, 2, 3]


async def test_a_read_does_not_wait_for_ever_on_a_silent_store(files, monkeypatch):
    async with Daemon.open(load_settings(files.config_file), Limits(admin_seconds=0.01)) as daemon:
        monkeypatch.setattr(daemon.store, "query", lambda _: asyncio.Future())
        with pytest.raises(KitqueueError, match="has not answered in time"):
            await asyncio.wait_for(daemon.read(LoadShared()), PATIENCE)
