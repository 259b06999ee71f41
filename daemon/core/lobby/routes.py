"""Passes each message from a game server to the part that asked for its type."""

from collections.abc import Callable
from typing import Any, TypeVar

from daemon.core.model.player import Player
from daemon.core.state.servers import Server
from daemon.core.state.sightings import Sightings
from plugin_protocol.messages import FromBridge

M = TypeVar("M", bound=FromBridge)


class MessageRoutes:
    def __init__(self, sightings: Sightings) -> None:
        self._sightings = sightings
        self._about_player: dict[type, Callable[[Player, Any], object]] = {}
        self._about_server: dict[type, Callable[[Server, Any], object]] = {}

    def from_player(self, kind: type[M], handler: Callable[[Player, M], object]) -> None:
        """The handler is called only if the message's `player` is on the server that sent it."""
        self._about_player[kind] = handler

    def from_server(self, kind: type[M], handler: Callable[[Server, M], object]) -> None:
        self._about_server[kind] = handler

    def route(self, server: Server, message: FromBridge) -> None:
        handler = self._about_player.get(type(message))
        if handler is None:
            self._about_server[type(message)](server, message)
        elif player := server.players.get(getattr(message, "player", "")):
            handler(player, message)
        else:
            # After a transfer, the server that they left may still report on them.
            self._sightings.hear(server.name, message)
