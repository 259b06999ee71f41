"""Connects a simulated game server to a daemon over a real socket.

`GameServer` plays the bridge's part, and `Client` carries what it says. Reconnecting, the resync
and the resending of results are the client's, so the game server never sees its link go down.
"""

import asyncio
import ssl
from collections.abc import Iterable, Sequence

from daemon.lab.network.player import player_id
from daemon.lab.network.server import GameServer
from plugin_protocol import Client, ProtocolError
from plugin_protocol import messages as wire
from plugin_protocol.resync import Ending

_NOBODY = player_id("")


class GameClient(Client):
    def __init__(
        self,
        game: GameServer,
        addresses: str | Iterable[str],
        secret: str,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        super().__init__(addresses, game.name, secret, status=game.status, tls=tls)
        self.on_message, self.on_disconnect = self.hear, self.lose
        self.game = game
        game.link, game.request_ids = self._carry, iter(self.next_id, None)
        self._answers: dict[int | None, asyncio.Future[wire.Ack | wire.Error]] = {}

    def hear(self, message: wire.FromDaemon) -> None:
        self.game.receive(message)
        if isinstance(message, wire.Ack | wire.Error) and not getattr(message, "retry", False):
            answer = self._answers.pop(message.id, None)
            if answer and not answer.done():
                answer.set_result(message)

    def lose(self, cause: Exception) -> None:
        self.game.lose_link()
        self.game.link = self._carry

    async def stored(self, ending: Ending) -> None:
        """Awaits the `ack` of an ending that was just sent. Raises ProtocolError for a refusal."""
        answer = self._answers[ending.id] = asyncio.get_running_loop().create_future()
        if isinstance(reply := await answer, wire.Error):
            raise ProtocolError(reply)

    async def settle(self) -> None:
        """Returns once all that was sent has been handled, and the store has answered it."""
        # Balances are read in the store's order, and the second in a commit of its own.
        for _ in range(2):
            look = wire.MoveCoins(id=self.next_id(), key="look", player=_NOBODY, amount=0)
            await self.request(look)

    def _carry(self, messages: Sequence[wire.FromBridge]) -> None:
        for message in messages:
            self.send(message)
