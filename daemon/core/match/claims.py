"""The table of matches that are found and have not started.

A claim is a lease on its players and on a place on a server. It always has a timer, so it ends
by itself if nothing else happens, and until the start it can be undone.
"""

from collections.abc import Callable
from enum import Enum
from functools import partial

from msgspec import Struct

from daemon.core.match.matches import OpenMatch
from daemon.core.match.signals import PlayersClaimed
from daemon.core.model.player import Activity, Player
from daemon.core.model.records import MatchRecord
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers


class ClaimStage(Enum):
    """A claim's stages, in order. The first two are skipped without a ready check or a stake."""

    READY_CHECK = "ready-check"
    RESERVING = "reserving"
    ORDERED = "ordered"
    GATHERING = "gathering"
    OVER = "over"


class Claim(Struct, eq=False):
    record: MatchRecord
    players: list[Player]
    server: str
    resumes: OpenMatch | None
    homes: dict[str, str | None]
    """The server that each player came from."""
    found_at: float
    stage: ClaimStage = ClaimStage.READY_CHECK
    timer: Timer | None = None
    stakes_reserved: bool = False
    accepted: tuple[Player, ...] = ()
    tried: tuple[str, ...] = ()
    """The servers that could not host it."""
    start_at: float = 0.0

    @property
    def attempt(self) -> int:
        return self.record.attempt + 1

    @property
    def is_ordered(self) -> bool:
        return self.stage is ClaimStage.ORDERED or self.stage is ClaimStage.GATHERING


class Claims:
    def __init__(self, env: Env, players: Players, servers: Servers) -> None:
        self._clock, self._events = env.clock, env.events
        self._players, self._servers = players, servers
        self.by_match: dict[str, Claim] = {}
        self.of: dict[Player, Claim] = {}

    def open(
        self, record: MatchRecord, players: list[Player], server: str, resumes: OpenMatch | None
    ) -> Claim:
        """Takes the players, and a place on the server."""
        claim = Claim(record, players, server, resumes, {}, self._clock.now)
        self.by_match[record.id] = claim
        for player in players:
            claim.homes[player.id] = player.server
            self._players.set_activity(player, Activity.CLAIMED)
            self.of[player] = claim
        self._servers.occupy(server, record.id)
        self._events.emit(PlayersClaimed(record, players))
        return claim

    def advance(
        self, claim: Claim, stage: ClaimStage, until: float, then: Callable[[Claim], None]
    ) -> None:
        """Enters a stage, which `then` ends at `until` unless the claim has moved on."""
        if claim.timer:
            claim.timer.cancel()
        claim.stage = stage
        claim.timer = self._clock.at(until, partial(then, claim))

    def accept(self, claim: Claim, player: Player) -> None:
        claim.accepted += (player,)
        claim.found_at = self._clock.now
        self._players.touch(player)

    def note_stakes(self, claim: Claim) -> None:
        claim.stakes_reserved = True

    def set_start(self, claim: Claim, at: float) -> None:
        claim.start_at = at

    def move(self, claim: Claim, server: str) -> None:
        self._servers.vacate(claim.server, claim.record.id)
        claim.tried += (claim.server,)
        claim.server = server
        self._servers.occupy(server, claim.record.id)

    def close(self, claim: Claim) -> None:
        """Ends the lease, for a match that now takes its players and its place over."""
        if claim.timer:
            claim.timer.cancel()
        claim.stage = ClaimStage.OVER
        del self.by_match[claim.record.id]
        for player in claim.players:
            del self.of[player]

    def release(self, claim: Claim) -> None:
        """Ends the lease, and frees its players and its place."""
        self.close(claim)
        self._servers.vacate(claim.server, claim.record.id)
        for player in claim.players:
            self._players.set_activity(player, Activity.IDLE)
