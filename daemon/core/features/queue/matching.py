"""Pairs those who wait, once a tick, and asks the lifecycle for each match that is found.

It also stores what the queues must remember of a match: the kits for /requeue, and who met whom.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from daemon.core.features.queue.keeping import Keeping
from daemon.core.features.queue.state import Queues
from daemon.core.match.forming import Forming
from daemon.core.match.request import MatchRequest
from daemon.core.model.events import MatchClosed
from daemon.core.model.phrases import fixed_text
from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import NoteOpponents
from daemon.core.pairing.arbiter import Arbiter
from daemon.core.pairing.pool import Proposal
from daemon.core.rating.models import terms_of
from daemon.core.rating.outcomes import rival_pairs
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles
from daemon.core.state.servers import Servers
from daemon.core.state.store_client import Writes


@dataclass(frozen=True, slots=True)
class Matching:
    env: Env
    players: Players
    servers: Servers
    profiles: Profiles
    queues: Queues
    keeping: Keeping
    forming: Forming

    def pair(
        self, claim: Callable[[Proposal, str], None], most: float = math.inf
    ) -> Iterator[None]:
        """Does one tick's pairing. `claim` is given each winning proposal, and its server."""
        found = 0

        def claim_if_hosted(proposal: Proposal) -> bool:
            nonlocal found
            server = self._server_for(proposal) if found < most else None
            if server:
                found += 1
                claim(proposal, server)
            return server is not None

        pools = {
            kit: queue.pool
            for kit, queue in self.queues.by_kit.items()
            if queue.players and self.servers.any_room(queue.kit.loadout)
        }
        with self.queues.pairing():
            yield from Arbiter(pools, self.queues, claim_if_hosted).run(self.env.clock.now)

    def claim(self, proposal: Proposal, server: str) -> None:
        config, now = self.env.settings.config, self.env.clock.now
        queue = self.queues.by_kit[proposal.tickets[0].kit]
        kit, players = queue.kit, [player for side in proposal.sides for player in side]
        waits = [now - player.tickets[kit.id].since for player in players]
        for wait in waits:
            self.queues.note_wait(queue, wait)
        terms = terms_of(kit, config.season.placement_matches)
        if (terms.rated or terms.stake) and len(set(map(len, proposal.sides))) > 1:
            # Otherwise a party could farm rating and coins from whoever it outnumbers.
            terms = replace(terms, rated=False, stake=0)
            for player in players:
                self.env.out.tell(player, "match.uneven")
        parties = {
            member: number
            for number, ticket in enumerate(proposal.tickets)
            if len(ticket.members) > 1
            for member in ticket.members
        }
        request = MatchRequest(
            "queue",
            kit,
            proposal.sides,
            terms,
            server,
            ready_check_seconds=config.queue.ready_check_seconds,
            waits=waits,
            parties=parties,
            households=queue.pool.guard.households(players),
        )
        match = self.forming.request(request)
        for ticket in proposal.tickets:
            self.keeping.hold(ticket.members[0], match.id)

    def writes_for(self, before: MatchRecord | None, after: MatchRecord) -> Writes:
        if before is None:
            return ()
        if before.state == "running" and after.state in ("finished", "resolved", "unfinished"):
            # They may be free to queue again before the commit, so the meeting holds at once.
            meeting = self._meet(after, self.env.clock.now)
            # A login finds the opponents of a finished match in the player's history.
            return () if after.state == "finished" else meeting
        if before.state == "unfinished" and after.state == "resolved" and before.ended_at:
            # The interruption's own write may have failed, and is not tried again after this.
            return self._meet(after, before.ended_at)
        return ()

    def keep_opponents(self, event: MatchClosed) -> None:
        """A profile that was loaded while the result was being committed lacks the meeting."""
        match, at = event.match, event.match.ended_at
        if match.state != "finished" or at is None or event.is_correction:
            return
        for each in match.participants:
            player = self.players.get(each.player)
            if player and player.profile and at not in player.profile.opponents.values():
                self._meet(match, at)
                return

    def offer_requeue(self, event: MatchClosed) -> None:
        match, config = event.match, self.env.settings.config
        is_apt = match.is_queued and match.state == "finished" and not event.is_correction
        if is_apt and config.queue.result_buttons and config.names_of("requeue"):
            for player in self.players.online(each.player for each in match.participants):
                text = fixed_text(player.voice, "result.requeue")
                self.env.out.chat(player, text, command="/requeue")

    def _server_for(self, proposal: Proposal) -> str | None:
        kit = self.queues.by_kit[proposal.tickets[0].kit].kit.loadout
        wanted = self.servers.connected.get(proposal.server or "")
        if wanted and wanted.has_room(kit, self.env.clock.now):
            return wanted.name
        return self.servers.cheapest(kit, [player for side in proposal.sides for player in side])

    def _meet(self, match: MatchRecord, at: float) -> Writes:
        """Makes recent opponents of a match's players at once, and returns what stores that."""
        if not (pairs := rival_pairs(match)):
            return ()
        meeting = NoteOpponents(pairs, at, at - self.env.settings.longest_rematch_wait)
        self.profiles.apply_meetings(meeting)
        return (meeting,)
