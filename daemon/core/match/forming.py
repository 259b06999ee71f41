"""Prepares a requested match: reserves its players, runs the ready check and takes the stakes.

`starting` takes over from there. Whatever goes wrong on the way ends in `cancelling`.
"""

from dataclasses import dataclass
from functools import partial

from daemon.core.lobby.action_bars import BarText
from daemon.core.match.cancelling import Cancelling
from daemon.core.match.claims import Claim, Claims, ClaimStage
from daemon.core.match.matches import OpenMatch
from daemon.core.match.request import MatchRequest
from daemon.core.match.results import opponents_of
from daemon.core.match.snapshots import Snapshots
from daemon.core.match.starting import Starting
from daemon.core.model.events import MatchFound
from daemon.core.model.phrases import duration, fixed_text, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Participant, Position
from daemon.core.model.storage import Reservation, ReserveStakes
from daemon.core.rating.estimates import belief_in, rematches_of
from daemon.core.rating.outcomes import gap_of
from daemon.core.state.env import Env
from daemon.core.state.profiles import Profiles
from daemon.core.state.seasons import Seasons


@dataclass(frozen=True, slots=True)
class Forming:
    env: Env
    seasons: Seasons
    profiles: Profiles
    claims: Claims
    snapshots: Snapshots
    starting: Starting
    cancelling: Cancelling

    def request(self, request: MatchRequest) -> MatchRecord:
        """Claims the players at once. `MatchStarted` or `ClaimCancelled` tells how it goes on."""
        record, now = self._record(request), self.env.clock.now
        players = [player for side in request.sides for player in side]
        claim = self.claims.open(record, players, request.server, resumes=None)
        found = MatchFound(now, record, request.server, tuple(request.waits), gap_of(record))
        self.env.events.emit(found)
        if request.ready_check_seconds:
            self._ask_if_ready(claim, request.ready_check_seconds)
        else:
            self._take_stakes(claim)
        return record

    def resume(self, match: OpenMatch, players: list[Player], server: str) -> None:
        """Starts an unfinished match again. Its stakes were taken the first time."""
        claim = self.claims.open(match.record, players, server, resumes=match)
        self._announce(claim)
        self.starting.order(claim)

    def bar_for(self, player: Player) -> BarText:
        """The action bar of a player whose match is found."""
        claim = self.claims.of[player]
        is_asked = claim.stage is ClaimStage.READY_CHECK and player not in claim.accepted
        return BarText(fixed_text(player.voice, "bar.ready-check" if is_asked else "bar.loading"))

    def _record(self, request: MatchRequest) -> MatchRecord:
        kit, kits, now = request.kit, self.env.settings.kits, self.env.clock.now
        participants = [
            Participant(
                player.id,
                player.name,
                side,
                player.rating(kit),
                player.standing(kit.id).experience,
                request.parties.get(player),
                belief_in(kit, player.profile, kits, now),
                household=request.households.get(player),
                ping=player.latency(request.server),
                snapshot=self.snapshots.take(player),
            )
            for side, players in enumerate(request.sides)
            for player in players
        ]
        profiles = [[(player.id, player.profile) for player in side] for side in request.sides]
        return MatchRecord(
            id=self.env.clock.new_id(),
            kit=kit.id,
            season=self.seasons.number,
            state="claimed",
            terms=request.terms,
            participants=tuple(participants),
            position=Position((0,) * len(request.sides)),
            claimed_at=now,
            origin=request.origin,
            waits=tuple([round(wait, 1) for wait in request.waits]),
            rematches=rematches_of(profiles, now),
        )

    # The ready check.

    def _ask_if_ready(self, claim: Claim, seconds: float) -> None:
        """Opponents are named only once all accept, so that nobody can pick and choose."""
        env = self.env
        self.claims.advance(
            claim, ClaimStage.READY_CHECK, env.clock.now + seconds, self._unanswered
        )
        for player in claim.players:
            env.out.title(player, "match.found", env.settings.match_label(claim.record))
            question = phrase("ready.ask", time=duration(seconds))
            env.out.chat(player, question, command="/queue accept")

    def answer(self, player: Player, accepted: bool) -> None:
        claim = self.claims.of.get(player)
        if claim is None or claim.stage is not ClaimStage.READY_CHECK:
            self.env.out.tell(player, "ready.nothing")
        elif not accepted:
            self.cancelling.cancel(claim, "not-accepted", [player], dodged=True)
        elif player not in claim.accepted:
            self.claims.accept(claim, player)
            self.env.out.tell(player, "ready.accepted")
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
        until = self.env.clock.now + self.env.settings.config.queue.arena_timeout_seconds
        too_slow = partial(self.cancelling.cancel, reason="no-stakes")
        self.claims.advance(claim, ClaimStage.RESERVING, until, too_slow)
        answered = partial(self._reserved, claim)
        self.env.store.ask(ReserveStakes(claim.record), answered, failed=partial(answered, None))

    def _reserved(self, claim: Claim, reservation: Reservation | None) -> None:
        if reservation:
            self.profiles.apply_balances(reservation.balances)
        if reservation and not reservation.short:
            self.claims.note_stakes(claim)
        elif claim.stage is ClaimStage.RESERVING:
            self.cancelling.cancel(claim, "no-stakes")
        if claim.stage is ClaimStage.OVER:
            self.cancelling.refund_and_release(claim)
        else:
            self.starting.order(claim)

    def _announce(self, claim: Claim) -> None:
        kit = self.env.settings.match_label(claim.record)
        for player in claim.players:
            values = {"kit": kit, "opponents": opponents_of(claim.record, player.id)}
            subtitle = player.voice.render("match.found-subtitle", values)
            self.env.out.title(player, "match.found", subtitle)
