"""/resume: once all its players ask, an unfinished match starts again from its score."""

import math

from daemon.core.matches.arenas import Arenas
from daemon.core.matches.claims import Claims
from daemon.core.matches.forming import Forming
from daemon.core.matches.table import Match, MatchTable
from daemon.core.model.phrases import listing, painted, say
from daemon.core.model.player import Player
from daemon.core.queues.section import QueueSection
from daemon.core.world import World

_VOTE_SECONDS = 120


class Resuming:
    def __init__(
        self,
        world: World,
        table: MatchTable,
        queues: QueueSection,
        claims: Claims,
        forming: Forming,
        arenas: Arenas,
    ) -> None:
        self._world = world
        self._table = table
        self._rules = queues.rules
        self._parties = queues.parties
        self._entrance = queues.entrance
        self._claims = claims
        self._forming = forming
        self._arenas = arenas

    def others(self, player: Player) -> list[str]:
        """The names by which the player can pick a match."""
        records = (match.record for match in self._table.unfinished_of(player.id))
        return [p.name for each in records for p in each.participants if p.player != player.id]

    def ask(self, player: Player, query: str) -> None:
        world, match = self._world, self._pick(player, query.lower())
        if match is None:
            world.out.tell(player, "resume.none")
            return
        record = match.record
        match.resume_votes.setdefault(player.id, -math.inf)
        if refusal := self._rules.against_resuming(player, record):
            self._rules.refuse(player, refusal)
            return
        is_news = not self._wants(match, player.id)
        match.resume_votes[player.id] = world.now + _VOTE_SECONDS
        missing = [each for each in record.participants if not self._wants(match, each.player)]
        if not missing:
            self._resume(match)
            return
        world.out.tell(player, "resume.waiting", players=listing(each.name for each in missing))
        kit = painted(world.kits.name(record.kit))
        for other in world.online(each.player for each in missing if is_news):
            text = say(other.voice, "resume.asked", player=player.name, kit=kit)
            world.out.chat(other, text, command=f"/resume {record.id}")

    def _pick(self, player: Player, query: str) -> Match | None:
        """The one named by id, kit or player. One that someone waits to resume comes first."""

        def is_named(match: Match) -> bool:
            record = match.record
            names = (each.name.lower() for each in record.participants)
            return query in ("", record.id, record.kit, *names)

        def is_wanted(match: Match) -> bool:
            return any(self._wants(match, each) for each in match.resume_votes if each != player.id)

        matches = self._table.unfinished_of(player.id)
        named = [each for each in matches if self._table.live(each.record.id) and is_named(each)]
        unasked_first = sorted(named, key=lambda match: player.id in match.resume_votes)
        return max(unasked_first, key=is_wanted, default=None)

    def _wants(self, match: Match, player_id: str) -> bool:
        player = self._world.players.get(player_id)
        if player is None or match.resume_votes.get(player_id, -1) < self._world.now:
            return False
        return self._rules.against_resuming(player, match.record) is None

    def _resume(self, match: Match) -> None:
        world, record = self._world, match.record
        players = world.online(each.player for each in record.participants)
        server = world.cheapest_server(record.kit, players)
        if server is None:
            for player in players:
                world.out.tell(player, "resume.no-server")
            return
        match.resume_votes.clear()
        for player in players:
            if self._parties.of(player.id) and self._entrance.leave_all(player):
                self._entrance.tell_all(player, "party.left-queues", player=player.name)
        claim = self._claims.open(record, players, server, resumes=match)
        self._forming.announce(claim)
        self._arenas.order(claim)
