"""From an arena order to the start: falls back to the next server, and brings the players over."""

from msgspec.structs import replace

from daemon.core.matches.claims import Claim, Claims, Stage
from daemon.core.matches.table import Match, MatchTable
from daemon.core.model.events import Alert, MatchStarted
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Position
from daemon.core.model.storage import SaveMatch, SaveSnapshots
from daemon.core.rating.outcomes import sides_of
from daemon.core.servers import Server
from daemon.core.world import World
from plugin_protocol.messages import ArenaFailed, ArenaOrder, ArenaReady, Fighter, MatchStart

_GAME_TICKS_PER_SECOND = 20
_MAX_SERVERS_TRIED = 3
_LEASE_MARGIN_SECONDS = 10
"""So that the daemon always gives up on an arena before its server does."""


def _totals(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {player: one.get(player, 0) + other.get(player, 0) for player in one | other}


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
    )


class Arenas:
    def __init__(self, world: World, claims: Claims, table: MatchTable) -> None:
        self._world = world
        self._claims = claims
        self._table = table

    def order(self, claim: Claim) -> None:
        world, record, rules = self._world, claim.record, self._world.config.queue
        until = world.now + rules.arena_timeout_seconds
        self._claims.advance(claim, Stage.ORDERED, until, self._timed_out)
        if claim.server not in world.servers.connected:
            self._try_elsewhere(claim)
            return
        waits = rules.arena_timeout_seconds + rules.transfer_timeout_seconds + self._delay()
        order = ArenaOrder(
            match=record.id,
            attempt=claim.attempt,
            kit=record.kit,
            sides=[
                [Fighter(player=each.player, name=each.name) for each in side]
                for side in sides_of(record)
            ],
            rounds_to_win=record.terms.rounds_to_win,
            score=list(record.position.score),
            # More sides cannot be resumed, so there a quitter could void a match that goes badly.
            on_quit=record.terms.on_quit if len(record.position.score) == 2 else "forfeit",
            lease_seconds=float(waits + _LEASE_MARGIN_SECONDS),
        )
        world.out.send(claim.server, order)

    def ready(self, server: Server, message: ArenaReady) -> None:
        claim = self._ordered_from(server, message.match, message.attempt)
        if claim is None or claim.stage is not Stage.ORDERED:
            return
        world = self._world
        claim.start_at = world.now if message.cloned else claim.found_at + self._delay()
        for player in claim.players:
            world.transfer(player, server.name)
        until = max(claim.start_at, world.now + world.config.queue.transfer_timeout_seconds)
        self._claims.advance(claim, Stage.GATHERING, until, self._players_missing)
        self._start_when_gathered(claim)

    def failed(self, server: Server, message: ArenaFailed) -> None:
        if claim := self._ordered_from(server, message.match, message.attempt):
            self._give_up_on_server(claim, message.reason or "no reason given")

    def player_arrived(self, player: Player) -> None:
        claim = self._claims.of.get(player)
        if claim and claim.stage is Stage.GATHERING:
            self._world.transfer(player, claim.server)
            self._start_when_gathered(claim)

    def server_lost(self, name: str) -> None:
        for match in self._world.servers.matches_on(name):
            claim = self._claims.by_match.get(match)
            if claim and claim.stage in (Stage.ORDERED, Stage.GATHERING):
                self._try_elsewhere(claim)

    def _ordered_from(self, server: Server, match: str, attempt: int) -> Claim | None:
        claim = self._claims.by_match.get(match)
        if claim is None or (claim.server, claim.attempt) != (server.name, attempt):
            return None
        return claim if claim.stage in (Stage.ORDERED, Stage.GATHERING) else None

    def _delay(self) -> float:
        return self._world.config.queue.no_clone_extra_delay / _GAME_TICKS_PER_SECOND

    def _timed_out(self, claim: Claim) -> None:
        self._give_up_on_server(claim, "it did not answer in time")

    def _players_missing(self, claim: Claim) -> None:
        if self._gathered(claim):
            self._start(claim)
        elif any(player.server is None for player in claim.players):
            # Whether they logged out or the proxy lost them is not known, so nobody is blamed.
            self._claims.cancel(claim, "player-left")
        else:
            self._give_up_on_server(claim, "the proxy did not move the players there")

    def _give_up_on_server(self, claim: Claim, why: str) -> None:
        world = self._world
        if world.servers.back_off(claim.server, world.now, world.config.servers.backoff_seconds):
            message = (
                f"{claim.server} could not host {claim.record.kit} ({why}), and is passed over "
                "for a while. Check its log, its arenas, and that the proxy knows it by that name."
            )
            world.out.emit(Alert(world.now, "arena-failed", message))
        self._try_elsewhere(claim)

    def _try_elsewhere(self, claim: Claim) -> None:
        world = self._world
        claim.tried.append(claim.server)
        server = world.cheapest_server(claim.record.kit, claim.players, but=claim.tried)
        if server is None or len(claim.tried) >= _MAX_SERVERS_TRIED:
            self._claims.cancel(claim, "no-arena")
            return
        self._claims.withdraw_order(claim)
        claim.server = server
        world.servers.occupy(server, claim.record.id)
        self.order(claim)

    def _gathered(self, claim: Claim) -> bool:
        return all(player.server == claim.server for player in claim.players)

    def _start_when_gathered(self, claim: Claim) -> None:
        if not self._gathered(claim):
            return
        if self._world.now >= claim.start_at:
            self._start(claim)
        else:
            self._claims.advance(claim, Stage.GATHERING, claim.start_at, self._players_missing)

    def _start(self, claim: Claim) -> None:
        world, record = self._world, _started(claim, self._world.now)
        self._claims.close(claim)
        match = claim.resumes or Match(record)
        match.cancel_timers()
        match.homes, match.saved_at = claim.homes, world.now
        self._table.put(match, record)
        world.servers.connected[claim.server].failures = 0

        def committed(_: None) -> None:
            if self._table.live(record.id) and match.record is record:
                countdown = {player.id: self._countdown(player) for player in claim.players}
                start = MatchStart(match=record.id, attempt=record.attempt, countdown=countdown)
                if record.server in world.servers.connected:
                    world.out.send(record.server, start)
                world.out.emit(MatchStarted(world.now, record))

        world.out.ask(SaveMatch(record), committed)
        if not claim.resumes:
            self._keep_snapshots(claim)

    def _keep_snapshots(self, claim: Claim) -> None:
        snapshots = {
            member.id: tuple([ticket.kit for ticket in tickets])
            for tickets in claim.held
            for member in tickets[0].members
        }

        def committed(_: None) -> None:
            for player in self._world.online(snapshots):
                if player.profile:
                    player.profile.snapshot = snapshots[player.id]

        self._world.out.ask(SaveSnapshots(snapshots), committed)

    def _countdown(self, player: Player) -> list[str]:
        seconds = range(int(self._world.config.queue.countdown_seconds), 0, -1)
        numbers: list[str] = [player.voice.say("match.countdown", seconds=n) for n in seconds]
        return [*numbers, player.voice.say("match.fight")]
