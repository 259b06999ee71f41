"""From a winning proposal to an arena order: the claim, the ready check and the stakes."""

from functools import partial

from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.matches.arenas import Arenas
from daemon.core.matches.claims import Claim, Claims, Stage
from daemon.core.model.events import MatchFound
from daemon.core.model.phrases import duration, say
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Participant, Position
from daemon.core.model.storage import Reservation, ReserveStakes
from daemon.core.pairing.pool import Proposal
from daemon.core.profiles import Profiles
from daemon.core.queues.board import Board
from daemon.core.rating.models import terms_of
from daemon.core.rating.outcomes import mean_rating, sides_of
from daemon.core.views.results import opponents_of
from daemon.core.world import World
from plugin_protocol.messages import Title


class Forming:
    def __init__(
        self, world: World, board: Board, claims: Claims, arenas: Arenas, profiles: Profiles
    ) -> None:
        self._world = world
        self._board = board
        self._claims = claims
        self._arenas = arenas
        self._profiles = profiles

    def claim(self, proposal: Proposal, server: str) -> None:
        world = self._world
        queue = self._board.queues[proposal.tickets[0].kit]
        kit = queue.kit
        record = self._record(kit, proposal)
        players = [player for side in proposal.sides for player in side]
        waits = tuple([world.now - player.tickets[kit.id].since for player in players])
        for wait in waits:
            queue.note_wait(wait)
        ratings = [mean_rating(side) for side in sides_of(record)]
        claim = self._claims.open(record, players, server)
        world.out.emit(MatchFound(world.now, record, server, waits, max(ratings) - min(ratings)))
        if (record.terms.rated, record.terms.stake) != (kit.rated, kit.stake):
            for player in players:
                world.out.tell(player, "match.uneven")
        if seconds := world.config.queue.ready_check_seconds:
            self._claims.advance(claim, Stage.READY_CHECK, world.now + seconds, self._unanswered)
            # Opponents are named only once all accept, so that nobody can pick and choose.
            for player in players:
                title, subtitle = player.voice.say("match.found"), player.voice.paint(kit.name)
                world.out.send(
                    player.server, Title(player=player.id, title=title, subtitle=subtitle)
                )
                text = say(player.voice, "ready.ask", time=duration(seconds))
                world.out.chat(player, text, command="/queue accept")
        else:
            self._go_ahead(claim)

    def announce(self, claim: Claim) -> None:
        world, record = self._world, claim.record
        for player in claim.players:
            voice = player.voice
            kit, opponents = (
                voice.paint(world.kits.name(record.kit)),
                opponents_of(record, player.id),
            )
            subtitle = voice.say("match.found-subtitle", kit=kit, opponents=opponents(voice))
            title = Title(player=player.id, title=voice.say("match.found"), subtitle=subtitle)
            world.out.send(player.server, title)

    def answer(self, player: Player, accepted: bool) -> None:
        world, claim = self._world, self._claims.of.get(player)
        if claim is None or claim.stage is not Stage.READY_CHECK:
            world.out.tell(player, "ready.nothing")
        elif not accepted:
            self._claims.cancel(claim, "not-accepted", [player], dodged=True)
        elif player not in claim.accepted:
            claim.accepted += (player,)
            world.touch(player)
            world.out.tell(player, "ready.accepted")
            if len(claim.accepted) == len(claim.players):
                claim.found_at = world.now
                self._go_ahead(claim)

    def _record(self, kit: Kit, proposal: Proposal) -> MatchRecord:
        world = self._world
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
            )
            for side, players in enumerate(proposal.sides)
            for player in players
        ]
        terms = terms_of(kit)
        if len(set(map(len, proposal.sides))) > 1:
            # Or a party could farm rating and coins from whoever it outnumbers.
            terms = replace(terms, rated=False, stake=0)
        return MatchRecord(
            id=world.new_id(),
            kit=kit.id,
            season=world.shared.season.number,
            state="claimed",
            terms=terms,
            participants=tuple(participants),
            position=Position((0,) * len(proposal.sides)),
            claimed_at=world.now,
        )

    def _unanswered(self, claim: Claim) -> None:
        silent = [player for player in claim.players if player not in claim.accepted]
        self._claims.cancel(claim, "not-accepted", silent, dodged=True)

    def _go_ahead(self, claim: Claim) -> None:
        self.announce(claim)
        if not claim.record.terms.stake:
            self._arenas.order(claim)
            return
        world = self._world
        until = world.now + world.config.queue.arena_timeout_seconds
        self._claims.advance(
            claim, Stage.RESERVING, until, partial(self._claims.cancel, reason="no-stakes")
        )
        world.out.ask(ReserveStakes(claim.record), partial(self._reserved, claim))

    def _reserved(self, claim: Claim, reservation: Reservation) -> None:
        claim.stakes_reserved = not reservation.short
        self._profiles.apply_balances(reservation.balances)
        if claim.stage is Stage.RESERVING and reservation.short:
            self._claims.cancel(claim, "no-stakes")
        if claim.stage is Stage.OVER:
            self._claims.give_back(claim)
        else:
            self._arenas.order(claim)
