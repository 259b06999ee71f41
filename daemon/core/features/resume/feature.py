"""/resume: once all its players ask, an unfinished match starts again from its score."""

import math
from collections.abc import Iterable

from daemon.core.features.host import FeatureHost
from daemon.core.lobby.commands import Verb
from daemon.core.lobby.gates import Gates, Refusal
from daemon.core.match.forming import Forming
from daemon.core.match.matches import Matches, OpenMatch
from daemon.core.match.signals import MatchRemoved
from daemon.core.model.phrases import listing, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers

_VOTE_SECONDS = 120
_MAX_OFFERED = 50
"""How many unfinished matches a player may have beyond the limit, by offering to finish them."""


class Resuming:
    def __init__(
        self,
        env: Env,
        players: Players,
        servers: Servers,
        seasons: Seasons,
        gates: Gates,
        matches: Matches,
        forming: Forming,
    ) -> None:
        self._env, self._players, self._servers, self._seasons = env, players, servers, seasons
        self._gates, self._matches, self._forming = gates, matches, forming
        self._votes: dict[str, dict[str, float]] = {}
        """For each match, when the /resume of each of its players lapses."""

    def ask(self, player: Player, query: str) -> None:
        match, out = self._pick(player, query.lower()), self._env.out
        if match is None:
            out.tell(player, "resume.none")
            return
        record, votes = match.record, self._votes.setdefault(match.record.id, {})
        votes.setdefault(player.id, -math.inf)  # It counts as an offer, even if it is refused.
        if refusal := self._refusal_to_resume(player, record):
            self._gates.refuse(player, refusal)
            return
        is_news = not self._wants(match, player.id)
        votes[player.id] = self._env.clock.now + _VOTE_SECONDS
        missing = [each for each in record.participants if not self._wants(match, each.player)]
        if not missing:
            self._resume(match)
            return
        out.tell(player, "resume.waiting", players=listing(each.name for each in missing))
        kit = self._env.settings.match_label(record)
        for other in self._players.online(each.player for each in missing if is_news):
            text = phrase("resume.asked", player=player.name, kit=kit)
            out.chat(other, text, command=f"/resume {record.id}")

    def others(self, player: Player, begun: str) -> Iterable[str]:
        """Completes the names by which the player can pick a match."""
        records = (match.record for match in self._matches.unfinished_of(player.id))
        return [p.name for each in records for p in each.participants if p.player != player.id]

    def refusal_to_queue(self, player: Player) -> Refusal | None:
        """A match that they offered to finish does not count, or quitters could bar them."""
        if unfinished := self._matches.unfinished_of(player.id):
            avoided = sum(player.id not in self._votes_for(match) for match in unfinished)
            limit = self._env.settings.config.unfinished.max_per_player
            if avoided >= max(1, limit) or len(unfinished) >= limit + _MAX_OFFERED:
                return Refusal("too-many-unfinished", {"count": len(unfinished)})
        return None

    def forget(self, event: MatchRemoved) -> None:
        self._votes.pop(event.match, None)

    def _votes_for(self, match: OpenMatch) -> dict[str, float]:
        return self._votes.get(match.record.id, {})

    def _refusal_to_resume(self, player: Player, match: MatchRecord) -> Refusal | None:
        kit = self._env.settings.kits.get(match.kit)
        values = {"kit": self._env.settings.kit_label(match.kit)}
        if refusal := self._gates.refusal_to_play(player):
            return refusal
        if self._seasons.is_locked(kit):
            return Refusal("locked", values, "locked-kit")
        if kit is None or not kit.enabled:
            return Refusal("kit-disabled", values)
        if player.profile and player.profile.banned and (match.terms.rated or match.terms.stake):
            return Refusal("banned", values)
        return None

    def _pick(self, player: Player, query: str) -> OpenMatch | None:
        """Finds a match by id, kit or player. One that someone waits to resume comes first."""

        def is_named(match: OpenMatch) -> bool:
            record = match.record
            names = (each.name.lower() for each in record.participants)
            return query in ("", record.id, record.loadout, *names)

        def is_wanted(match: OpenMatch) -> bool:
            return any(self._wants(match, it) for it in self._votes_for(match) if it != player.id)

        named = filter(is_named, self._matches.unfinished_of(player.id))
        unasked_first = sorted(named, key=lambda match: player.id in self._votes_for(match))
        return max(unasked_first, key=is_wanted, default=None)

    def _wants(self, match: OpenMatch, player_id: str) -> bool:
        player = self._players.get(player_id)
        if player is None or self._votes_for(match).get(player_id, -1) < self._env.clock.now:
            return False
        return self._refusal_to_resume(player, match.record) is None

    def _resume(self, match: OpenMatch) -> None:
        record = match.record
        players = self._players.online(each.player for each in record.participants)
        server = self._servers.cheapest(record.loadout, players)
        if server is None:
            for player in players:
                self._env.out.tell(player, "resume.no-server")
            return
        del self._votes[record.id]
        self._forming.resume(match, players, server)


def install(host: FeatureHost) -> None:
    env, lobby, matches, forming = (
        host.env,
        host.lobby,
        host.lifecycle.matches,
        host.lifecycle.forming,
    )
    resuming = Resuming(
        env, lobby.players, lobby.servers, lobby.seasons, lobby.gates, matches, forming
    )
    lobby.commands.add(Verb("resume", "kitqueue.resume", resuming.ask, resuming.others))
    lobby.gates.add_joining_rule(resuming.refusal_to_queue)
    env.events.on(MatchRemoved, resuming.forget)
