"""/block and /unblock. The other player is never told."""

from dataclasses import dataclass

from daemon.core.features.block.requests import MAX_BLOCKED, SaveBlock
from daemon.core.flows.lookups import Lookups
from daemon.core.model.names import best_fits, spellings
from daemon.core.model.phrases import Phrase, listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.state.offers import Challenges, Invitations
from daemon.core.state.outbox import Outbox
from daemon.core.state.profiles import ProfileCache
from daemon.core.state.queues import Queues


@dataclass(frozen=True, slots=True)
class Blocking:
    out: Outbox
    cache: ProfileCache
    queues: Queues
    invitations: Invitations
    challenges: Challenges
    lookups: Lookups

    def blocked_by(self, player: Player) -> tuple[Identity, ...]:
        return player.profile.blocked if player.profile else ()

    def block(self, player: Player, name: str) -> None:
        if name:
            self.lookups.find(player, name, lambda other: self._save(player, other, True))
        elif blocked := self.blocked_by(player):
            self.out.tell(
                player, "block.list", players=listing((it.name for it in blocked), MAX_BLOCKED)
            )
        else:
            self.out.tell(player, "block.usage")

    def unblock(self, player: Player, name: str) -> None:
        named = (it for it in self.blocked_by(player) if it.name.casefold() in spellings(name))
        if fits := best_fits(name, named):
            self._save(player, fits[0], False)
        else:
            self.out.tell(player, "block.not-blocked" if name else "block.usage", player=name)

    def _save(self, player: Player, other: Identity, blocked: bool) -> None:
        def committed(everyone: tuple[Identity, ...]) -> list[Phrase]:
            self.cache.set_fields(player, blocked=everyone)
            self.queues.reindex(player.tickets.values())
            if not blocked:
                return [phrase("block.unblocked", player=other.name)]
            if all(each.player != other.player for each in everyone):
                return [phrase("block.full", limit=MAX_BLOCKED)]
            for offers in self.invitations, self.challenges:
                offers.remove(other.player, player.id)
                offers.remove(player.id, other.player)
            return [phrase("block.blocked", player=other.name)]

        if other.player == player.id:
            self.out.tell(player, "block.not-yourself")
        else:
            self.lookups.show(player, SaveBlock(player.id, other.player, blocked), committed)
