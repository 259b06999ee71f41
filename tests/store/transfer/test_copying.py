import asyncio
import csv
import io
import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.config import settings_from
from daemon.core.features.queue.requests import RememberLadders
from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.model.storage import LoadProfile, ReadLeaderboard, ReadStats, SaveRating
from daemon.errors import KitqueueError
from daemon.store import SyncStore
from daemon.store.drivers import read_once
from daemon.store.ops import paging
from daemon.store.progress import no_progress
from daemon.store.reads import ReadMatches, ReadProfile, Verify
from daemon.store.transfer import copying, snapshots
from daemon.store.transfer.archive import write_archive
from daemon.store.transfer.importing import import_ratings
from daemon.store.transfer.kit_map import Choices
from daemon.store.transfer.numbers import parse_number
from daemon.store.transfer.ratings_csv import _unambiguous, write_csv
from daemon.store.transfer.spreadsheet import as_cell
from tests.store import sample
from tests.store.records import ANN, BOB, claim, uuid, win


async def exported(url):
    file = io.BytesIO()
    await read_once(str(url), lambda db: write_archive(db, file, no_progress))
    return file.getvalue().decode()


@pytest.fixture
async def network(tmp_path, daemons):
    """A stopped SQLite network."""
    path = str(tmp_path / "network.db")
    db = await daemons(path)
    await sample.fill(db)
    await db.store.close()
    return path


async def test_postgres_knows_how_large_the_tables_of_a_restore_are(network, postgres, daemons):
    await copying.copy(network, url := postgres.new_database())
    sql = """SELECT CAST(reltuples AS BIGINT), (SELECT count(*) FROM appearances) FROM pg_class
        WHERE oid = CAST('appearances' AS regclass)"""
    database = (await daemons(url, boot=False)).store.database
    [(estimate, rows)] = await database.read(lambda db: db.rows(tuple[int, int], sql))
    assert estimate == rows > 0


async def test_a_network_moves_there_and_back_whole(network, url, tmp_path, daemons, monkeypatch):
    monkeypatch.setattr(paging, "CHUNK", 3)
    await (await daemons(url)).store.close()
    assert not (await copying.copy(network, url)).already_there
    assert (await copying.copy(network, url)).already_there
    back = str(tmp_path / "back.db")
    await copying.copy(url, back)
    assert await exported(back) == await exported(network)
    moved, original = await daemons(url, boot=False), await daemons(network, boot=False)
    assert await moved.boot() == await original.boot()
    board = ReadLeaderboard(1, None, 0, 9)
    assert await moved.query(board) == await original.query(board)


async def test_a_network_moves_in_the_middle_of_a_rotation(url, tmp_path, daemons, monkeypatch):
    monkeypatch.setattr(paging, "SHARE_ROWS", 2)
    source = await daemons(path := str(tmp_path / "network.db"))
    await source.all(win(claim("a")), BeginRotation(1, 90.0, 0.5, {"sumo": 1000.0}))
    assert (await source.do(FinishRotation(1, 99.0, True))).rotation.carried
    await source.store.close()
    await copying.copy(path, url)
    moved = await daemons(url)
    while (await moved.do(FinishRotation(1, 99.0, True))).rotation:
        pass
    assert [(await moved.query(ReadStats(it, 2)))[-1].rating for it in (ANN, BOB)] == [1008, 992]


async def test_a_copy_refuses_a_running_daemon_and_a_used_target(network, url, tmp_path, daemons):
    db = await daemons(url)
    for source, target in (network, url), (url, str(tmp_path / "other.db")):
        with pytest.raises(KitqueueError, match="A daemon is running"):
            await copying.copy(source, target)
    await db.do(LoadProfile(ANN, "Annika", 0.0))
    await db.store.close()
    before = await exported(url)
    with pytest.raises(KitqueueError, match="already holds a network"):
        await copying.copy(network, url)
    assert await exported(url) == before


@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda lines: lines[:-1], "no end line"),
        (lambda lines: lines[:5] + lines[6:], "is not whole"),
        (lambda lines: lines[1:], "line 1: this is not the start"),
        (lambda lines: [*lines[:4], lines[4][:30], *lines[5:]], "line 5"),
        (lambda lines: [*lines[:4], lines[5], *lines[5:]], "a row of players twice"),
        (lambda lines: ['{"kitqueue_archive": 99}', *lines[1:]], "newer kitqueue"),
        (lambda lines: [x.replace('"coins":35', '"coins":9') for x in lines], "balance differs"),
        (lambda lines: [x.replace('"terms"', '"t"') for x in lines], "missing required field"),
        (lambda lines: [x.replace('"coins":35', '"coins":1e16') for x in lines], "line .*coins"),
        (lambda lines: [x.replace('"start":1000.0', '"start":"nan"') for x in lines], "too large"),
        (lambda lines: [x.replace('"players"', '["x"]', 1) for x in lines], "there is no table"),
        (lambda lines: [x.replace(',"wins":2', "") for x in lines], "rating differs"),
    ],
)
async def test_a_damaged_archive_stores_nothing(network, tmp_path, damage, sentence):
    path, target = tmp_path / "network.jsonl", tmp_path / "target.db"
    path.write_text("\n".join(damage((await exported(network)).splitlines())), encoding="utf-8")
    for dry_run in True, False:
        with pytest.raises(KitqueueError, match=sentence):
            await copying.restore(str(target), path, dry_run=dry_run)
    with SyncStore(target) as store:
        assert store.query(ReadMatches(0, 9)) == ()


async def test_an_archive_from_before_a_count_has_none_of_it(network, tmp_path):
    path, target = tmp_path / "network.jsonl", tmp_path / "target.db"
    archive = await exported(network)
    assert '"kills":1' in archive
    path.write_text(re.sub(r',"kills":-?\d+', "", archive), encoding="utf-8")
    await copying.restore(str(target), path)
    assert await exported(target) == re.sub(r'"kills":-?\d+', '"kills":0', archive)


async def test_a_backup_is_one_moment_of_a_running_daemon(url, tmp_path, daemons):
    db = await daemons(url)
    await db.all(*(win(claim(f"old{n}", (ANN, uuid(n)))) for n in range(300)))
    copy = tmp_path / "backups" / "copy.db"
    saving = asyncio.create_task(asyncio.to_thread(asyncio.run, snapshots.save_copy(url, copy)))
    for number in itertools.takewhile(lambda n: n < 600 and not saving.done(), itertools.count()):
        await db.do(win(claim(f"new{number}")))
    await saving
    assert list(copy.parent.iterdir()) == [copy]
    with SyncStore(copy) as saved:
        wins = saved.query(ReadProfile(ANN)).standings["sumo"].wins
        assert len(saved.query(ReadMatches(0, 1000))) == wins >= 300
        assert saved.query(Verify()) == ()


async def test_csv_has_no_formulas_and_reads_back(tmp_path, daemons):
    names = ["=1+1", "+cmd", "-x", "@SUM(A1)", "a;=1", "'quoted", 'Zoë, "Z"', "007"]
    first, second = (str(tmp_path / name) for name in ("first.db", "second.db"))
    db = await daemons(first)
    await db.all(
        *(LoadProfile(uuid(n), name, 0.0) for n, name in enumerate(names)),
        *(SaveRating("k", uuid(n), "sumo", 12.125 - n, 1000.0, 0.0) for n in range(len(names))),
        win(claim("a"), delta=1 / 3),
        win(claim("b", kit="classic"), delta=None),
    )

    async def as_csv(url):
        file = io.BytesIO()
        await read_once(url, lambda session: write_csv(session, file, None))
        released = b"uuid,name,kit,rating,wins,losses,draws,kills,deaths,experience"
        assert file.getvalue().startswith(released)
        return file.getvalue().decode()

    text = await as_csv(first)
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    (tmp_path / "out.csv").write_text(text, encoding="utf-8", newline="")
    await import_ratings(second, tmp_path / "out.csv", settings_from({}), Choices())
    assert await as_csv(second) == text


@settings(derandomize=True, database=None)
@given(st.floats(-1e5, 1e5) | st.integers(-(10**8), 10**8).map(lambda n: n / 1000))
def test_an_exported_rating_is_never_ambiguous(rating):
    assert parse_number(_unambiguous(rating), None) == rating


@settings(derandomize=True, database=None)
@given(st.text("aZ0_.:- ,;\"'=+@é\r\n", max_size=6))
def test_an_exported_text_stays_one_cell_and_no_formula(text):
    [[cell, last]] = csv.reader(io.StringIO(f"{as_cell(text)},last", newline=""))
    assert (re.sub("(^|;)'", r"\1", cell), last) == (text, "last")
    assert not re.search(r"(^|;)\s*[-=+@]", cell)


async def test_a_database_on_which_a_daemon_has_only_started_counts_as_empty(
    network, tmp_path, daemons
):
    started = await daemons(target := tmp_path / "target.db")
    await started.do(RememberLadders({"sumo": "ranked"}))
    await started.store.close()
    assert not (await copying.copy(network, str(target))).already_there
