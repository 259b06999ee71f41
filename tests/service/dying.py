"""`kitqueue`, dying once at a chosen commit: `python dying.py STEP before|after run --config F`."""

import os
import sys
from pathlib import Path

from daemon.cli.main import main
from daemon.core.features.season import rotating
from daemon.core.model.storage import Settle
from daemon.store import Store

STEP, WHEN = sys.argv.pop(1), sys.argv.pop(1)
DIED = Path(sys.argv[-1]).with_name("died")
real_apply = Store.apply


def step_of(op):
    return op.match.state if isinstance(op, Settle) else type(op).__name__


async def apply(store, requests):
    if DIED.exists() or STEP not in [step_of(request.op) for request in requests]:
        return await real_apply(store, requests)
    if WHEN == "after":
        await real_apply(store, requests)
    DIED.touch()
    os._exit(9)


Store.apply = apply
rotating.RESYNC_SECONDS = 0  # The running match holds the rotation up until its result is in.
main()
