"""What staff can do to the network: drain a server."""

from daemon.core.features.staff.actions import Drain, Undrain
from daemon.core.lobby.admin import Caller
from daemon.core.state.servers import Servers


class NetworkActions:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    def drain(self, caller: Caller, command: Drain | Undrain) -> None:
        draining = isinstance(command, Drain) and not command.undo
        if server := self._servers.connected.get(command.server):
            action, count = "drain" if draining else "undrain", len(server.matches)
            audit = caller.audit(action, server=server.name)
            answers = caller.answers(audit, f"{action}ed", server=server.name, count=count)
            self._servers.drain(server, draining, *answers, also=(audit,))
        else:
            caller.fail("unknown", "unknown-server", server=command.server)
