"""Rotates the season: waits for its rated matches, resolves the rest, and has the store end it.

The store keeps that a rotation has begun, and how far the ratings are carried over. Every other
step is found again from the open matches, so one that fails or is cut short by a crash is simply
done again.
"""

from functools import partial

from daemon.core.features.season.following import Following
from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.features.season.rules import realm_rules
from daemon.core.match.cancelling import Cancelling
from daemon.core.match.claims import Claims
from daemon.core.match.matches import Matches
from daemon.core.match.suspending import RESYNC_SECONDS, Suspending
from daemon.core.model.records import Rotation, Shared
from daemon.core.model.storage import SaveAudit
from daemon.core.rating.calendar import season_schedule
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons
from daemon.core.state.store_client import Action

_STRAGGLER_SECONDS = 120
"""How long past the drain a match is awaited that another realm has, or that will not close."""
_RETRY_SECONDS = 1
_TWO_DAYS = 2 * 86400


class Rotating:
    def __init__(
        self,
        env: Env,
        seasons: Seasons,
        following: Following,
        claims: Claims,
        matches: Matches,
        cancelling: Cancelling,
        suspending: Suspending,
    ) -> None:
        self._env, self._seasons, self._following = env, seasons, following
        self._claims, self._matches = claims, matches
        self._cancelling, self._suspending = cancelling, suspending
        self._next_step = Timer()
        self._is_finishing = False

    def begin(self, keep: float, audit: SaveAudit, then: Action, failed: Action) -> None:
        def committed(shared: Shared) -> None:
            self._following.adopt(shared)
            then()

        settings, season = self._env.settings, self._seasons.number
        starts = {kit.id: float(kit.elo.starting_rating) for kit in settings.kits.values()}
        prizes = realm_rules(settings, season).prizes
        op = BeginRotation(season, self._env.clock.wall, keep, starts, prizes, self._passed_ends())
        self._env.store.ask(op, committed, failed=failed, also=(audit,))

    def wake(self, seconds: float = 0) -> None:
        """Has a tick take the next step, if a rotation is under way."""
        if self._seasons.shared.rotation:
            self._next_step.cancel()
            self._next_step = self._env.clock.after(seconds, self._step)

    def _passed_ends(self) -> tuple[str, ...]:
        """Names the scheduled ends that a rotation carries out if it begins now.

        After a long outage several may have passed. One rotation stands for them all, since the
        seasons between them would have been empty.
        """
        now, end = self._env.clock.wall, self._seasons.end
        if end is None or end.at > now + 1:
            return ()
        schedule = season_schedule(self._env.settings.config.season)
        latest = schedule.between(max(end.at, now - _TWO_DAYS), now)
        return (end.name, *(date.name for date in latest))

    def _step(self) -> None:
        env, matches, rotation = self._env, self._matches, self._seasons.shared.rotation
        if rotation is None or self._is_finishing or not env.store.is_up:
            return
        claims = [claim for claim in self._claims.by_match.values() if claim.record.terms.rated]
        rated = {key for key, match in matches.open.items() if match.record.terms.rated}
        overdue = env.clock.wall - rotation.began_at - env.settings.config.season.drain_seconds
        uptime = env.clock.now - env.clock.started_at
        if overdue < 0 and (claims or rated - matches.unfinished.keys()):
            self.wake(max(_RETRY_SECONDS, -overdue))
        elif rated and uptime < RESYNC_SECONDS:
            self.wake(max(_RETRY_SECONDS, RESYNC_SECONDS - uptime))
        else:
            for claim in claims:
                self._cancelling.cancel(claim, "rotation")
            # Time in which this daemon was down gave no match a chance to close.
            patience = _STRAGGLER_SECONDS - min(overdue, uptime)
            if rated - matches.closing.keys() if patience <= 0 else rated:
                self.wake(max(_RETRY_SECONDS, patience))
                env.clock.for_each(sorted(rated), self._resolve)
            else:
                self._finish(rotation, force=patience <= 0)

    def _resolve(self, match_id: str) -> None:
        if match := self._matches.live(match_id):
            self._suspending.resolve(match)

    def _finish(self, earlier: Rotation, force: bool) -> None:
        def answered(shared: Shared | None) -> None:
            self._is_finishing = False
            if shared:
                self._following.adopt(shared)
            rotation = self._seasons.shared.rotation
            if rotation and rotation.carried not in (None, earlier.carried):
                self._finish(rotation, force)
            else:
                # The store failed, or another realm still has a match, of which no event tells.
                self.wake(_RETRY_SECONDS)

        self._is_finishing = True
        op = FinishRotation(self._seasons.number, self._env.clock.wall, force)
        self._env.store.ask(op, answered, failed=partial(answered, None))
