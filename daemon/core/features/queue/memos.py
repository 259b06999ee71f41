"""Leaves each player's queues and party with their game server, in a memo."""

from collections.abc import Collection

from daemon.core.features.party.state import Parties
from daemon.core.features.queue.state import Queues
from daemon.core.lobby.screens import View
from daemon.core.model.memo import Memo, write_memo
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from plugin_protocol.messages import MAX_MEMO, Remember


class MemoView(View):
    def __init__(self, env: Env, players: Players, parties: Parties, queues: Queues) -> None:
        self._clock, self._out = env.clock, env.out
        self._players, self._parties, self._queues = players, parties, queues
        self._sent_late: set[Player] = set()
        """The players whose memo was sent after the order to transfer them."""

    def update(self, players: Collection[Player]) -> None:
        for player in players:
            if player.server is None:
                continue
            memo = self._write(player)
            # A hash is enough to tell a change, in a quarter of the memory.
            if (digest := None if memo is None else hash(memo)) != player.memo_hash:
                self._players.note_memo(player, digest)
                self._out.send(player.server, Remember(player=player.id, memo=memo))
                if player.is_sent_away(self._clock.now):
                    self._sent_late.add(player)

    def forget(self, player: Player) -> None:
        """A server drops the memo at a quit, but one that is still on its way must be cleared.

        None is on its way if the player left on an order that was sent after it.
        """
        is_dropped = player.is_sent_away(self._clock.now) and player not in self._sent_late
        if player.memo_hash is not None and not is_dropped:
            self._out.send(player.server, Remember(player=player.id, memo=None))
        self._sent_late.discard(player)
        self._players.note_memo(player, None)

    def _write(self, player: Player) -> bytes | None:
        queues, party = self._queues, self._parties.of(player.id)
        held, pending = queues.held.get(player), queues.pending.get(player.id)
        kits = queues.choices(player.tickets.items()) if player.tickets else {}
        if held:
            # A claim does not outlive the daemon, so these places must.
            kits |= queues.choices(held.places.items())
        if pending:
            kits |= queues.choices(pending.kits.items())
        if not (kits or party):
            return None
        data = write_memo(Memo(kits, party.members if party else {}))
        return data if len(data) <= MAX_MEMO else None
