"""A player's queues and party, left with their game server so that a restart costs no place."""

import msgspec

from daemon.core.model.player import Player
from daemon.core.queues.entrance import Entrance, Place
from daemon.core.queues.parties import Parties
from daemon.core.queues.party_actions import PartyActions
from daemon.core.world import World
from plugin_protocol.messages import MAX_MEMO, Remember

_MAX_WAIT_SECONDS = 86400


class _Memo(msgspec.Struct, array_like=True):
    """A later version reads what this one left, so fields are only added, at the end."""

    kits: dict[str, float]
    """When each wait began."""
    party: dict[str, str]
    is_guest: bool = False


_ENCODER = msgspec.msgpack.Encoder()
_DECODER = msgspec.msgpack.Decoder(_Memo)


def memo_hash(memo: bytes | None) -> int | None:
    """Enough to tell a change, in a quarter of the memory."""
    return None if memo is None else hash(memo)


class Memos:
    def __init__(
        self, world: World, parties: Parties, party_actions: PartyActions, entrance: Entrance
    ) -> None:
        self._world = world
        self._parties = parties
        self._party_actions = party_actions
        self._entrance = entrance

    def update(self, player: Player) -> None:
        if player.server is None:
            return
        memo = self._write(player)
        if (digest := memo_hash(memo)) != player.memo_hash:
            player.memo_hash = digest
            self._world.out.send(player.server, Remember(player=player.id, memo=memo))

    def withdraw(self, player: Player) -> None:
        """They are leaving their server. A memo still on its way must not meet their return."""
        if player.memo_hash is not None:
            player.memo_hash = None
            self._world.out.send(player.server, Remember(player=player.id, memo=None))

    def recall(self, player: Player, data: bytes) -> None:
        try:
            memo = _DECODER.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return
        now, player.is_guest = self._world.now, memo.is_guest
        self._party_actions.recall(player, memo.party)
        party = self._parties.of(player.id)
        same_party = list(memo.party) == list(party.members if party else ())
        if same_party and player.free and self._parties.leader_of(player.id) == player.id:
            places = {
                kit: Place(min(since, now))
                for kit, since in memo.kits.items()
                if kit in self._world.config.kits and since > now - _MAX_WAIT_SECONDS
            }
            self._entrance.restore(player, places)

    def _write(self, player: Player) -> bytes | None:
        party = self._parties.of(player.id)
        kits = {kit: ticket.since for kit, ticket in player.tickets.items()}
        if player.held:
            # A claim does not outlive the daemon, so the places from before it must.
            kits |= {ticket.kit: ticket.since for ticket in player.held}
        if gathering := self._entrance.gatherings.get(player.id):
            kits |= {kit: place.since for kit, place in gathering.kits.items() if place}
        if not (kits or party or player.is_guest):
            return None
        data = _ENCODER.encode(_Memo(kits, party.members if party else {}, player.is_guest))
        return data if len(data) <= MAX_MEMO else None
