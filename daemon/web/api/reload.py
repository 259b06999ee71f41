"""Reloading is the daemon's own work and not the core's, so that a standby can do it too."""

from daemon.core.features.staff.actions import Reload, Reloaded
from daemon.errors import KitqueueError
from daemon.web.access import Tokens
from daemon.web.backend import Call
from daemon.web.problems import RefusalError


async def reload(call: Call, args: Reload) -> Reloaded:
    if problems := await call.daemon.reload():
        message = "Nothing was reloaded, and the earlier settings stay in force."
        raise RefusalError("bad-config", message, problems)
    waiting = list(call.daemon.restart_needed)
    note = f" A restart is needed for {', '.join(waiting)}." if waiting else ""
    try:
        Tokens(call.daemon.settings)
    except KitqueueError as error:
        note += f" The earlier tokens stay in force. {error}"
    return Reloaded(waiting, message=f"Reloaded.{note}")
