"""Reloading is the daemon's own work and not the core's, so that a standby can do it too."""

import asyncio

from daemon.config import plain
from daemon.core.features.staff.actions import Reload, Reloaded
from daemon.core.model.phrases import Phrase
from daemon.errors import KitqueueError
from daemon.web.access import Tokens
from daemon.web.backend import Backend, Call
from daemon.web.problems import RefusalError

_PATIENCE_SECONDS = 10


async def reload(call: Call, args: Reload) -> Reloaded:
    if problems := await call.daemon.reload():
        message = "Nothing was reloaded, and the earlier settings stay in force."
        raise RefusalError("bad-config", message, problems)
    lines = ["Reloaded.", *await _ended_waits(call.daemon)]
    if waiting := list(call.daemon.restart_needed):
        lines.append(f"A restart is needed for {', '.join(waiting)}.")
    try:
        Tokens(call.daemon.settings)
    except KitqueueError as error:
        lines.append(f"The earlier tokens stay in force. {error}")
    return Reloaded(waiting, message="\n".join(lines))


async def _ended_waits(daemon: Backend) -> list[str]:
    """Waits until the core has checked every wait. A standby has no waits to end."""
    ended: asyncio.Queue[Phrase | None] = asyncio.Queue()
    try:
        await daemon.inspect(lambda core, _: core.reloads.after(ended.put_nowait))
        sentence = await asyncio.wait_for(ended.get(), _PATIENCE_SECONDS)
    except (KitqueueError, TimeoutError):
        return []
    return [plain(sentence(daemon.settings.lang.voice("", rgb=False)))] if sentence else []
