"""Rotating the season: lock, drain, resolve, carry ratings over, then archive, reward and unlock.

The store keeps that a rotation has begun, and how far the ratings are carried over. Every other
step is found again from the open matches at each tick, so one that fails or is cut short by a
crash is simply done again.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from daemon.core.features.season.locking import Locking
from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.lobby.screens import Screens
from daemon.core.match.cancelling import Cancelling
from daemon.core.match.claims import Claims
from daemon.core.match.matches import Matches
from daemon.core.match.suspending import RESYNC_SECONDS, Suspending
from daemon.core.model.phrases import duration, phrase
from daemon.core.model.records import Rotation, Shared
from daemon.core.model.storage import Op, SaveAudit
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons
from daemon.core.state.store_client import Action, Writes, nothing

_STRAGGLER_SECONDS = 120
"""How long past the drain a match is awaited that another realm has, or that will not close."""
_RESOLUTIONS_PER_STEP = 50


@dataclass(frozen=True, slots=True)
class Rotating:
    env: Env
    seasons: Seasons
    claims: Claims
    matches: Matches
    screens: Screens
    locking: Locking
    cancelling: Cancelling
    suspending: Suspending

    def tick(self) -> Iterator[None]:
        if self.seasons.is_saving or not self.env.store.is_up:
            return
        season, rotation = self.seasons.number, self.seasons.shared.rotation
        left, is_notice_due = self.seasons.seconds_left(), self.seasons.take_notice()
        if rotation:
            yield from self._advance(rotation)
        elif left is not None and left <= 0:
            detail = {"season": str(season), "keep": str(self.env.settings.config.season.keep)}
            key, now = self.env.clock.new_id(), self.env.clock.now
            self.begin(None, SaveAudit(key, now, "schedule", "rotate", None, detail))
        elif left is not None and is_notice_due:
            self.screens.broadcast(phrase("season.ending", season=season, time=duration(left)))

    def begin(
        self, keep: float | None, audit: SaveAudit, then: Action = nothing, failed: Action = nothing
    ) -> None:
        starts = {kit.id: float(kit.elo.starting_rating) for kit in self.env.settings.kits.values()}
        keep = self.env.settings.config.season.keep if keep is None else keep
        prizes, ends = self.seasons.rules().prizes, self.seasons.passed_ends()
        op = BeginRotation(self.seasons.number, self.env.clock.wall, keep, starts, prizes, ends)
        self._save(op, then, failed, (audit,))

    def _advance(self, rotation: Rotation) -> Iterator[None]:
        matches = self.matches
        claims = [claim for claim in self.claims.by_match.values() if claim.record.terms.rated]
        rated = {key for key, match in matches.open.items() if match.record.terms.rated}
        overdue = (
            self.env.clock.wall - rotation.began_at - self.env.settings.config.season.drain_seconds
        )
        if overdue < 0 and (claims or rated - matches.unfinished.keys()):
            return
        if rated and self.env.clock.now < self.env.clock.started_at + RESYNC_SECONDS:
            return
        for claim in claims:
            self.cancelling.cancel(claim, "rotation")
        # Time in which this daemon was down gave no match a chance to close.
        is_late = min(overdue, self.env.clock.now - self.env.clock.started_at) >= _STRAGGLER_SECONDS
        is_over = not (rated - matches.closing.keys() if is_late else rated)
        for count, match_id in enumerate(sorted(rated), 1):
            if match := matches.live(match_id):
                self.suspending.resolve(match)
            if count % _RESOLUTIONS_PER_STEP == 0:
                yield
        if is_over:
            self._finish(rotation, force=is_late)

    def _finish(self, earlier: Rotation, force: bool) -> None:
        def carry_on() -> None:
            rotation = self.seasons.shared.rotation
            if rotation and rotation.carried != earlier.carried:
                self._finish(rotation, force)

        self._save(FinishRotation(self.seasons.number, self.env.clock.wall, force), then=carry_on)

    def _save(
        self, op: Op[Shared], then: Action = nothing, failed: Action = nothing, also: Writes = ()
    ) -> None:
        def committed(shared: Shared) -> None:
            self.seasons.set_saving(False)
            self.locking.adopt(shared)
            then()

        def not_stored() -> None:
            self.seasons.set_saving(False)
            failed()

        self.seasons.set_saving(True)
        self.env.store.ask(op, committed, failed=not_stored, also=also)
