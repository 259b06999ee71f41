"""From a tick's pairing to an arena order: the claim, the ready check and the stakes.

`starting` takes over from there. Whatever goes wrong on the way ends in `cancelling`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.flows.cancelling import Cancelling
from daemon.core.flows.leaving import Leaving
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.starting import Starting
from daemon.core.model.events import MatchFound
from daemon.core.model.phrases import duration, painted, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Participant, Position
from daemon.core.model.storage import Reservation, ReserveStakes
from daemon.core.pairing.arbiter import Arbiter
from daemon.core.pairing.pool import Proposal
from daemon.core.rating.estimates import belief_in
from daemon.core.rating.models import terms_of
from daemon.core.rating.outcomes import gap_of
from daemon.core.state.claims import Claim, Claims, Stage
from daemon.core.state.clock import Clock
from daemon.core.state.matches import OpenMatch
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.queues import KitQueue, Queues
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient
from daemon.core.views.results import opponents_of


@dataclass(frozen=True, slots=True)
class Forming:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    store: StoreClient
    seasons: Seasons
    servers: Servers
    parties: Parties
    queues: Queues
    claims: Claims
    profiles: Profiles
    leaving: Leaving
    starting: Starting
    cancelling: Cancelling

    def pair(
        self, claim: Callable[[Proposal, str], None], most: float = math.inf
    ) -> Iterator[None]:
        """One tick's pairing. `claim` is given each winning proposal, and its server."""
        limit = len(self.claims.by_match) + most

        def claim_if_hosted(proposal: Proposal) -> bool:
            if len(self.claims.by_match) >= limit:
                return False
            if server := self._server_for(proposal):
                claim(proposal, server)
            return server is not None

        pools = {
            kit: queue.pool
            for kit, queue in self.queues.by_kit.items()
            if queue.players and self.servers.any_room(queue.kit.loadout)
        }
        with self.queues.pairing():
            yield from Arbiter(pools, self.queues, claim_if_hosted).run(self.clock.now)

    def _server_for(self, proposal: Proposal) -> str | None:
        kit = self.queues.by_kit[proposal.tickets[0].kit].kit.loadout
        wanted = self.servers.connected.get(proposal.server or "")
        if wanted and wanted.has_room(kit, self.clock.now):
            return wanted.name
        return self.servers.cheapest(kit, [player for side in proposal.sides for player in side])

    def claim(self, proposal: Proposal, server: str) -> None:
        now, queue = self.clock.now, self.queues.by_kit[proposal.tickets[0].kit]
        kit, players = queue.kit, [player for side in proposal.sides for player in side]
        waits = tuple([now - player.tickets[kit.id].since for player in players])
        for wait in waits:
            self.queues.note_wait(queue, wait)
        record = self._record(queue, proposal, waits)
        claim = self.claims.open(record, players, server, resumes=None)
        self.out.emit(MatchFound(now, record, server, waits, gap_of(record)))
        if (record.terms.rated, record.terms.stake) != (kit.rated, kit.stake):
            for player in players:
                self.out.tell(player, "match.uneven")
        if seconds := self.settings.config.queue.ready_check_seconds:
            self._ask_if_ready(claim, kit, seconds)
        else:
            self._take_stakes(claim)

    # Matches whose players have agreed already: no ready check, and no stakes to take.

    def resume(self, match: OpenMatch, players: list[Player], server: str) -> None:
        self._announce(claim := self._claim_agreed(match.record, players, server, match))
        self.starting.order(claim)

    def challenge(self, kit: Kit, sides: Sequence[Sequence[Player]], server: str) -> MatchRecord:
        queue = self.queues.by_kit[kit.id]
        record = self._record(queue, Proposal((), tuple(map(tuple, sides))), ())
        terms = replace(record.terms, rated=False, stake=0)
        record = replace(record, terms=terms, challenge=True)
        claim = self._claim_agreed(record, [each for side in sides for each in side], server, None)
        self.out.emit(MatchFound(self.clock.now, record, server, (), 0.0))
        self._announce(claim)
        self.starting.order(claim)
        return record

    def _claim_agreed(
        self, record: MatchRecord, players: list[Player], server: str, resumes: OpenMatch | None
    ) -> Claim:
        for player in players:
            if self.parties.of(player.id):
                self.leaving.turn_out(player, "party.left-queues", player=player.name)
        return self.claims.open(record, players, server, resumes)

    def _record(self, queue: KitQueue, proposal: Proposal, waits: tuple[float, ...]) -> MatchRecord:
        kit, now = queue.kit, self.clock.now
        party_of = {
            member: number
            for number, ticket in enumerate(proposal.tickets)
            if len(ticket.members) > 1
            for member in ticket.members
        }
        participants = [
            Participant(
                player.id,
                player.name,
                side,
                player.rating(kit),
                player.standing(kit.id).experience,
                party_of.get(player),
                belief_in(kit, player.profile, self.settings.kits, now),
            )
            for side, players in enumerate(proposal.sides)
            for player in players
        ]
        terms = terms_of(kit, self.settings.config.season.placement_matches)
        if len(set(map(len, proposal.sides))) > 1:
            # Or a party could farm rating and coins from whoever it outnumbers.
            terms = replace(terms, rated=False, stake=0)
        return MatchRecord(
            id=self.clock.new_id(),
            kit=kit.id,
            season=self.seasons.number,
            state="claimed",
            terms=terms,
            participants=tuple(participants),
            position=Position((0,) * len(proposal.sides)),
            claimed_at=now,
            waits=tuple([round(wait, 1) for wait in waits]),
            one_address=any(
                queue.pool.guard.share_address(*pair)
                for one, other in combinations(proposal.sides, 2)
                for pair in product(one, other)
            ),
        )

    # The ready check.

    def _ask_if_ready(self, claim: Claim, kit: Kit, seconds: float) -> None:
        """Opponents are named only once all accept, so that nobody can pick and choose."""
        self.claims.advance(claim, Stage.READY_CHECK, self.clock.now + seconds, self._unanswered)
        for player in claim.players:
            self.out.title(player, "match.found", painted(kit.name))
            question = phrase("ready.ask", time=duration(seconds))
            self.out.chat(player, question, command="/queue accept")

    def answer(self, player: Player, accepted: bool) -> None:
        claim = self.claims.of.get(player)
        if claim is None or claim.stage is not Stage.READY_CHECK:
            self.out.tell(player, "ready.nothing")
        elif not accepted:
            self.cancelling.cancel(claim, "not-accepted", [player], dodged=True)
        elif player not in claim.accepted:
            self.claims.accept(claim, player)
            self.out.tell(player, "ready.accepted")
            if len(claim.accepted) == len(claim.players):
                self._take_stakes(claim)

    def _unanswered(self, claim: Claim) -> None:
        silent = [player for player in claim.players if player not in claim.accepted]
        self.cancelling.cancel(claim, "not-accepted", silent, dodged=True)

    # The stakes.

    def _take_stakes(self, claim: Claim) -> None:
        self._announce(claim)
        if not claim.record.terms.stake:
            self.starting.order(claim)
            return
        until = self.clock.now + self.settings.config.queue.arena_timeout_seconds
        too_slow = partial(self.cancelling.cancel, reason="no-stakes")
        self.claims.advance(claim, Stage.RESERVING, until, too_slow)
        answered = partial(self._reserved, claim)
        self.store.ask(ReserveStakes(claim.record), answered, failed=partial(answered, None))

    def _reserved(self, claim: Claim, reservation: Reservation | None) -> None:
        if reservation:
            self.profiles.apply_balances(reservation.balances)
        if reservation and not reservation.short:
            self.claims.note_stakes(claim)
        elif claim.stage is Stage.RESERVING:
            self.cancelling.cancel(claim, "no-stakes")
        if claim.stage is Stage.OVER:
            self.cancelling.give_back(claim)
        else:
            self.starting.order(claim)

    def _announce(self, claim: Claim) -> None:
        kit = self.settings.match_label(claim.record)
        for player in claim.players:
            opponents = opponents_of(claim.record, player.id)
            subtitle = phrase("match.found-subtitle", kit=kit, opponents=opponents)
            self.out.title(player, "match.found", subtitle)
