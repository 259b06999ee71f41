"""Collects the effects of the core's work until the shell takes them."""

from collections.abc import Callable
from typing import Any

from daemon.core.api import Effects
from daemon.core.model.events import Event
from daemon.core.model.phrases import say
from daemon.core.model.player import Player
from daemon.core.model.storage import A, Answer, Op, Request
from plugin_protocol.messages import Chat, Error, FromDaemon


class Outbox:
    def __init__(self) -> None:
        self.effects = Effects()
        self._waiting: dict[int, Callable[[Any], None]] = {}
        self._fallbacks: dict[int, Callable[[], None]] = {}
        self._request_count = 0

    def take(self) -> Effects:
        effects, self.effects = self.effects, Effects()
        return effects

    def send(self, server: str | None, message: FromDaemon) -> None:
        """A player between servers has none, and misses the message."""
        if server is not None:
            self.effects.messages.setdefault(server, []).append(message)

    def reject(self, server: str, request: int | None, code: str, message: str) -> None:
        self.send(server, Error(id=request, code=code, message=message))

    def defer(self, server: str, request: int) -> None:
        reason = "The store is down. Ask again later."
        self.send(server, Error(id=request, code="store-down", message=reason, retry=True))

    def tell(self, player: Player, key: str, /, **values: object) -> None:
        self.chat(player, say(player.voice, key, **values))

    def chat(
        self, player: Player, text: str, *, link: str | None = None, command: str | None = None
    ) -> None:
        for line in text.splitlines():
            self.send(player.server, Chat(player=player.id, text=line, link=link, command=command))

    def emit(self, event: Event) -> None:
        self.effects.events.append(event)

    def ask(
        self,
        op: Op[A],
        then: Callable[[A], None] | None = None,
        otherwise: Callable[[], None] | None = None,
    ) -> None:
        """Runs `then` with the store's answer, after the commit, or `otherwise` if it `Failed`."""
        self._request_count += 1
        self.effects.requests.append(Request(self._request_count, op))
        if then:
            self._waiting[self._request_count] = then
        if otherwise:
            self._fallbacks[self._request_count] = otherwise

    def fail(self, request: int) -> None:
        self._waiting.pop(request, None)
        if otherwise := self._fallbacks.pop(request, None):
            otherwise()

    def answer(self, answer: Answer) -> None:
        self._fallbacks.pop(answer.id, None)
        if then := self._waiting.pop(answer.id, None):
            then(answer.value)
