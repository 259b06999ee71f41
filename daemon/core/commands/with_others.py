"""/party, /duel and /rematch: the commands that name another player who is online."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from daemon.config import Kit
from daemon.core.commands.dispatch import MAX_COMPLETIONS, Verb, bare
from daemon.core.flows.challenging import Challenging
from daemon.core.flows.parties import PartyChanges
from daemon.core.model.phrases import no_single_fit
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings

_PARTY, _DUEL = "kitqueue.party", "kitqueue.duel"

_Options = Callable[[Player, str], Iterable[str]]
_Action = Callable[[Player, Player], None]


@dataclass(frozen=True, slots=True)
class SocialCommands:
    settings: LiveSettings
    out: Outbox
    players: Players
    parties: Parties
    servers: Servers
    party_changes: PartyChanges
    challenging: Challenging

    def verbs(self, kits: _Options) -> list[Verb]:
        party, duels = self.party_changes, self.challenging

        def members(player: Player, begun: str) -> Iterable[str]:
            return (each.name for each in self.parties.present(player) if each is not player)

        after_party = (
            Verb("invite", _PARTY, partial(self._with, "party", party.invite), self.names),
            *self._answers("party", party.inviters, party.accept, party.decline),
            Verb("leave", _PARTY, bare(party.leave)),
            Verb("kick", _PARTY, party.kick, members),
            Verb("list", _PARTY, bare(party.show)),
            Verb("split", _DUEL, partial(self._in_kit, duels.split), kits),
            Verb("ffa", _DUEL, partial(self._in_kit, duels.free_for_all), kits),
        )
        after_duel = self._answers("duel", duels.challengers, duels.accept, duels.decline)
        return [
            Verb(
                "party", _PARTY, lambda it, _: self.out.tell(it, "party.usage"), verbs=after_party
            ),
            Verb("duel", _DUEL, self._duel, self.names, after_duel, second_options=kits),
            Verb("rematch", _DUEL, bare(duels.rematch)),
        ]

    def names(self, player: Player, begun: str) -> Iterable[str]:
        """Of those on the same server: a whole network is too many to search at each key."""
        neighbours = self.servers.connected[player.server or ""].players.values()
        names = (each.name for each in neighbours if each.name.lower().startswith(begun))
        return islice(names, MAX_COMPLETIONS)

    def _answers(
        self,
        command: str,
        askers: Callable[[Player], list[Player]],
        accept: _Action,
        decline: _Action,
    ) -> tuple[Verb, ...]:
        def answer(action: _Action, player: Player, name: str) -> None:
            is_plain = not name and len(asking := askers(player)) == 1
            self._with(command, action, player, asking[0].id if is_plain else name)

        def options(player: Player, begun: str) -> Iterable[str]:
            return (each.name for each in askers(player))

        return tuple(
            Verb(word, f"kitqueue.{command}", partial(answer, action), options)
            for word, action in (("accept", accept), ("decline", decline))
        )

    def _with(self, command: str, action: _Action, player: Player, name: str) -> None:
        fits = self.players.fitting(name)
        if not name:
            self.out.tell(player, f"{command}.usage")
        elif not fits:
            self.out.tell(player, "command.not-online", player=name)
        elif len(fits) > 1:
            self.out.chat(player, no_single_fit(name, [Identity(it.id, it.name) for it in fits]))
        else:
            action(player, fits[0])

    def _duel(self, player: Player, rest: str) -> None:
        """<player> [kit]. A Bedrock player's name may have spaces."""
        words = rest.split()
        cut = next(
            (n for n in range(len(words), 1, -1) if self.players.fitting(" ".join(words[:n]))), 1
        )

        def challenge(host: Player, guest: Player) -> None:
            self._in_kit(
                lambda _, kit: self.challenging.duel(host, guest, kit), host, " ".join(words[cut:])
            )

        self._with("duel", challenge, player, " ".join(words[:cut]))

    def _in_kit(self, action: Callable[[Player, Kit], None], player: Player, name: str) -> None:
        """Without a name, in the kit of their last duel, or else the first."""
        last = self.settings.kits.get(player.last_duel[1]) if player.last_duel else None
        usual = last or next(iter(self.settings.enabled_kits), None)
        if kit := self.challenging.kit_for(name or (usual.loadout if usual else "")):
            action(player, kit)
        else:
            self.out.chat(player, self.settings.unknown_kit(name))
