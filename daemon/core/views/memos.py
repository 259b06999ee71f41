"""A player's queues and party, left with their game server so that a restart costs no place.

The server treats a memo as opaque bytes, and echoes it in each resync.
"""

from dataclasses import dataclass

import msgspec

from daemon.core.model.player import Player
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.queues import Queues
from plugin_protocol.messages import MAX_MEMO, Remember


class Memo(msgspec.Struct, array_like=True):
    """A later version reads what this one left, so fields are only added, at the end."""

    kits: dict[str, float]
    """When each wait began."""
    party: dict[str, str]
    is_guest: bool = False


_ENCODER = msgspec.msgpack.Encoder()
_DECODER = msgspec.msgpack.Decoder(Memo)


def read_memo(data: bytes) -> Memo | None:
    try:
        return _DECODER.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


@dataclass(frozen=True, slots=True)
class MemoView:
    out: Outbox
    players: Players
    parties: Parties
    queues: Queues

    def update(self, player: Player) -> None:
        if player.server is not None:
            self._send(player, self._write(player))

    def forget(self, player: Player) -> None:
        """They are leaving their server. A memo still on its way must not meet their return."""
        self._send(player, None)

    def _send(self, player: Player, memo: bytes | None) -> None:
        # A hash is enough to tell a change, in a quarter of the memory.
        if (digest := None if memo is None else hash(memo)) != player.memo_hash:
            self.players.note_memo(player, digest)
            self.out.send(player.server, Remember(player=player.id, memo=memo))

    def _write(self, player: Player) -> bytes | None:
        party, pending = self.parties.of(player.id), self.queues.pending.get(player.id)
        if not (player.tickets or player.held or party or pending or player.is_guest):
            return None
        kits = {kit: ticket.since for kit, ticket in player.tickets.items()}
        if player.held:
            # A claim does not outlive the daemon, so the places from before it must.
            kits |= {ticket.kit: ticket.since for ticket in player.held}
        if pending:
            kits |= {kit: place.since for kit, place in pending.kits.items() if place}
        if not (kits or party or player.is_guest):
            return None
        data = _ENCODER.encode(Memo(kits, party.members if party else {}, player.is_guest))
        return data if len(data) <= MAX_MEMO else None
