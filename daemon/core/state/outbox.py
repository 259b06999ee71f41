"""Collects the effects of the core's work until the shell takes them."""

from collections import defaultdict
from dataclasses import dataclass, field

from daemon.core.model.admin import AdminReply
from daemon.core.model.events import Event
from daemon.core.model.phrases import Phrase, fixed_text
from daemon.core.model.player import Player
from daemon.core.model.storage import Request
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import Chat, FromDaemon, Title


@dataclass(slots=True)
class Effects:
    messages: dict[str, list[FromDaemon]] = field(default_factory=lambda: defaultdict(list))
    """The messages for each server, in order."""
    requests: list[Request] = field(default_factory=list)
    """The requests for the store, in order."""
    events: list[Event] = field(default_factory=list)
    replies: list[AdminReply] = field(default_factory=list)
    reloads: list[str] = field(default_factory=list)
    """Who asked, in the game, for the files to be read again. `ReloadDone` answers each."""


class Outbox:
    def __init__(self, settings: LiveSettings) -> None:
        self._settings = settings
        self._effects = Effects()
        self._servers: set[str] = set()

    def take(self) -> Effects:
        effects, self._effects = self._effects, Effects()
        return effects

    def open(self, server: str) -> None:
        self._servers.add(server)

    def close(self, server: str) -> None:
        """What was meant for this connection must not reach the next one."""
        self._servers.discard(server)
        self._effects.messages.pop(server, None)

    def send(self, server: str | None, message: FromDaemon) -> None:
        """Drops the message if that server is not connected, or if a player is between two."""
        if server in self._servers:
            self._effects.messages[server].append(message)

    def tell(self, player: Player, key: str, /, **values: object) -> None:
        self.chat(player, player.voice.render(key, values))

    def chat(
        self,
        player: Player,
        text: str | Phrase,
        *,
        link: str | None = None,
        command: str | None = None,
    ) -> None:
        command = command and self._settings.lang.with_owners_commands(command)
        for line in (text(player.voice) if callable(text) else text).splitlines():
            self.send(player.server, Chat(player=player.id, text=line, link=link, command=command))

    def title(self, player: Player, key: str, subtitle: str | Phrase) -> None:
        title = fixed_text(player.voice, key)
        below = str(subtitle(player.voice) if callable(subtitle) else subtitle)
        self.send(player.server, Title(player=player.id, title=title, subtitle=below))

    def report(self, event: Event) -> None:
        """Only the bus calls this, so that the core's own listeners hear the event too."""
        self._effects.events.append(event)

    def request(self, request: Request) -> None:
        self._effects.requests.append(request)

    def reply(self, reply: AdminReply) -> None:
        self._effects.replies.append(reply)

    def reload_for(self, asker: str) -> None:
        self._effects.reloads.append(asker)
