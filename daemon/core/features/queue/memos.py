"""Leaves each player's queues and party with their game server, in a memo."""

from collections.abc import Collection
from dataclasses import dataclass

from daemon.core.features.party.state import Parties
from daemon.core.features.queue.state import Queues, places_of
from daemon.core.lobby.screens import View
from daemon.core.model.memo import Memo, write_memo
from daemon.core.model.player import Player
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from plugin_protocol.messages import MAX_MEMO, Remember


@dataclass(frozen=True, slots=True)
class MemoView(View):
    out: Outbox
    players: Players
    parties: Parties
    queues: Queues

    def update(self, players: Collection[Player]) -> None:
        for player in players:
            if player.server is not None:
                self._send(player, self._write(player))

    def forget(self, player: Player) -> None:
        """Clears the memo, since one that is still on its way must not meet their return."""
        self._send(player, None)

    def _send(self, player: Player, memo: bytes | None) -> None:
        # A hash is enough to tell a change, in a quarter of the memory.
        if (digest := None if memo is None else hash(memo)) != player.memo_hash:
            self.players.note_memo(player, digest)
            self.out.send(player.server, Remember(player=player.id, memo=memo))

    def _write(self, player: Player) -> bytes | None:
        party, pending = self.parties.of(player.id), self.queues.pending.get(player.id)
        held = self.queues.held.get(player)
        if not (player.tickets or held or party or pending):
            return None
        places = places_of(player.tickets.values())
        if held:
            places |= held.places  # A claim does not outlive the daemon, so these places must.
        if pending:
            places |= pending.kits
        kits = self.queues.choices(places)
        if not (kits or party):
            return None
        data = write_memo(Memo(kits, party.members if party else {}))
        return data if len(data) <= MAX_MEMO else None
