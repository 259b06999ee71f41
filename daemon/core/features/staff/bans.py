"""Puts bans in force, tells their players, and ends them on time.

All of it follows from the ban in a player's profile, so it works the same whether the ban was made
here, in another realm, or just before a crash.
"""

import math

from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.features.rewards.requests import RewardsChanged
from daemon.core.features.staff.events import BanChanged
from daemon.core.features.staff.requests import EndBans, EndedBans
from daemon.core.features.staff.wins import covers
from daemon.core.lobby.gates import Refusal, about_kit
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.match.matches import OpenMatch
from daemon.core.model.phrases import Phrase, duration, joined, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import BanRecord
from daemon.core.model.signals import PlayerGone, ProfileChanged
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles


def terms_of(ban: BanRecord, now: float) -> Phrase:
    """Says how long a ban has left, how far it reaches and why."""
    left = None if ban.ends_at is None else duration(ban.ends_at - now)
    sentences = [phrase("ban.ends", time=left) if left else phrase("ban.endless")]
    if ban.all_queues:
        sentences.append(phrase("ban.all-queues"))
    if ban.reason:
        sentences.append(phrase("ban.reason", reason=ban.reason))
    return joined(sentences, " ")


class Bans:
    def __init__(self, env: Env, players: Players, profiles: Profiles, life: Lifecycle) -> None:
        self._env, self._players, self._profiles, self._life = env, players, profiles, life
        self._known: dict[Player, BanRecord] = {}
        """The ban that each online player has been told of."""
        self._next_end = math.inf
        self._timer: Timer | None = None

    def refusal_to_wait(self, player: Player, kit: Kit) -> Refusal | None:
        ban = player.profile.ban if player.profile else None
        if ban is None or not (kit.rated or kit.stake or ban.all_queues):
            return None
        text = (
            phrase("refused.banned-from-all") if ban.all_queues else about_kit(kit, "banned").text
        )
        terms = terms_of(replace(ban, all_queues=False), self._env.clock.now)
        return Refusal("banned", {"refusal": text, "terms": terms}, "with-terms")

    def running_under(self, ban: BanRecord) -> OpenMatch | None:
        """Finds the match that this ban would void: one that it covers, and is under way."""
        match = self._life.matches.playing.get(ban.player)
        is_live = match and self._life.matches.live(match.record.id)
        return match if match and is_live and covers(ban, match.record) else None

    def adopt(self, player_id: str, name: str, actor: str, ban: BanRecord | None) -> None:
        """Takes over a ban, or the end of one, that was just committed."""
        self._env.events.emit(BanChanged(self._env.clock.now, player_id, name, actor, ban))
        for player in self._players.online([player_id]):
            self._profiles.set_fields(player, ban=ban)
        if ban:
            self._enforce(ban)
        else:
            self._env.events.emit(RewardsChanged((player_id,)))

    def profile_changed(self, event: ProfileChanged) -> None:
        player, tell = event.player, self._env.out.tell
        if player.profile is None or (ban := player.profile.ban) == self._known.get(player):
            return
        if ban is None:
            del self._known[player]
            tell(player, "ban.over")
        elif self._players.is_online(player):
            self._known[player] = ban
            tell(player, "ban.told", terms=terms_of(ban, self._env.clock.now))
            self._enforce(ban)

    def player_gone(self, event: PlayerGone) -> None:
        self._known.pop(event.player, None)

    def end_due(self) -> None:
        """Lifts the bans whose time is up, and sets a timer for the next."""
        store = self._env.store
        self._next_end = math.inf

        def ended(answer: EndedBans) -> None:
            for who in answer.freed:
                self.adopt(who.player, who.name, "", None)
            self._await_end(answer.next_end)

        store.ask(EndBans(self._env.clock.now), ended, failed=store.later(self.end_due))

    def _await_end(self, end: float | None) -> None:
        if end is not None and end < self._next_end:
            if self._timer:
                self._timer.cancel()
            self._next_end, self._timer = end, self._env.clock.at(end, self.end_due)

    def _enforce(self, ban: BanRecord) -> None:
        """Calls off their found match, and voids the one being played. An unfinished one stays."""
        life, now = self._life, self._env.clock.now
        self._await_end(ban.ends_at)
        if ban.ends_at is not None and ban.ends_at <= now:
            return
        for player in self._players.online([ban.player]):
            if (claim := life.claims.of.get(player)) and covers(ban, claim.record):
                life.cancelling.cancel(claim, "admin", [player])
        if match := self.running_under(ban):
            life.suspending.stop(match)
            life.settling.close(replace(match.record, state="voided", ended_at=now))
