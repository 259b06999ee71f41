"""One player challenges another. Between two party leaders, it is a match of their parties."""

from itertools import permutations
from typing import NamedTuple

from daemon.config import Kit
from daemon.core.features.challenge.arranging import Arranging
from daemon.core.features.challenge.requests import SaveDuelsOff
from daemon.core.features.party.state import Parties
from daemon.core.lobby.offers import PEACE_SECONDS, Offers
from daemon.core.model.events import MatchClosed
from daemon.core.model.phrases import Phrase, duration, fixed_text, painted, phrase
from daemon.core.model.player import Player
from daemon.core.model.signals import PlayerGone
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles

_LAPSE_SECONDS = 60
_MAX_OPEN = 5


class _Challenge(NamedTuple):
    kit: str
    rounds: int | None
    """The rounds to win, or None for the kit's own."""
    of_parties: bool


class _LastDuel(NamedTuple):
    opponent: str
    kit: str
    rounds: int | None


class Duels:
    def __init__(
        self, env: Env, players: Players, profiles: Profiles, parties: Parties, arranging: Arranging
    ) -> None:
        self._env, self._players, self._profiles = env, players, profiles
        self._parties, self._arranging = parties, arranging
        self._offers = Offers[_Challenge](env, _MAX_OPEN)
        self._last: dict[Player, _LastDuel] = {}

    def askers(self, guest: Player) -> list[Player]:
        return self._players.online(self._offers.received_by(guest.id))

    def asked_by(self, host: Player) -> list[Player]:
        return self._players.online(self._offers.sent_by(host.id))

    def last_kit(self, player: Player) -> Kit | None:
        last = self._last.get(player)
        return self._env.settings.friendly_kit(last.kit) if last else None

    def challenge(self, host: Player, guest: Player, kit: Kit, rounds: int | None = None) -> None:
        """A challenge to someone who has made the same one is an answer to it."""
        rounds = None if rounds == kit.rounds_to_win else rounds
        self._send(host, guest, kit, _Challenge(kit.id, rounds, self._both_lead(host, guest)))

    def rematch(self, player: Player) -> None:
        last, kit = self._last.get(player), self.last_kit(player)
        opponent = self._players.get(last.opponent) if last else None
        if last and kit and opponent:
            rounds = None if last.rounds == kit.rounds_to_win else last.rounds
            self._send(player, opponent, kit, _Challenge(kit.id, rounds, of_parties=False))
        else:
            self._env.out.tell(player, "duel.no-rematch")

    def show(self, guest: Player, host: Player) -> None:
        """Tells the guest of a challenge, in a line that they can click to accept."""
        offer = self._offers.between(host.id, guest.id)
        if offer and (kit := self._env.settings.kits.get(offer.details.kit)):
            left = duration(offer.lapses_at - self._env.clock.now)
            key = "duel.asked-parties" if offer.details.of_parties else "duel.asked"
            text = phrase(key, player=host.name, kit=_label(kit, offer.details), time=left)
            self._env.out.chat(guest, text, command=f"/duel accept {host.id}")

    def accept(self, guest: Player, host: Player) -> None:
        offer = self._offers.between(host.id, guest.id)
        kit = self._env.settings.kits.get(offer.details.kit) if offer else None
        if not (offer and kit) or (offer.details.of_parties and not self._both_lead(host, guest)):
            self._env.out.tell(guest, "duel.none", player=host.name)
            return
        sides = [[host], [guest]]
        if offer.details.of_parties:
            sides = [self._parties.present(host), self._parties.present(guest)]
        if self._arranging.start_for(guest, kit, sides, offer.details.rounds):
            self._offers.remove(host.id, guest.id)
            self._offers.remove(guest.id, host.id)

    def decline(self, guest: Player, host: Player) -> None:
        tell = self._env.out.tell
        if self._offers.between(host.id, guest.id) is None:
            tell(guest, "duel.none", player=host.name)
            return
        self._offers.close(host.id, guest.id)
        tell(guest, "duel.you-declined", player=host.name, time=duration(PEACE_SECONDS))
        tell(host, "duel.declined", player=guest.name)

    def cancel(self, host: Player, guests: list[Player]) -> None:
        """Withdraws challenges. A short pause follows, so that this cannot be used to spam."""
        tell = self._env.out.tell
        asked = [guest for guest in guests if guest.id in self._offers.sent_by(host.id)]
        for guest in asked:
            if self._offers.between(host.id, guest.id):
                tell(guest, "duel.withdrawn", player=host.name)
            self._offers.close(host.id, guest.id, _LAPSE_SECONDS / 4)
            tell(host, "duel.cancelled", player=guest.name)
        if not asked:
            tell(host, "duel.nothing-to-cancel")

    def switch(self, player: Player, is_on: bool) -> None:
        """Refuses or allows all challenges to the player, until they switch it back."""

        def committed(_: None) -> None:
            self._profiles.set_fields(player, refuses_duels=not is_on)
            for host in () if is_on else self.askers(player):
                self._offers.remove(host.id, player.id)
            self._env.out.tell(player, "duel.now-on" if is_on else "duel.now-off")

        def failed() -> None:
            self._env.out.tell(player, "command.try-later")

        if not self._env.store.is_up or player.profile is None:
            failed()
        else:
            self._env.store.ask(SaveDuelsOff(player.id, not is_on), committed, failed=failed)

    def match_closed(self, event: MatchClosed) -> None:
        """Remembers each player's opponent, and offers a rematch."""
        match, config = event.match, self._env.settings.config
        if event.is_correction:
            return
        if len(match.participants) != 2:
            for each in self._players.online(it.player for it in match.participants):
                self._last.pop(each, None)
            return
        rounds = None if match.is_queued else match.terms.rounds_to_win
        is_their_own = match.state == "finished" and match.origin in ("queue", "challenge")
        for one, other in permutations(match.participants):
            if player := self._players.get(one.player):
                self._last[player] = _LastDuel(other.player, match.loadout, rounds)
                if is_their_own and config.queue.result_buttons and config.names_of("rematch"):
                    text = fixed_text(player.voice, "result.rematch")
                    self._env.out.chat(player, text, command="/rematch")

    def player_gone(self, event: PlayerGone) -> None:
        self._last.pop(event.player, None)

    def _both_lead(self, host: Player, guest: Player) -> bool:
        parties = [self._parties.of(each.id) for each in (host, guest)]
        return [party and party.leader for party in parties] == [host.id, guest.id]

    def _send(self, host: Player, guest: Player, kit: Kit, challenge: _Challenge) -> None:
        tell, theirs = self._env.out.tell, self._offers.between(guest.id, host.id)
        if host is guest:
            tell(host, "duel.not-yourself")
        elif host.has_blocked(guest):
            tell(host, "block.unblock-first", player=guest.name)
        elif theirs and theirs.details == challenge:
            self.accept(host, guest)
        elif refusal := self._arranging.refusal_for(host, kit):
            self._env.out.chat(host, refusal.text)
        elif guest.profile is None:  # Their blocks and their switch are not known yet.
            tell(host, "duel.not-free", player=guest.name, kit=painted(kit.loadout_name))
        elif guest.profile.refuses_duels:
            tell(host, "duel.is-off", player=guest.name)
        elif self._offers.is_repeat(host.id, guest.id):
            tell(host, "duel.already-asked", player=guest.name)
        elif not self._offers.has_room(host.id, guest.id):
            tell(host, "duel.too-many")
        else:
            self._offers.add(host.id, guest.id, _LAPSE_SECONDS, challenge, guest.has_blocked(host))
            key = "duel.sent-parties" if challenge.of_parties else "duel.sent"
            tell(host, key, player=guest.name, kit=_label(kit, challenge))
            self.show(guest, host)


def _label(kit: Kit, challenge: _Challenge) -> Phrase:
    name = painted(kit.loadout_name)
    return phrase("duel.rounds", kit=name, rounds=challenge.rounds) if challenge.rounds else name
