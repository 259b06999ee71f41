"""/duel, /rematch, /party split and /party ffa."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from daemon.config import Kit
from daemon.core.features.challenge.arranging import Arranging, Sides
from daemon.core.features.challenge.duels import Duels
from daemon.core.features.party.state import Parties
from daemon.core.lobby.commands import Verb, bare, number
from daemon.core.lobby.lookups import Lookups
from daemon.core.lobby.offers import answer_verbs
from daemon.core.model.player import Player, Ticket
from daemon.core.pairing.sides import Block, split
from daemon.core.rating.estimates import belief_in
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from plugin_protocol.messages import MAX_MATCH_PLAYERS

_DUEL = "kitqueue.duel"
_MAX_ROUNDS = 100


@dataclass(frozen=True, slots=True)
class ChallengeCommands:
    env: Env
    players: Players
    lookups: Lookups
    parties: Parties
    arranging: Arranging
    duels: Duels

    def verbs(self) -> list[Verb]:
        duels, kits = self.duels, self.env.settings.kit_keys
        words = [
            *answer_verbs("duel", self.lookups, duels, self._list_challenges),
            Verb("cancel", _DUEL, self._cancel, self._asked),
            Verb("off", _DUEL, bare(partial(duels.switch, is_on=False))),
            Verb("on", _DUEL, bare(partial(duels.switch, is_on=True))),
        ]
        return [
            Verb("duel", _DUEL, self._duel, self.lookups.names, kits, words),
            Verb("rematch", _DUEL, bare(duels.rematch)),
        ]

    def party_verbs(self) -> list[Verb]:
        """A party's members agreed to its fights by joining it."""
        kits = self.env.settings.kit_keys
        return [
            Verb("split", _DUEL, partial(self._party_fight, self._even_sides), kits),
            Verb("ffa", _DUEL, partial(self._party_fight, _each_alone), kits),
        ]

    def _duel(self, host: Player, rest: str) -> None:
        """Reads `<player> [kit] [rounds]`. A name may have spaces, and a kit may be called 2."""
        words, find = rest.split(), self.players.fitting
        cut = next((n for n in range(len(words), 1, -1) if find(" ".join(words[:n]))), 1)
        name, kit_words, rounds = " ".join(words[:cut]), words[cut:], None
        if kit_words and not self.env.settings.queues_for(" ".join(kit_words)):
            rounds = number(kit_words[-1])
            kit_words = kit_words[:-1] if rounds else kit_words
        if not name:
            self.env.out.tell(host, "duel.usage")
        elif rounds and rounds > _MAX_ROUNDS:
            self.env.out.tell(host, "duel.bad-rounds", limit=_MAX_ROUNDS)
        elif (guest := self.lookups.find_online(host, name)) and (
            kit := self._kit(host, " ".join(kit_words))
        ):
            self.duels.challenge(host, guest, kit, rounds)

    def _cancel(self, host: Player, name: str) -> None:
        if not name:
            self.duels.cancel(host, self.duels.asked_by(host))
        elif guest := self.lookups.find_online(host, name):
            self.duels.cancel(host, [guest])

    def _asked(self, host: Player, begun: str) -> Iterable[str]:
        return (each.name for each in self.duels.asked_by(host))

    def _list_challenges(self, guest: Player, hosts: list[Player]) -> None:
        for host in hosts:
            self.duels.show(guest, host)
        if not hosts:
            self.env.out.tell(guest, "duel.usage")

    def _party_fight(
        self, make_sides: Callable[[list[Player], Kit], Sides], leader: Player, name: str
    ) -> None:
        party, members = self.parties.of(leader.id), self.parties.present(leader)
        if (kit := self._kit(leader, name)) is None:
            return
        if party is None or party.leader != leader.id:
            self.env.out.tell(leader, "party.not-leader" if party else "party.none")
        elif len(members) < 2:
            self.env.out.tell(leader, "duel.bad-sides", limit=MAX_MATCH_PLAYERS)
        else:
            self.arranging.start_for(leader, kit, make_sides(members, kit))

    def _even_sides(self, members: list[Player], kit: Kit) -> Sides:
        """Makes two sides that are as even in skill as can be."""
        kits, now = self.env.settings.kits, self.env.clock.now
        blocks = [
            Block.of(Ticket(kit.id, (it,), 0, now, belief_in(kit, it.profile, kits, now).mean))
            for it in members
        ]
        sides = split(blocks, 2, -(-len(members) // 2))
        return [[block.tickets[0].members[0] for block in side] for side in sides]

    def _kit(self, player: Player, name: str) -> Kit | None:
        """Without a name, takes the kit of their last duel, or else the first they can play."""
        settings = self.env.settings
        if name:
            kit = settings.friendly_kit(name)
        else:
            others = (settings.friendly_kit(key) for key in settings.kit_keys(player, ""))
            kits = [each for each in (self.duels.last_kit(player), *others) if each]
            refused = partial(self.arranging.refusal_for, player)
            kit = min(kits, key=lambda each: refused(each) is not None, default=None)
        if kit is None:
            self.env.out.chat(player, settings.unknown_kit(name))
        return kit


def _each_alone(members: list[Player], _: Kit) -> Sides:
    return [[member] for member in members]
