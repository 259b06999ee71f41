"""Times a refund of 1,000 wins, and the longest that another request waits meanwhile.

Run `python -m tests.web.measure_refund [POSTGRES_URL]` on a quiet machine. The other request is a
deposit, which needs a commit of its own, and so waits behind each step of the refund.
"""

import asyncio
import itertools
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from daemon.config import load_settings
from daemon.core import api
from daemon.core.model.storage import Request
from daemon.store import open_store, store_url
from tests.store.records import ANN, claim, uuid, win
from tests.web.site import Site

WINS = 1000


async def add_wins(site):
    now = time.time()
    async with await open_store(store_url(load_settings(site.config_file)), "main") as store:
        await store.boot(now)
        claims = [claim(f"m{n}", (ANN, uuid(n + 1)), at=now - 2000 + n) for n in range(WINS)]
        wins = [win(it, delta=1.0, at=it.claimed_at + 1) for it in claims]
        await store.apply([Request(number, op) for number, op in enumerate(wins)])


async def measure(site, command, keys):
    began, waits = time.perf_counter(), []
    working = asyncio.create_task(site.daemon.admin("measure", command))
    while not working.done():
        asked = time.perf_counter(), time.process_time()
        await site.daemon.admin("measure", api.Deposit(uuid(0), 1, str(next(keys))))
        waits.append((time.perf_counter() - asked[0], time.process_time() - asked[1]))
    wall, cpu = (1000 * max(each) for each in zip(*waits, strict=True))
    print(
        f"{type(command).__name__} of {working.result().answer.matches} wins: "
        f"{time.perf_counter() - began:.2f} s; longest wait {wall:.0f} ms, or {cpu:.0f} ms of CPU"
    )


async def main(url):
    with TemporaryDirectory() as folder:
        site, keys = Site(Path(folder)), itertools.count()
        site.configure({"store": {"url": url}} if url else {})
        await add_wins(site)
        async with site.leading():
            for command in api.Refund(ANN, "1d"), api.UndoRefund(ANN):
                await measure(site, command, keys)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else None))
