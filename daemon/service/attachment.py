"""A daemon that a game server has started as its child, with `kitqueue run --attached`.

The server holds the daemon's standard input open and never writes to it. However the server ends,
even by kill -9, the system closes that pipe, and so the daemon never outlives it.
"""

import contextlib
import os
import signal
import sys
import threading
import time

_STANDARD_INPUT = 0
_GRACE_SECONDS = 1.5
"""How long a clean stop may take. A result that it has not stored by then stays with its server."""


def end_with_parent() -> None:
    """Stops this process, as SIGTERM would, once its standard input has closed."""
    if sys.platform != "win32":
        # Ctrl-C in the server's terminal is for the server, which stops the daemon in its turn.
        with contextlib.suppress(PermissionError):
            os.setpgid(0, 0)
    # On Windows, loading a library can hang while another thread reads standard input itself.
    pipe = os.dup(_STANDARD_INPUT)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), _STANDARD_INPUT)
    threading.Thread(target=_stop_at_end_of, args=(pipe,), name="parent", daemon=True).start()


def _stop_at_end_of(pipe: int) -> None:
    with contextlib.suppress(OSError):
        while os.read(pipe, 4096):
            pass
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)  # There, os.kill would skip the handler.
    else:
        os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)
