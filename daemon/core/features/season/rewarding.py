"""Has game servers run the console commands among a season's rewards.

The store gives each command to one server for good, before that server hears of it. The server
notes each key on disk. So a command can be sent again after any crash, and still runs once.
"""

from collections.abc import Iterator
from functools import partial

from daemon.core.features.season.requests import FinishCommand, TakeCommands
from daemon.core.model.signals import ServerDisconnected, ServerReported
from daemon.core.state.env import Env
from daemon.core.state.servers import Server, Servers
from plugin_protocol.messages import CommandDone, RunCommand


class Rewarding:
    def __init__(self, env: Env, servers: Servers) -> None:
        self._settings, self._store, self._servers = env.settings, env.store, servers
        self._awaited: dict[Server, set[str]] = {}
        """The keys that each server has not answered. The set is empty while the store is asked."""
        self._offered: set[str] = set()

    def server_reported(self, event: ServerReported) -> None:
        server = self._servers.connected[event.server]
        if server.runs_commands and server.name not in self._offered:
            self._offered.add(server.name)
            self._offer(server)

    def server_lost(self, event: ServerDisconnected) -> None:
        self._offered.discard(event.server)
        self._awaited = {it: keys for it, keys in self._awaited.items() if it.name != event.server}

    def offer_to_all(self, _: object) -> None:
        for server in self._servers.connected.values():
            self._offer(server)

    def check(self) -> Iterator[tuple[str, str]]:
        servers = self._servers.synced_servers()
        has_commands = any(it.commands for it in self._settings.config.season.rewards)
        if servers and has_commands and not any(it.runs_commands for it in servers):
            message = (
                "No connected server runs rewards' commands, so they would wait. One needs the "
                "rewards scope, and a bridge that runs them."
            )
            yield "no-reward-server", message

    def done(self, server: Server, message: CommandDone) -> None:
        def finished(_: None) -> None:
            if message.key in (keys := self._awaited.get(server, set())):
                keys.remove(message.key)
                if not keys:
                    self._next(server)

        if message.key in self._awaited.get(server, ()):
            again = self._store.later(partial(self.done, server, message))
            self._store.ask(FinishCommand(message.key), finished, failed=again)

    def _offer(self, server: Server) -> None:
        """Asks the store for its next commands, unless it has some."""
        is_idle = server not in self._awaited and self._servers.is_current(server)
        if server.runs_commands and is_idle:
            self._awaited[server] = set()
            again = self._store.later(partial(self._next, server))
            self._store.ask(TakeCommands(server.name), partial(self._send, server), failed=again)

    def _send(self, server: Server, commands: dict[str, str]) -> None:
        self._awaited.pop(server, None)
        if commands and self._servers.is_current(server):
            self._awaited[server] = set(commands)
        for key, line in commands.items():
            self._servers.reply(server, RunCommand(key=key, line=line))

    def _next(self, server: Server) -> None:
        self._awaited.pop(server, None)
        self._offer(server)
