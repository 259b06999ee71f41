"""Many daemons on one PostgreSQL database."""

import asyncio
import signal
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from pathlib import Path

import asyncpg
import pytest

from daemon.core.api import Refresh
from daemon.core.features.coins.requests import TransferCoins
from daemon.core.features.dodging.requests import ReadCooldowns
from daemon.core.features.season.requests import BeginRotation, FinishRotation, SaveLock
from daemon.core.model.records import Cooldown
from daemon.core.model.storage import (
    ErasePlayer,
    LoadShared,
    Request,
    ReserveStakes,
    SaveCooldown,
    SaveMatch,
)
from daemon.errors import KitqueueError
from daemon.store import Deposed, StoreUnavailable, open_reader
from daemon.store.drivers import postgres_lease, postgres_link
from daemon.store.reads import ReadProfile, Verify
from tests.store.records import ANN, BOB, CAT, claim, uuid, win


@pytest.fixture
def url(postgres):
    return postgres.emptied_database()


async def test_daemons_that_start_together_create_one_schema(url, daemons):
    realms = await asyncio.gather(*(daemons(url, f"realm{n}") for n in range(4)))
    assert [realm.store.leading for realm in realms] == [True] * 4


async def test_a_standby_waits_for_the_leader_to_stop(url, daemons):
    leader, standby = await daemons(url), await daemons(url, boot=False)
    booting = asyncio.create_task(standby.boot())
    for number in range(20):
        await leader.do(SaveMatch(claim(f"m{number}")))
    assert not booting.done()
    assert not standby.store.leading
    await leader.store.close()
    assert len((await booting).matches) == 20


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGSTOP.")
@pytest.mark.parametrize("moment", ["between-statements", "while-receiving"])
async def test_a_standby_replaces_a_leader_frozen_mid_transaction(url, daemons, moment):
    leader = await asyncio.create_subprocess_exec(
        sys.executable, Path(__file__).with_name("frozen_leader.py"), url, moment, stdout=PIPE
    )
    try:
        assert await leader.stdout.readline() == b"freezing\n"
        standby = await asyncio.wait_for(daemons(url), 30)
        leader.send_signal(signal.SIGCONT)
        assert await asyncio.wait_for(leader.stdout.read(), 30) == b"rolled back\nfenced\n"
    finally:
        with suppress(ProcessLookupError):
            leader.kill()
        await leader.wait()
    assert (await standby.query(ReadProfile("ann"))).coins == 0


class Cable:
    """A proxy to the server that can lose everything, or only the answer to a commit."""

    def __init__(self, port):
        self.port = port
        self.cut = self.lose_commit = False
        self.writers = []

    async def serve(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        self.writers += to_client, to_server
        await asyncio.gather(self.carry(from_client, to_server), self.carry(from_server, to_client))

    async def carry(self, source, target):
        with suppress(ConnectionError):
            while data := await source.read(65536):
                if self.lose_commit and data.startswith(b"C\0\0\0\x0bCOMMIT"):
                    self.lose_commit = False
                    break
                if not self.cut:
                    target.write(data)
        if not self.cut:
            target.close()


@pytest.fixture
async def cable(postgres, url):
    cable = Cable(postgres.port)
    async with await asyncio.start_server(cable.serve, "127.0.0.1", 0) as server:
        cable.url = url.replace(str(postgres.port), str(server.sockets[0].getsockname()[1]))
        yield cable
        for writer in cable.writers:
            writer.close()


async def test_a_commit_whose_answer_was_lost_counts_once(cable, daemons):
    daemon = await daemons(cable.url)
    batch = [Request(1, win(claim("m")))]
    for _ in range(2):
        cable.lose_commit = True
        with pytest.raises(StoreUnavailable):
            await daemon.apply(batch)
    assert (await daemon.query(ReadProfile(ANN))).standings["sumo"].rating == 1016
    [answer] = await daemon.apply(batch)
    assert [(c.before, c.after) for c in answer.value.changes] == [(1000, 1016), (1000, 984)]


async def test_a_leader_that_is_cut_off_steps_down(cable, url, daemons, monkeypatch):
    monkeypatch.setattr(postgres_lease, "CUT_OFF_SECONDS", 0.1)
    leader = await daemons(cable.url)
    cable.cut = True
    standby = await daemons(url)
    with pytest.raises(Deposed):
        await anext(leader.store.changes())
    assert (leader.store.leading, standby.store.leading) == (False, True)


async def test_an_idle_leader_learns_that_it_was_deposed_and_can_lead_again(url, daemons):
    leader = await daemons(url)
    await leader.store.database.write(lambda db: db.execute("UPDATE realms SET epoch = epoch + 1"))
    with pytest.raises(Deposed):
        await anext(leader.store.changes())
    with pytest.raises(Deposed):
        await leader.do(SaveLock(None, True))
    await leader.boot()
    assert (await leader.do(SaveLock(None, True))).shared.locked


async def test_a_leader_outlasts_a_crash_of_the_server(postgres, url, daemons):
    leader = await daemons(url)
    await leader.do(win(claim("before")))
    await asyncio.to_thread(postgres.stop, "immediate")
    batch = [Request(1, win(claim("during")))]
    with pytest.raises(StoreUnavailable, match=r"Cannot use postgresql://127\.0\.0\.1"):
        await leader.apply(batch)
    with pytest.raises(StoreUnavailable):
        await leader.query(LoadShared())
    await asyncio.to_thread(postgres.start)
    [answer] = await leader.apply(batch)
    assert answer.value.changes[0].after == 1032
    assert await anext(leader.store.changes()) == Refresh(None)


async def test_realms_hear_of_each_others_writes_and_not_their_own(url, daemons):
    eu, us = await daemons(url, "eu"), await daemons(url, "us")
    news = us.store.changes()
    await us.do(TransferCoins("own", CAT, 1, 0.0))
    await eu.do(win(claim("m")))
    assert await anext(news) == Refresh(frozenset({ANN, BOB}))
    await eu.do(SaveLock(None, True))
    assert await anext(news) == Refresh()
    crowd = {uuid(n) for n in range(1000)}
    await eu.all(*(TransferCoins(player, player, 1, 0.0) for player in crowd))
    while crowd:
        crowd -= (await anext(news)).players


async def test_a_realm_has_its_own_matches_but_all_hold_up_a_rotation(url, daemons):
    eu, us = await daemons(url, "eu"), await daemons(url, "us")
    await eu.do(SaveMatch(claim("m")))
    assert (await us.boot()).matches == ()
    assert await us.do(ErasePlayer(ANN, 0.0)) is False
    _, shared = await us.all(BeginRotation(1, 0.0, 0.0, {}), FinishRotation(1, 1.0, False))
    assert shared.season.number == 1
    _, shared = await eu.all(win(claim("m")), FinishRotation(1, 1.0, False))
    assert shared.season.number == 2


async def test_racing_realms_spend_each_coin_once_and_lose_no_result(url, daemons):
    realms = [await daemons(url, f"realm{n}") for n in range(3)]
    await realms[0].all(TransferCoins("a", ANN, 1000, 0.0), TransferCoins("b", BOB, 1000, 0.0))

    async def play(number, realm):
        order = (ANN, BOB) if number % 2 else (BOB, ANN)
        reserved = 0
        for turn in range(10):
            stake = ReserveStakes(claim(f"s{number}{turn}", order, stake=100))
            result = win(claim(f"r{number}{turn}", order), order.index(ANN), delta=1.0)
            reserved += not (await realm.all(stake, result))[0].short
        return reserved

    assert sum(await asyncio.gather(*map(play, range(3), realms))) == 10
    profile = await realms[1].query(ReadProfile(ANN))
    assert (profile.coins, profile.standings["sumo"].rating) == (0, 1030)
    assert await realms[2].query(Verify()) == ()


async def test_another_programs_schema_is_left_alone(url, daemons):
    connection = await asyncpg.connect(url)
    await connection.execute("CREATE SCHEMA kitqueue; CREATE TABLE kitqueue.players (id INT)")
    await connection.close()
    with pytest.raises(KitqueueError, match="another program's tables"):
        await daemons(url)


@pytest.mark.parametrize("password", ["hunter2", "hunter2%2Fx", "[hunter2"])
async def test_a_failure_never_shows_the_password(url, password):
    wrong = url.replace("kitqueue@", f"nobody:{password}@")
    with pytest.raises(KitqueueError) as failure:
        await open_reader(wrong)
    assert "hunter2" not in str(failure.value) + postgres_link.label_of(wrong)


async def test_a_realm_hears_of_anothers_cooldown_and_can_read_it(url, daemons):
    eu, us = await daemons(url, "eu"), await daemons(url, "us")
    cooldown, changes = Cooldown(1, 60.0, 600.0), us.store.changes()
    await eu.all(SaveCooldown(ANN, cooldown, 0.0), SaveCooldown(BOB, cooldown, 0.0))
    assert (await anext(changes)).players == {ANN, BOB}
    assert await us.query(ReadCooldowns(1.0, frozenset([ANN]))) == {ANN: cooldown}
    await changes.aclose()
