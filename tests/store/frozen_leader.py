"""A leader that stops itself in the middle of a transaction, and says what it finds on waking."""

import asyncio
import os
import signal
import sys

from daemon.core.features.coins.requests import TransferCoins
from daemon.core.model.storage import Request
from daemon.store import Deposed, StoreUnavailable, open_store, ops


def freeze():
    print("freezing", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)


async def write_and_freeze(db, moment):
    await ops.apply(db, [Request(0, TransferCoins("half", "ann", 1, 0.0))])
    if moment == "while-receiving":
        # Prepared first, so that the next call is sent at once and overfills the socket.
        sql = "SELECT repeat('x', $1)"
        await db.rows(tuple[str], sql, 1)
        asyncio.get_running_loop().call_soon(freeze)
        await db.rows(tuple[str], sql, 30_000_000)
    else:
        freeze()


async def main(url, moment):
    async with await open_store(url, "main") as store:
        await store.boot(0.0)
        try:
            await store.database.write(lambda db: write_and_freeze(db, moment))
        except StoreUnavailable:
            print("rolled back")
        try:
            await store.apply([Request(1, TransferCoins("late", "ann", 1, 0.0))])
        except Deposed:
            print("fenced")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
