"""`kitqueue run` as an owner meets it, on SQLite."""

import asyncio
import signal
import socket
import subprocess
import sys

import aiohttp
import pytest
from msgspec.structs import replace

from daemon.core.model.storage import LoadMatch
from daemon.lab.network.player import player_id
from plugin_protocol import messages as m
from tests.service.books import query, standing
from tests.service.crowd import Crowd
from tests.service.game_server import QUICK, GameServer
from tests.service.raw import Raw
from tests.support.daemon_process import COMMAND, DaemonProcess

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
async def daemon(tmp_path):
    async with DaemonProcess(tmp_path, QUICK) as running:
        yield running


@pytest.fixture
async def lobby(daemon):
    async with GameServer(daemon) as server:
        yield server


def refusal_of(config_file):
    done = subprocess.run(
        [*COMMAND, "run", "--config", config_file], capture_output=True, timeout=60
    )
    assert done.returncode == 1
    [sentence] = done.stderr.decode().splitlines()
    return sentence


async def readiness(daemon):
    async with aiohttp.request("GET", f"{daemon.url}/readyz") as response:
        return response.status


def test_a_port_in_use_gets_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        sentence = refusal_of(DaemonProcess(tmp_path, {"bridge": {"port": port}}).config_file)
    assert f"{port}: the port is in use" in sentence


def test_a_second_daemon_on_one_database_gets_a_sentence(daemon):
    assert "already running" in refusal_of(daemon.config_file)


async def test_kill_9_costs_no_queue_wait_party_or_match(daemon, lobby):
    await lobby.join("Ann", "Bob", "Cat", "Dan", "Eve")
    lobby.type("Cat", "/queue boxing")
    lobby.type("Cat", "/queue archer")
    lobby.type("Dan", "/party invite Eve")
    lobby.type("Eve", "/party accept Dan")
    lobby.type("Dan", "/queue doubles")
    start = await lobby.fight("Ann", "Bob")
    while (waited := (await lobby.bar("Cat"))[1]) < 3:
        pass

    await daemon.kill()
    result = asyncio.create_task(lobby.win(start, "Ann"))
    await daemon.start()
    sent = await result

    bar, seconds = await lobby.bar("Cat")
    assert "Boxing, Archer" in bar
    assert seconds > waited
    assert "Doubles" in (await lobby.bar("Eve"))[0]
    assert "Eve" in await lobby.ask("Dan", "/party list")
    await lobby.request(replace(sent, id=lobby.next_id()))
    assert (await standing(daemon, "Ann")).rating == 1016


async def test_a_claim_does_not_outlive_a_kill_9(daemon, lobby):
    await lobby.join("Ann", "Bob")
    lobby.game.arena = "silent"
    lobby.type("Ann", "/queue sumo")
    lobby.type("Bob", "/queue sumo")
    await lobby.expect(m.ArenaOrder)
    await lobby.settle()  # Their queues are in memos, which must have left the daemon.
    await daemon.kill()
    lobby.game.arena = "ready"
    await daemon.start()
    start = await lobby.expect(m.MatchStart)
    assert start.countdown.keys() == {player_id("Ann"), player_id("Bob")}


async def test_kill_9_under_load_loses_and_doubles_nothing(daemon):
    async def crash():
        await daemon.kill()
        await daemon.start()

    async with Crowd([daemon]) as crowd:
        await crowd.recovers_from(crash)
        await crowd.everyone_plays()
        await crowd.assert_nothing_lost_or_doubled(str(daemon.folder / "data/kitqueue.db"))


@posix_only
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_to_stop_loses_nothing(daemon, lobby, number):
    await lobby.join("Ann", "Bob")
    start = await lobby.fight("Ann", "Bob")
    causes = []
    lobby.on_disconnect = causes.append
    result = asyncio.create_task(lobby.win(start, "Ann"))
    # Messages are handled in order, so with this reply the result has been read, if not yet stored.
    await asyncio.create_task(lobby.request(m.Complete(id=0, player=player_id("Ann"), line="/q ")))
    assert await daemon.stop(number) == 0
    await result
    assert [cause.error.code for cause in causes] == ["shutting-down"]
    assert (await query(daemon, LoadMatch(start.match))).state == "finished"


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_full_disk_refuses_joins_holds_results_and_passes(daemon, lobby):
    import resource

    await lobby.join("Ann", "Bob", "Cat")
    start = await lobby.fight("Ann", "Bob")
    await lobby.settle()
    room = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
    result = asyncio.create_task(lobby.win(start, "Ann"))
    await daemon.logged("store-down")
    assert await readiness(daemon) == 503
    lobby.type("Cat", "/queue boxing")
    refusal = await lobby.expect(m.Chat, lambda chat: chat.player == player_id("Cat"))
    assert "Boxing" not in refusal.text
    assert not result.done()

    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, room)
    await result
    assert await readiness(daemon) == 200
    assert (await standing(daemon, "Ann")).wins == 1
    lobby.type("Cat", "/queue boxing")
    assert "Boxing" in (await lobby.bar("Cat"))[0]


@posix_only
async def test_sighup_reloads_and_keeps_the_last_good_files(daemon, lobby):
    await lobby.join("Ann")
    lobby.type("Ann", "/queue sumo")
    daemon.configure({"kits": {"sumo": {"name": "Wrestling"}}, "store": {"realm": "eu"}})
    daemon.process.send_signal(signal.SIGHUP)
    assert (await daemon.logged("restart-needed"))["keys"] == ["store.realm"]
    await lobby.expect(m.Setup, lambda setup: setup.kits == ["sumo"])

    daemon.configure({"kits": {"sumo": {"name": "Lost", "mode": "nonsense"}}})
    daemon.process.send_signal(signal.SIGHUP)
    assert "config.yml:" in (await daemon.logged("reload-failed"))["message"]
    assert "Wrestling" in (await lobby.bar("Ann"))[0]


async def test_a_deaf_server_and_a_mute_connection_cost_the_others_nothing(daemon, lobby):
    mute, deaf = (
        await Raw.dial(daemon.address),
        await Raw.dial(daemon.address, "deaf", daemon.secret),
    )
    cat = player_id("Cat")
    deaf.send(m.ServerStatus(lobby_spawn=True, capacity=0), m.PlayerJoin(player=cat, name="Cat"))
    await lobby.join("Ann", "Bob")
    deaf.send(*[m.Command(player=cat, line="/kitqueue")] * 50_000)
    causes = []
    lobby.on_disconnect = causes.append
    await lobby.win(await lobby.fight("Ann", "Bob"), "Ann")
    assert await mute.last_words() == "timeout"
    await daemon.logged("closed", 2)
    assert {line["code"] for line in daemon.lines("closed")} == {"timeout", "too-slow"}
    await lobby.win(await lobby.fight("Ann", "Bob"), "Bob")
    assert causes == []
    deaf.hang_up()


@posix_only
async def test_the_client_is_served_over_tls_and_a_unix_socket(tmp_path, trust):
    keys = {"bridge": {"tls-certificate": "tls.pem", "unix-socket": "s"}}
    async with DaemonProcess(tmp_path, keys) as daemon:
        assert [address.partition(":")[0] for address in daemon.addresses] == ["tls", "unix"]
        for count, address in enumerate(daemon.addresses, 1):
            daemon.address = address
            async with GameServer(daemon, tls=trust) as server:
                assert await server.coins("Ann", 1) == count
        assert await daemon.stop() == 0
    assert not (tmp_path / "s").exists()
