"""What belongs to the whole process: signals, open files and the garbage collector."""

import asyncio
import contextlib
import gc
import signal
import sys
from collections.abc import Callable, Iterator

_OPEN_FILES = 8192
_HEAP_CHECK_SECONDS = 10
_NEW_OBJECTS = 700
_NEVER = 2**31 - 1


@contextlib.contextmanager
def signals(stop: Callable[[], None], reload: Callable[[], None]) -> Iterator[None]:
    """Calls `stop` or `reload` on the event loop when a signal asks for it."""
    loop = asyncio.get_running_loop()
    actions = {signal.SIGINT: stop, signal.SIGTERM: stop}
    if sys.platform == "win32":
        actions[signal.SIGBREAK] = stop
    else:
        actions[signal.SIGHUP] = reload

    # Windows has no loop.add_signal_handler; this way works everywhere.
    def relay(number: int, _frame: object) -> None:
        loop.call_soon_threadsafe(actions[signal.Signals(number)])

    earlier = {number: signal.signal(number, relay) for number in actions}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def allow_many_connections() -> None:
    """Raises the limit on open files, whose usual 1,024 is below the bound on connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def ration_full_collections() -> None:
    """Runs a full garbage collection only when the heap has doubled since the last.

    A full collection visits every player's objects while all replies wait, and Python would run
    one again and again as players come and go. Waiting for the heap to double still bounds garbage.
    New objects are looked at soon and once, while they are still in the processor's cache.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS, _NEVER, _NEVER)
    baseline = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_HEAP_CHECK_SECONDS)
        if sys.getallocatedblocks() > 2 * baseline:
            gc.collect()
            baseline = sys.getallocatedblocks()
