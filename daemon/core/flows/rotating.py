"""Rotating the season: lock, drain, resolve, then archive, reset and unlock in one commit.

The only stored progress is that a rotation has begun. Every later step is found again from the
open matches, so a daemon that is killed at any point carries on, and finishes once.
"""

from collections.abc import Callable, Iterator

from daemon.core.locks import Locks
from daemon.core.matches.section import MatchSection
from daemon.core.matches.unfinished import RESYNC_SECONDS
from daemon.core.model.phrases import duration, phrase
from daemon.core.model.records import Rotation, Shared
from daemon.core.model.storage import BeginRotation, FinishRotation, Op, SaveAudit
from daemon.core.views.screens import Screens
from daemon.core.world import World

_DAY = 86400
_CATCH_UP_SECONDS = _DAY
"""A date that was missed by more is likelier a slip in the config than a wish to reset now."""
_OTHER_REALMS_SECONDS = 120
"""How long past the drain a realm that still has open matches, and may be down, is awaited."""
_RESOLUTIONS_PER_STEP = 50


class Seasons:
    def __init__(self, world: World, locks: Locks, matches: MatchSection, screens: Screens) -> None:
        self._world = world
        self._locks = locks
        self._matches = matches
        self._screens = screens
        self._asking = False
        self._noticed_until = world.now

    def next_rotation(self) -> float | None:
        """The first scheduled date in this season that is to come, or only just missed."""
        world, rules = self._world, self._world.config.season
        if rules.rotate_at is None:
            return None
        due = rules.rotate_at.timestamp()
        after = max(world.shared.season.started_at, world.now - _CATCH_UP_SECONDS)
        if due <= after and rules.every_days:
            period = rules.every_days * _DAY
            due += ((after - due) // period + 1) * period
        return due if due > after else None

    def next_wake(self) -> float | None:
        now, due = self._world.now, self.next_rotation()
        if self._world.shared.rotation:
            return now
        return None if due is None else min([due, *(at for at in self._notices(due) if at > now)])

    def begin(self, keep: float | None, then: Callable[[], None] | None = None) -> None:
        world = self._world
        starts = {kit.id: float(kit.elo.starting_rating) for kit in world.config.kits.values()}
        keep = world.config.season.keep if keep is None else keep
        self._ask(BeginRotation(world.shared.season.number, world.now, keep, starts), then)

    def tick(self) -> Iterator[None]:
        world = self._world
        if self._asking or not world.store_up:
            return
        if world.shared.rotation:
            yield from self._advance(world.shared.rotation)
        elif (due := self.next_rotation()) is not None:
            season = world.shared.season.number
            if world.now >= due:
                detail = {"season": str(season)}
                world.out.ask(
                    SaveAudit(world.new_id(), world.now, "schedule", "rotate", None, detail)
                )
                self.begin(None)
            elif any(self._noticed_until < at <= world.now for at in self._notices(due)):
                left = duration(due - world.now)
                self._screens.broadcast(phrase("season.ending", season=season, time=left))
        self._noticed_until = world.now

    def _notices(self, due: float) -> list[float]:
        return [due - minutes * 60 for minutes in self._world.config.season.notice_minutes]

    def _advance(self, rotation: Rotation) -> Iterator[None]:
        world, table, claims = self._world, self._matches.table, self._matches.claims
        drained_at = rotation.began_at + world.config.season.drain_seconds
        if world.now < drained_at and (claims.by_match or len(table.open) > len(table.unfinished)):
            return
        if table.open and world.now < world.started_at + RESYNC_SECONDS:
            return
        for claim in list(claims.by_match.values()):
            claims.cancel(claim, "rotation")
        for count, match_id in enumerate(list(table.open), 1):
            if match := table.live(match_id):
                self._matches.unfinished.resolve(match)
            if count % _RESOLUTIONS_PER_STEP == 0:
                yield
        if not table.open:
            force = world.now >= drained_at + _OTHER_REALMS_SECONDS
            self._ask(FinishRotation(world.shared.season.number, world.now, force))

    def _ask(self, op: Op[Shared], then: Callable[[], None] | None = None) -> None:
        def committed(shared: Shared) -> None:
            self._asking = False
            self._locks.adopt(shared)
            if then:
                then()

        def failed() -> None:
            self._asking = False

        self._asking = True
        self._world.out.ask(op, committed, failed)
