"""/resume: once all its players ask, an unfinished match starts again from its score."""

import math
from dataclasses import dataclass

from daemon.core.flows.forming import Forming
from daemon.core.flows.joining import Joining
from daemon.core.model.phrases import listing, phrase
from daemon.core.model.player import Player
from daemon.core.state.clock import Clock
from daemon.core.state.join_rules import JoinRules
from daemon.core.state.matches import Matches, OpenMatch
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings

_VOTE_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Resuming:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    players: Players
    servers: Servers
    matches: Matches
    rules: JoinRules
    joining: Joining
    forming: Forming

    def others(self, player: Player) -> list[str]:
        """The names by which the player can pick a match."""
        records = (match.record for match in self.matches.unfinished_of(player.id))
        return [p.name for each in records for p in each.participants if p.player != player.id]

    def ask(self, player: Player, query: str) -> None:
        match = self._pick(player, query.lower())
        if match is None:
            self.out.tell(player, "resume.none")
            return
        record = match.record
        if player.id not in match.resume_votes:
            self.matches.vote_to_resume(match, player.id, -math.inf)  # An offer, even if refused.
        if refusal := self.rules.against_resuming(player, record):
            self.joining.refuse(player, refusal)
            return
        is_news = not self._wants(match, player.id)
        self.matches.vote_to_resume(match, player.id, self.clock.now + _VOTE_SECONDS)
        missing = [each for each in record.participants if not self._wants(match, each.player)]
        if not missing:
            self._resume(match)
            return
        self.out.tell(player, "resume.waiting", players=listing(each.name for each in missing))
        kit = self.settings.match_label(record)
        for other in self.players.online(each.player for each in missing if is_news):
            text = phrase("resume.asked", player=player.name, kit=kit)
            self.out.chat(other, text, command=f"/resume {record.id}")

    def _pick(self, player: Player, query: str) -> OpenMatch | None:
        """The one named by id, kit or player. One that someone waits to resume comes first."""

        def is_named(match: OpenMatch) -> bool:
            record = match.record
            names = (each.name.lower() for each in record.participants)
            return query in ("", record.id, record.loadout, *names)

        def is_wanted(match: OpenMatch) -> bool:
            return any(self._wants(match, each) for each in match.resume_votes if each != player.id)

        named = filter(is_named, self.matches.unfinished_of(player.id))
        unasked_first = sorted(named, key=lambda match: player.id in match.resume_votes)
        return max(unasked_first, key=is_wanted, default=None)

    def _wants(self, match: OpenMatch, player_id: str) -> bool:
        player = self.players.get(player_id)
        if player is None or match.resume_votes.get(player_id, -1) < self.clock.now:
            return False
        return self.rules.against_resuming(player, match.record) is None

    def _resume(self, match: OpenMatch) -> None:
        record = match.record
        players = self.players.online(each.player for each in record.participants)
        server = self.servers.cheapest(record.loadout, players)
        if server is None:
            for player in players:
                self.out.tell(player, "resume.no-server")
            return
        self.matches.clear_votes(match)
        self.forming.resume(match, players, server)
