import itertools

import pytest

from daemon.core.model.storage import Request
from daemon.store import SyncStore, open_store
from daemon.store.reads import Verify
from tests.support.postgres import postgres  # noqa: F401

_ids = itertools.count()


class Driver:
    """One face for all three drivers, with request ids filled in."""

    def __init__(self, store):
        self.store = store

    async def _call(self, method, argument):
        result = getattr(self.store, method)(argument)
        return result if isinstance(self.store, SyncStore) else await result

    async def boot(self, now=0.0):
        return await self._call("boot", now)

    async def apply(self, requests):
        return await self._call("apply", requests)

    async def query(self, op):
        return await self._call("query", op)

    async def write(self, work):
        store = self.store
        return (
            store.write(work) if isinstance(store, SyncStore) else await store.database.write(work)
        )

    async def all(self, *ops):
        """Applies one batch, and returns the answers in the order of the ops."""
        requests = [Request(next(_ids), op) for op in ops]
        answers = {answer.id: answer.value for answer in await self.apply(requests)}
        return [answers[request.id] for request in requests]

    async def do(self, op):
        return (await self.all(op))[0]


@pytest.fixture
async def daemons():
    """Opens stores as daemons do, and closes them after the test."""
    opened = []

    async def start(url, realm="main", boot=True):
        opened.append(await open_store(str(url), realm))
        driver = Driver(opened[-1])
        if boot:
            await driver.boot()
        return driver

    yield start
    for store in opened:
        await store.close()


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    """Where a new database of each kind can be made."""
    return _new_url(request, tmp_path)


def _new_url(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "kitqueue.db")
    return request.getfixturevalue("postgres").emptied_database()


@pytest.fixture(params=["memory", "sqlite", "postgres"])
async def db(request, tmp_path, daemons):
    """A booted store on each driver. Whatever a test does to it, its books must add up."""
    if request.param == "memory":
        driver = Driver(SyncStore())
        await driver.boot()
    else:
        driver = await daemons(_new_url(request, tmp_path))
    yield driver
    assert await driver.query(Verify()) == ()
    if request.param == "memory":
        driver.store.close()
