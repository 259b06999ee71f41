"""What staff can do to the network: drain a server, or reload the owner's files."""

from daemon.core.features.staff.actions import Drain, Reload, Undrain
from daemon.core.lobby.admin import Caller
from daemon.core.model.player import Player
from daemon.core.model.signals import ReloadDone
from daemon.core.state.env import Env
from daemon.core.state.servers import Servers

_MAX_PROBLEMS_SHOWN = 5


class NetworkActions:
    def __init__(self, env: Env, servers: Servers) -> None:
        self._out, self._servers = env.out, servers
        self._reloading: dict[str, Player] = {}
        """Who awaits the outcome of a reload. Each server's console counts as one of them."""

    def drain(self, caller: Caller, command: Drain | Undrain) -> None:
        draining = isinstance(command, Drain) and not command.undo
        if server := self._servers.connected.get(command.server):
            action, count = "drain" if draining else "undrain", len(server.matches)
            audit = caller.audit(action, server=server.name)
            answers = caller.answers(audit, f"{action}ed", server=server.name, count=count)
            self._servers.drain(server, draining, *answers, also=(audit,))
        else:
            caller.fail("unknown", "unknown-server", server=command.server)

    def reload(self, caller: Caller, _: Reload) -> None:
        """Only a reload that was typed in the game comes here. The API asks the daemon itself."""
        if player := caller.typist:
            asker = caller.player or caller.actor
            self._reloading[asker] = player
            self._out.reload_for(asker)

    def reload_done(self, event: ReloadDone) -> None:
        if player := self._reloading.pop(event.player, None):
            key = "admin.reload-failed" if event.problems else "admin.reloaded"
            self._out.tell(player, key, count=len(event.problems))
            for problem in event.problems[:_MAX_PROBLEMS_SHOWN]:
                self._out.tell(player, "admin.reload-problem", problem=problem)
