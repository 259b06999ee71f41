"""/party and the words that follow it."""

from collections.abc import Iterable
from dataclasses import dataclass

from daemon.core.features.party.changes import PartyChanges
from daemon.core.features.party.state import Parties
from daemon.core.lobby.commands import Verb, bare
from daemon.core.lobby.lookups import Lookups
from daemon.core.lobby.offers import answer_verbs
from daemon.core.model.player import Player
from daemon.core.state.outbox import Outbox

_PARTY = "kitqueue.party"


@dataclass(frozen=True, slots=True)
class PartyCommands:
    out: Outbox
    lookups: Lookups
    parties: Parties
    changes: PartyChanges

    def verb(self) -> Verb:
        changes = self.changes
        words = [
            Verb("invite", _PARTY, self._invite, self.lookups.names),
            *answer_verbs("party", self.lookups, changes, self._list_inviters),
            Verb("leave", _PARTY, bare(changes.leave)),
            Verb("kick", _PARTY, changes.kick, self._members),
            Verb("list", _PARTY, bare(changes.show)),
        ]
        return Verb("party", _PARTY, bare(self._usage), verbs=words)

    def _usage(self, player: Player) -> None:
        self.out.tell(player, "party.usage")

    def _invite(self, host: Player, name: str) -> None:
        if not name:
            self._usage(host)
        elif guest := self.lookups.find_online(host, name):
            self.changes.invite(host, guest)

    def _list_inviters(self, guest: Player, hosts: list[Player]) -> None:
        for host in hosts:
            self.changes.show_invitation(guest, host)
        if not hosts:
            self._usage(guest)

    def _members(self, player: Player, begun: str) -> Iterable[str]:
        return (each.name for each in self.parties.present(player) if each is not player)
