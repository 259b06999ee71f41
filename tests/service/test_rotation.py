"""A real daemon that dies at each commit of a season's rotation."""

import asyncio
import sys
from pathlib import Path

import pytest

from daemon.core.model.storage import LoadShared
from daemon.store.reads import Verify
from tests.service.books import query, standing
from tests.service.game_server import QUICK, GameServer
from tests.support.daemon_process import PATIENCE, DaemonProcess

ROTATE = "/kitqueue season rotate 1"


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("step", ["BeginRotation", "finished", "resolved", "FinishRotation"])
async def test_it_is_finished_once_after_a_restart(tmp_path, step, when):
    command = (sys.executable, Path(__file__).with_name("dying.py"), step, when)
    async with (
        DaemonProcess(tmp_path, {**QUICK, "season": {"keep": 0.5}}, command=command) as daemon,
        GameServer(daemon) as lobby,
        asyncio.timeout(2 * PATIENCE),
    ):
        await lobby.join("Ann", "Bob", "Cid", "Dee")
        await lobby.join("Op", permissions=["kitqueue.help", "kitqueue.admin.season"])
        left = await lobby.fight("Ann", "Bob")
        await lobby.stored(lobby.game.interrupt(lobby.game.fights[left.match], chance=0.75))
        running = await lobby.fight("Cid", "Dee")
        lobby.type("Op", ROTATE)
        result = asyncio.create_task(lobby.win(running, "Cid"))

        assert await daemon.process.wait() == 9
        await daemon.kill()
        await daemon.start()
        await lobby.wait_connected()
        lobby.type("Op", ROTATE)
        await result
        while "Season 2" not in await lobby.ask("Op", "/kitqueue season list"):
            pass

        shared = await query(daemon, LoadShared())
        ratings = [(await standing(daemon, name)).rating for name in ("Ann", "Bob", "Cid", "Dee")]
        assert (shared.season.number, shared.rotation) == (2, None)
        assert sorted(ratings) == [992, 996, 1004, 1008]
        assert await query(daemon, Verify()) == ()
