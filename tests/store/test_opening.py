"""Opening, upgrading and refusing databases."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest
from filelock import FileLock

from daemon.core.api import Refresh
from daemon.core.features.rewards.requests import ReadRewards, Recipient, TakeRewards
from daemon.core.model.records import (
    Cooldown,
    Identity,
    Notice,
    Profile,
    Rotation,
    Season,
    SeasonRules,
    Shared,
    Standing,
)
from daemon.core.model.storage import (
    FindPlayer,
    LoadMatch,
    LoadShared,
    ReadHistory,
    ReadLeaderboard,
    Request,
    SaveBan,
)
from daemon.core.rating.skill import unpack
from daemon.errors import KitqueueError
from daemon.store import StoreUnavailable, SyncStore, migrations, open_reader, ops
from daemon.store.drivers import connected, is_postgres, read_once, sqlite, sqlite_file
from daemon.store.drivers.postgres_link import PostgresTransaction
from daemon.store.reads import ReadAudit, ReadProfile, Verify
from daemon.store.transfer import copying, snapshots
from tests.store import sample
from tests.store.records import ANN, BOB, CAT, claim, uuid, win

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kitqueue.db"


@pytest.fixture(params=["database.sql", "network.jsonl"])
def released(request, path, daemons):
    """Opens the fixture of a format, as a database and as an archive."""

    async def opened(version):
        fixture = FIXTURES / f"v{version}" / request.param
        if fixture.suffix == ".sql":
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(fixture.read_text(encoding="utf-8"))
        else:
            await copying.restore(str(path), fixture)
        return await daemons(path, boot=False)

    return opened


async def test_the_first_format_opens_whole(released):
    db = await released(1)
    stored = await db.boot(999.0)
    rotation = Rotation(250.0, 0.0, sample.STARTS)
    rules = SeasonRules(end_unknown=True)
    assert stored.shared == Shared(Season(2, 200.0), rotation, False, frozenset({"archer"}), rules)
    assert stored.matches == (sample.UNFINISHED,)
    assert await db.query(ReadProfile(BOB)) == Profile(
        {
            "archer": Standing(
                pytest.approx(1000 - 1 / 6), seeded=True, experience=1, losses=1, deaths=1
            ),
            "classic": Standing(None, experience=1, losses=1, deaths=1),
            "sumo": Standing(pytest.approx(992.45), seeded=True, experience=1, losses=1, deaths=1),
        },
        coins=35,
        opponents={ANN: 95.0},
        notices=(Notice("notice", BOB, 230.0, "unfinished.saved", {"kit": "Sumo ⌚"}),),
    )
    assert (await db.query(ReadProfile(ANN))).snapshot == ("sumo", "archer")
    assert (await db.query(ReadProfile(CAT))).banned
    history = await db.query(ReadHistory(ANN, 0, 9))
    assert [(p.match.id, p.coins) for p in history] == [
        ("casual", 0),
        ("voided", 0),
        ("staked", 40),
    ]
    listed = await db.query(ReadLeaderboard(1, "sumo", 0, 9))
    assert [row.name for row in listed.rows] == ["Annika", "Bobby"]
    await db.do(SaveBan(CAT, False))
    archived = await db.query(ReadLeaderboard(1, "sumo", 0, 9))
    assert [row.name for row in archived.rows] == ["Annika", "Catrin", "Bobby"]
    assert [entry.action for entry in await db.query(ReadAudit(0, 9))] == ["ban"]
    await db.do(win(sample.UNFINISHED, at=1000.0))
    assert await db.query(Verify()) == ()


async def test_the_second_format_opens_whole(released):
    db = await released(2)
    stored = await db.boot(999.0)
    assert stored.shared.rules == SeasonRules(1000.0, ("sumo:unranked",))
    assert stored.shared.locked_kits == {"ranked"}
    assert [prize.commands for prize in stored.shared.rotation.prizes] == [("crown {player}",)]
    assert (stored.cooldowns, stored.drained) == ({BOB: Cooldown(2, 1200.0, 3000.0)}, {"eu"})
    ann = await db.query(ReadProfile(ANN))
    assert (ann.coins, ann.standings["sumo"].rating) == (500, 1016)
    assert ann.blocked == (Identity(CAT, "Catrin"),)
    assert unpack(ann.skill).general == pytest.approx(108.14)
    assert await db.query(FindPlayer("Bobby")) == (Identity(BOB, "Robert"),)
    placed = await db.query(ReadLeaderboard(1, "sumo", 0, 9))
    assert [row.player for row in placed.rows] == [ANN, BOB]
    [order] = (await db.do(TakeRewards((Recipient(ANN, "lobby"),), 999.0))).orders
    assert (order.key, order.line) == ("000001-00000-ac8e64bc7bd6693a78675d82-0", "crown Annika")
    [reward] = (await db.query(ReadRewards(0, 9))).rewards
    assert (reward.source, reward.occasion, reward.at) == ("season", "1", 200.0)
    [latest, _] = await db.query(ReadHistory(ANN, 0, 9))
    assert (latest.match.terms.queue_type, latest.match.terms.by_skill) == ("ranked", True)
    assert await db.query(Verify()) == ()


def add_step(monkeypatch, *statements):
    steps = (*migrations.steps(), statements)
    monkeypatch.setattr(migrations, "steps", lambda: steps)


async def count(url, table):
    return (await read_once(url, lambda db: db.rows(tuple[int], f"SELECT count(*) FROM {table}")))[
        0
    ]


async def test_an_upgrade_backs_up_first_and_an_older_version_then_refuses(
    url, daemons, monkeypatch
):
    old = await daemons(url)
    await old.do(win(claim("m")))
    version = migrations.latest()
    add_step(monkeypatch, "DELETE FROM appearances")
    with pytest.raises(KitqueueError, match=r"already running|still using"):
        await daemons(url)
    await old.store.close()
    with pytest.raises(KitqueueError, match="older format"):
        await open_reader(url)
    await (await daemons(url)).store.close()
    assert await count(url, "appearances") == (0,)
    if is_postgres(url):
        assert await count(url, f"kitqueue_format_{version}.appearances") == (2,)

    monkeypatch.undo()
    if not is_postgres(url):
        assert await count(f"{url}.format-{version}.bak", "appearances") == (2,)
    with pytest.raises(KitqueueError, match="newer kitqueue"):
        await daemons(url)


async def test_an_upgrade_that_fails_changes_nothing(url, daemons, monkeypatch):
    old = await daemons(url)
    await old.do(win(claim("m")))
    await old.store.close()
    add_step(monkeypatch, "DELETE FROM appearances", "DROP TABLE missing")
    with pytest.raises(Exception, match="missing"):
        await daemons(url)
    monkeypatch.undo()
    assert await count(url, "appearances") == (2,)


@pytest.mark.parametrize(
    ("script", "sentence"),
    [
        ("CREATE TABLE stats (uuid)", "another program's database"),
        ("CREATE TABLE kitqueue (format); INSERT INTO kitqueue VALUES (999)", "newer kitqueue"),
        (None, "not a database"),
    ],
)
async def test_a_file_that_cannot_be_used_is_left_untouched(path, daemons, script, sentence):
    if script:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        path.write_text("kits:\n  sumo: {}\n" * 50)
    before = path.read_bytes()
    for _ in range(2):
        with pytest.raises(KitqueueError, match=sentence):
            await daemons(path)
    assert path.read_bytes() == before


async def test_a_damaged_file_gets_a_sentence(path, daemons):
    SyncStore(path).close()
    path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff"))
    with pytest.raises(KitqueueError, match=r"malformed\. Restore it from a backup"):
        await asyncio.wait_for(daemons(path), 30)


async def test_paths_that_cannot_hold_a_database_get_a_sentence(path, daemons):
    with pytest.raises(KitqueueError, match="There is no database"):
        await open_reader(str(path))
    assert not path.exists()
    path.mkdir()
    with pytest.raises(KitqueueError, match="unable to open"):
        await daemons(path)
    (path / "file").touch()
    with pytest.raises(KitqueueError, match="Cannot create"):
        await daemons(path / "file" / "kitqueue.db")


async def test_a_full_disk_is_an_outage_that_passes(path, daemons):
    db = await daemons(path)
    batch = [Request(n, win(claim(f"m{n}", (uuid(n), ANN)))) for n in range(200)]
    await db.store.database.write(lambda s: s.execute("PRAGMA max_page_count = 1"))
    with pytest.raises(StoreUnavailable, match="disk is full"):
        await db.apply(batch)
    assert await db.query(LoadMatch("m0")) is None
    await db.store.database.write(lambda s: s.execute("PRAGMA max_page_count = 99999"))
    assert (await db.apply(batch))[-1].value.changes[1].standing.losses == 200


async def test_a_daemon_notices_a_commands_write(url, daemons, monkeypatch):
    monkeypatch.setattr(sqlite, "POLL_SECONDS", 0.01)
    db = await daemons(url)
    async with connected(url, "write") as command:
        await command.write(lambda s: ops.apply(s, [Request(0, win(claim("m")))]))
    assert await anext(db.store.changes()) in (Refresh(None), Refresh(frozenset({ANN, BOB})))


async def test_a_long_read_does_not_delay_a_commit_and_can_be_cancelled(path, daemons):
    db = await daemons(path)
    reading = asyncio.Event()

    async def endless(session):
        while True:
            await ops.query(session, LoadShared())
            reading.set()

    task = asyncio.create_task(db.store.database.read(endless))
    await reading.wait()
    await db.do(win(claim("m")))
    task.cancel()
    assert (await db.query(LoadMatch("m"))).state == "finished"


async def test_a_cancelled_write_stores_nothing_and_frees_the_connection(path, daemons):
    db, written = await daemons(path), asyncio.Event()

    async def stalls(session):
        await ops.apply(session, [Request(0, win(claim("lost")))])
        written.set()
        await asyncio.Future()

    task = asyncio.create_task(db.write(stalls))
    await written.wait()
    task.cancel()
    await db.do(win(claim("kept")))
    assert [past.match.id for past in await db.query(ReadHistory(ANN, 0, 9))] == ["kept"]


async def test_nobody_writes_while_another_process_may_be_checkpointing(path, daemons, monkeypatch):
    """SQLite's own lock is free during the checkpoint after a commit, and ours is not."""
    db = await daemons(path)
    monkeypatch.setattr(sqlite_file, "BUSY_SECONDS", 0.02)
    async with connected(str(path), "write") as command:
        with sqlite_file.write_lock(path, FileLock):
            with pytest.raises(StoreUnavailable, match="Another process is writing"):
                await command.write(lambda s: s.execute("DELETE FROM locks"))
            waiting = asyncio.create_task(db.do(win(claim("m"))))
            assert await db.query(LoadMatch("m")) is None
            assert not waiting.done()
    await waiting


@pytest.mark.parametrize("version", range(1, migrations.latest()))
async def test_an_older_store_is_backed_up_as_it_is_and_restored_upgraded(
    url, tmp_path, daemons, version
):
    old = tmp_path / "old.db"
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript((FIXTURES / f"v{version}/database.sql").read_text("utf-8"))
    source = await put_on_postgres(old, url, version) if is_postgres(url) else str(old)
    await snapshots.save_copy(source, backup := tmp_path / "backup.db")
    assert rows_of(backup) == rows_of(old)

    await copying.copy(str(backup), restored := str(tmp_path / "restored.db"))
    assert rows_of(backup) == rows_of(old)
    await copying.copy(source, direct := str(tmp_path / "direct.db"))
    await (await daemons(old, boot=False)).store.close()
    assert rows_of(restored) == rows_of(direct)
    for table in "ratings", "players", "ledger":
        assert rows_of(restored)[table] == rows_of(old)[table]


def rows_of(path):
    with closing(sqlite3.connect(path)) as connection:
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'realms'"
        tables = [name for (name,) in connection.execute(names)]
        return {name: set(connection.execute(f"SELECT * FROM {name}")) for name in tables}


async def put_on_postgres(path, url, version):
    connection = await asyncpg.connect(url, server_settings={"search_path": "kitqueue"})
    await connection.execute("CREATE SCHEMA kitqueue")
    await migrations.run_files(PostgresTransaction(connection), 0, version)
    for table, rows in rows_of(path).items():
        kinds = (await connection.prepare(f"SELECT * FROM {table}")).get_attributes()
        flags = [column.type.name == "bool" for column in kinds]
        typed = [[bool(x) if flag else x for x, flag in zip(r, flags, strict=True)] for r in rows]
        if table != "kitqueue":
            await connection.copy_records_to_table(table, records=typed)
    await connection.close()
    return url


@pytest.mark.parametrize("version", range(1, migrations.latest()))
async def test_an_older_postgres_upgrades_as_sqlite_does(
    postgres, path, tmp_path, daemons, version
):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FIXTURES / f"v{version}/database.sql").read_text("utf-8"))
    url = await put_on_postgres(path, postgres.new_database(), version)
    assert await (await daemons(url, boot=False)).query(Verify()) == ()
    await (await daemons(path, boot=False)).store.close()
    await snapshots.save_copy(url, tmp_path / "backup.db")
    assert rows_of(tmp_path / "backup.db") == rows_of(path)
