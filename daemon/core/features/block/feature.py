"""/block and /unblock. The other player is never told."""

from collections.abc import Iterable
from dataclasses import dataclass

from daemon.core.features.block.requests import MAX_BLOCKED, ReadBlocked, SaveBlock
from daemon.core.features.host import FeatureHost
from daemon.core.lobby.commands import Verb
from daemon.core.lobby.lookups import Lookups
from daemon.core.model.names import as_uuid, best_fits, spellings
from daemon.core.model.phrases import Phrase, listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.model.signals import PlayerBlocked, PlayerErased
from daemon.core.model.storage import FindPlayer
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles


def _blocked_by(player: Player) -> tuple[Identity, ...]:
    return player.profile.blocked if player.profile else ()


@dataclass(frozen=True, slots=True)
class Blocking:
    """Players rename themselves, so the names on a list are read from the store at each use."""

    env: Env
    players: Players
    profiles: Profiles
    lookups: Lookups

    def block(self, player: Player, name: str) -> None:
        def show(everyone: tuple[Identity, ...]) -> list[Phrase]:
            names = listing((each.name for each in everyone), MAX_BLOCKED)
            return [phrase("block.list", players=names) if everyone else phrase("block.usage")]

        if name:
            self.lookups.find(player, name, lambda other: self._save(player, other, True))
        else:
            self.lookups.show(player, ReadBlocked(player.id), show)

    def unblock(self, player: Player, name: str) -> None:
        """Takes a name that is on the list now, a UUID, or else a former name."""

        def by_present_name(everyone: tuple[Identity, ...]) -> list[Phrase]:
            named = [each for each in everyone if each.name.casefold() in spellings(name)]
            fits = [each for each in everyone if each.player == as_uuid(name)]
            if fits := fits or list(best_fits(name, named)):
                self._save(player, fits[0], False)
            else:
                self.lookups.show(player, FindPlayer(name), by_former_name)
            return []

        def by_former_name(fits: tuple[Identity, ...]) -> list[Phrase]:
            blocked = {each.player for each in _blocked_by(player)}
            if other := next((each for each in fits if each.player in blocked), None):
                self._save(player, other, False)
                return []
            return [phrase("block.not-blocked", player=name)]

        if name:
            self.lookups.show(player, ReadBlocked(player.id), by_present_name)
        else:
            self.env.out.tell(player, "block.usage")

    def names(self, player: Player, begun: str) -> Iterable[str]:
        return ((self.players.get(each.player) or each).name for each in _blocked_by(player))

    def forget(self, event: PlayerErased) -> None:
        def strike(player: Player) -> None:
            kept = tuple(each for each in _blocked_by(player) if each.player != event.player)
            if kept != _blocked_by(player):
                self.profiles.set_fields(player, blocked=kept)

        self.env.clock.for_each(self.players.by_id.values(), strike)

    def _save(self, player: Player, other: Identity, blocked: bool) -> None:
        def committed(everyone: tuple[Identity, ...]) -> list[Phrase]:
            self.profiles.set_fields(player, blocked=everyone)
            if not blocked:
                return [phrase("block.unblocked", player=other.name)]
            if all(each.player != other.player for each in everyone):
                return [phrase("block.full", limit=MAX_BLOCKED)]
            self.env.events.emit(PlayerBlocked(player.id, other.player))
            return [phrase("block.blocked", player=other.name)]

        if other.player == player.id:
            self.env.out.tell(player, "block.not-yourself")
        else:
            self.lookups.show(player, SaveBlock(player.id, other.player, blocked), committed)


def install(host: FeatureHost) -> None:
    lobby = host.lobby
    blocking = Blocking(host.env, lobby.players, lobby.profiles, lobby.lookups)
    lobby.commands.add(
        Verb("block", "kitqueue.block", blocking.block, lobby.lookups.names),
        Verb("unblock", "kitqueue.block", blocking.unblock, blocking.names),
    )
    host.env.events.on(PlayerErased, blocking.forget)
