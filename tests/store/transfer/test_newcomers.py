import asyncio
import random
import threading

import pytest
from msgspec.structs import astuple

from daemon.config import settings_from
from daemon.core.features.staff.requests import SaveBan
from daemon.core.model.records import BanRecord
from daemon.store.drivers import read_once
from daemon.store.ops.boards import PLACES, RATINGS, TIERS
from daemon.store.ops.ratings import JOURNAL
from daemon.store.ops.verify import verify
from daemon.store.transfer import importing
from daemon.store.transfer.kit_map import Choices
from tests.store.records import claim, uuid, win

SETTINGS = settings_from({})
INDEXES = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL ORDER BY 1"


@pytest.fixture
def source(tmp_path):
    """It has a crowded tier, a kit that is not rated, and counts that come with no rating."""
    rng, lines = random.Random(1), ["uuid,kit,rating,wins,kills"]
    for number in range(2100):
        rating = rng.choice([1016, 1016, rng.randrange(8000) / 4])
        rows = [f"sumo,{rating}", f"boxing,{rating + 8}", "classic,", "wager,900"]
        lines += [
            f"{uuid(number)},{row},{number % 3},7" for row in rng.sample(rows, 1 + number % 4)
        ]
        lines += [f"{uuid(number + 5000)},sumo,1016,0,0"] * (number % 2)
    path = tmp_path / "ratings.csv"
    path.write_text("\n".join(lines))
    return path


async def ratings_and_boards(db):
    assert await verify(db) == ()
    return [
        sorted(map(astuple, await db.rows(table.row, table.select)), key=lambda row: row[:3])
        for table in (RATINGS, JOURNAL, TIERS, PLACES)
    ]


async def test_newcomers_are_stored_as_a_book_stores_them(
    url, tmp_path, source, daemons, monkeypatch
):
    async def imported_into(url):
        db = await daemons(url)
        await db.do(SaveBan(BanRecord(uuid(3), 0.0)))
        report = await importing.import_ratings(url, source, SETTINGS, Choices())
        return report, await read_once(url, ratings_and_boards)

    async def everyone(_db, players):
        return players

    monkeypatch.setattr(importing.time, "time", lambda: 500.0)
    report, tables = await imported_into(url)
    assert all(tables)
    monkeypatch.setattr(importing, "_rated", everyone)
    assert await imported_into(str(tmp_path / "by-the-book.db")) == (report, tables)


async def test_the_indexes_outlast_an_import_and_a_failed_one(tmp_path, source, daemons):
    def fail(step, done, _total):
        if step == "Importing" and done:
            raise InterruptedError

    async def indexes():
        return await read_once(url, lambda db: db.rows(tuple[str, str], INDEXES))

    db = await daemons(url := str(tmp_path / "kitqueue.db"))
    before = await indexes()
    with pytest.raises(InterruptedError):
        await importing.import_ratings(url, source, SETTINGS, Choices(), fail)
    assert await indexes() == before
    await importing.import_ratings(url, source, SETTINGS, Choices())
    assert await indexes() == before
    await db.do(win(claim("beside the import", (uuid(1), uuid(2)))))
    assert await read_once(url, verify) == ()


async def test_ctrl_c_stops_an_import_and_stores_nothing(url, source):
    def interrupt(step, done, _total):
        if step == "Importing" and done:
            task.cancel()

    work = importing.import_ratings(url, source, SETTINGS, Choices(), interrupt)
    with pytest.raises(asyncio.CancelledError):
        await (task := asyncio.create_task(work))
    assert not any(await read_once(url, ratings_and_boards))


async def test_an_import_into_sqlite_starts_no_thread(tmp_path, source):
    before, during = set(threading.enumerate()), set()
    await importing.import_ratings(
        *(str(tmp_path / "kitqueue.db"), source, SETTINGS, Choices()),
        lambda *_: during.update(threading.enumerate()),
    )
    assert during
    assert during <= before
