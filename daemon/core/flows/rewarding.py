"""Has game servers run the console commands among a season's rewards.

The store gives each command to one server for good, before that server hears of it. The server
notes each key on disk. So a command can be sent again after any crash, and still runs once.
"""

from dataclasses import dataclass
from functools import partial

from daemon.core.features.season.requests import FinishCommand, TakeCommands
from daemon.core.state.servers import Server, Servers
from daemon.core.state.store_client import StoreClient
from plugin_protocol.messages import CommandDone, RunCommand


@dataclass(frozen=True, slots=True)
class Rewarding:
    store: StoreClient
    servers: Servers

    def offer(self, server: Server) -> None:
        """Asks the store for its next commands, unless it has some."""
        if server.runs_commands and server.commands is None and self.servers.is_current(server):
            self.servers.await_commands(server, ())
            again = self.store.later(partial(self._next, server))
            self.store.ask(TakeCommands(server.name), partial(self._send, server), failed=again)

    def done(self, server: Server, message: CommandDone) -> None:
        def finished(_: None) -> None:
            if self.servers.note_command(server, message.key) and not server.commands:
                self._next(server)

        if message.key in (server.commands or ()):
            again = self.store.later(partial(self.done, server, message))
            self.store.ask(FinishCommand(message.key), finished, failed=again)

    def _send(self, server: Server, commands: dict[str, str]) -> None:
        self.servers.await_commands(server, commands or None)
        for key, line in commands.items():
            self.servers.reply(server, RunCommand(key=key, line=line))

    def _next(self, server: Server) -> None:
        self.servers.await_commands(server, None)
        self.offer(server)
