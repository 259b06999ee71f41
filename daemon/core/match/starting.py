"""Orders an arena, brings the players over, commits the start and announces it.

A server that fails is passed over for the next cheapest. A start counts as unconfirmed until its
server shows that it heard of it, and one that it never hears of is undone.
"""

from dataclasses import dataclass
from functools import lru_cache, partial

from msgspec.structs import replace

from daemon.config import Voice
from daemon.core.lobby.transfers import Transfers
from daemon.core.match.cancelling import Cancelling
from daemon.core.match.claims import Claim, Claims, ClaimStage
from daemon.core.match.matches import Matches
from daemon.core.match.suspending import Suspending
from daemon.core.model.events import MatchStarted
from daemon.core.model.records import MatchRecord, Participant, Position
from daemon.core.model.signals import PlayerArrived, ServerDisconnected
from daemon.core.model.storage import SaveMatch
from daemon.core.rating.outcomes import sides_of
from daemon.core.state.env import Env
from daemon.core.state.servers import Server, Servers
from plugin_protocol.messages import ArenaFailed, ArenaOrder, ArenaReady, Fighter, MatchStart

_GAME_TICKS_PER_SECOND = 20
_MAX_SERVERS_TRIED = 3
_CACHED_COUNTDOWNS = 256
_GRACE_SECONDS = 5
"""How long past the transfer's timeout a player who is between two servers is awaited."""
_LEASE_MARGIN_SECONDS = 10
"""This makes the daemon give up on an arena before its server does."""


def _totals(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {player: one.get(player, 0) + other.get(player, 0) for player in one | other}


@lru_cache(_CACHED_COUNTDOWNS)
def _countdown(voice: Voice, seconds: int) -> tuple[str, ...]:
    numbers = [voice.say("match.countdown", seconds=left) for left in range(seconds, 0, -1)]
    return tuple(map(str, [*numbers, voice.say("match.fight")]))


def _fighter(part: Participant, claim: Claim) -> Fighter:
    home = claim.homes[part.player]
    return Fighter(player=part.player, name=part.name, home=None if home == claim.server else home)


def _started(claim: Claim, now: float) -> MatchRecord:
    record, earlier = claim.record, None
    if claim.resumes:
        record = claim.resumes.record
        last, before = record.position, record.earlier or Position(())
        kills, deaths = _totals(last.kills, before.kills), _totals(last.deaths, before.deaths)
        earlier = Position((), kills=kills, deaths=deaths)
    return replace(
        record,
        state="running",
        server=claim.server,
        attempt=claim.attempt,
        position=Position(record.position.score),
        earlier=earlier,
        started_at=now if record.started_at is None else record.started_at,
        ended_at=None,
        deadline=None,
        confirmed=False,
    )


@dataclass(frozen=True, slots=True)
class Starting:
    env: Env
    servers: Servers
    transfers: Transfers
    claims: Claims
    matches: Matches
    cancelling: Cancelling
    suspending: Suspending

    # The arena.

    def order(self, claim: Claim) -> None:
        record, rules = claim.record, self.env.settings.config.queue
        too_slow = partial(self._give_up_on_server, why="it did not answer in time")
        until = self.env.clock.now + rules.arena_timeout_seconds
        self.claims.advance(claim, ClaimStage.ORDERED, until, too_slow)
        if claim.server not in self.servers.connected:
            self._try_elsewhere(claim)
            return
        waits = rules.arena_timeout_seconds + rules.transfer_timeout_seconds + self._delay()
        order = ArenaOrder(
            match=record.id,
            attempt=claim.attempt,
            kit=record.loadout,
            sides=[[_fighter(each, claim) for each in side] for side in sides_of(record)],
            rounds_to_win=record.terms.rounds_to_win,
            score=list(record.position.score),
            # More sides cannot be resumed, so there a quitter could void a match that goes badly.
            on_quit=record.terms.on_quit if len(record.position.score) == 2 else "forfeit",
            lease_seconds=float(waits + _LEASE_MARGIN_SECONDS),
            queue_type=record.queue_type,
            rated=record.terms.rated,
        )
        self.env.out.send(claim.server, order)

    def arena_ready(self, server: Server, message: ArenaReady) -> None:
        claim = self._ordered_from(server, message)
        if claim is None or claim.stage is not ClaimStage.ORDERED:
            return
        now = self.env.clock.now
        self.claims.set_start(claim, now if message.cloned else claim.found_at + self._delay())
        for player in claim.players:
            self.transfers.send(player, server.name)
        self._gather(claim)

    def arena_failed(self, server: Server, message: ArenaFailed) -> None:
        claim = self._ordered_from(server, message)
        if claim and message.unfit:
            self._try_elsewhere(claim, "unfit", message.reason)
        elif claim:
            self._give_up_on_server(claim, message.reason or "no reason given")

    def server_lost(self, event: ServerDisconnected) -> None:
        for match in self.servers.matches_on(event.server):
            if (claim := self.claims.by_match.get(match)) and claim.is_ordered:
                self._try_elsewhere(claim)

    def _ordered_from(self, server: Server, message: ArenaReady | ArenaFailed) -> Claim | None:
        claim = self.claims.by_match.get(message.match)
        is_current = claim and (claim.server, claim.attempt) == (server.name, message.attempt)
        return claim if claim and is_current and claim.is_ordered else None

    def _delay(self) -> float:
        return self.env.settings.config.queue.no_clone_extra_delay / _GAME_TICKS_PER_SECOND

    def _give_up_on_server(self, claim: Claim, why: str) -> None:
        self.cancelling.pass_over_server(claim, why)
        self._try_elsewhere(claim)

    def _try_elsewhere(self, claim: Claim, reason: str = "no-arena", detail: str = "") -> None:
        tried = [*claim.tried, claim.server]
        server = self.servers.cheapest(claim.record.loadout, claim.players, but=tried)
        if server is None or len(tried) >= _MAX_SERVERS_TRIED:
            self.cancelling.cancel(claim, reason, detail=detail)
        else:
            self.cancelling.withdraw_order(claim)
            self.claims.move(claim, server)
            self.order(claim)

    # The players.

    def player_arrived(self, event: PlayerArrived) -> None:
        claim = self.claims.of.get(event.player)
        if claim and claim.stage is ClaimStage.GATHERING:
            self.transfers.send(event.player, claim.server)
            if self._is_gathered(claim):
                self._gather(claim)

    def _is_gathered(self, claim: Claim) -> bool:
        return {player.server for player in claim.players} == {claim.server}

    def _gather(self, claim: Claim) -> None:
        now = self.env.clock.now
        if not self._is_gathered(claim):
            until = max(
                claim.start_at, now + self.env.settings.config.queue.transfer_timeout_seconds
            )
            self.claims.advance(claim, ClaimStage.GATHERING, until, self._players_missing)
        elif now < claim.start_at:
            self.claims.advance(claim, ClaimStage.GATHERING, claim.start_at, self._gather)
        else:
            self._start(claim)

    def _players_missing(self, claim: Claim) -> None:
        if any(player.server is None for player in claim.players):
            # Whoever is between two servers is about to arrive, or to count as having dodged.
            until = self.env.clock.now + _GRACE_SECONDS
            self.claims.advance(
                claim, ClaimStage.GATHERING, until, self.cancelling.give_up_on_travellers
            )
        else:
            self._give_up_on_server(claim, "the proxy did not move the players there")

    # The start.

    def _start(self, claim: Claim) -> None:
        server, record = self.servers.connected[claim.server], _started(claim, self.env.clock.now)
        before = claim.resumes.record if claim.resumes else None
        self.claims.close(claim)
        self.servers.note_start(server)
        match = self.matches.start(record, claim.homes, claim.resumes)
        also = self.matches.saves_of_left(claim.homes)
        also += self.matches.writes_for(claim.record, record)

        def is_still_due() -> bool:
            now = match.record
            is_same = now.state == "running" and now.attempt == record.attempt
            return is_same and self.matches.live(record.id) is match

        def committed(_: None) -> None:
            if not is_still_due():
                return
            if not self.servers.is_current(server):
                self.suspending.undo_start(match)
            else:
                seconds = int(self.env.settings.config.queue.countdown_seconds)
                countdown = {it.id: list(_countdown(it.voice, seconds)) for it in claim.players}
                start = MatchStart(match=record.id, attempt=record.attempt, countdown=countdown)
                self.env.out.send(server.name, start)
                self.env.events.emit(MatchStarted(self.env.clock.now, record))

        def failed() -> None:
            if is_still_due():
                self.suspending.undo_start(match, before)

        self.env.store.ask(SaveMatch(record), committed, failed=failed, also=also)
