"""Opening, upgrading and refusing databases."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from daemon.core.api import Refresh
from daemon.core.model.storage import (
    LoadMatch,
    LoadShared,
    ReadHistory,
    Request,
)
from daemon.errors import KitqueueError
from daemon.store import StoreUnavailable, SyncStore, migrations, open_reader, ops
from daemon.store.drivers import connected, is_postgres, read_once, sqlite, sqlite_file
from tests.store.records import ANN, BOB, claim, uuid, win


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kitqueue.db"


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
        with sqlite_file.write_lock(path):
            with pytest.raises(StoreUnavailable, match="Another process is writing"):
                await command.write(lambda s: s.execute("DELETE FROM locks"))
            waiting = asyncio.create_task(db.do(win(claim("m"))))
            assert await db.query(LoadMatch("m")) is None
            assert not waiting.done()
    await waiting


async def test_a_daemon_refuses_a_database_that_lacks_a_table(url, daemons):
    db = await daemons(url, boot=False)
    await db.write(lambda it: it.execute("DROP TABLE rewards"))
    with pytest.raises(KitqueueError, match="The table rewards does not match"):
        await db.boot()
