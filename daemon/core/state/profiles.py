"""Each online player's copy of their stored profile, and the reads that are under way for them.

Only the store's answers change a profile, and they come in order, so none can go stale.
The exception is a new opponent, who may be noted before the commit as well as after it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from sys import intern

from daemon.core.model.player import Player
from daemon.core.model.records import Notice, Profile, Standing
from daemon.core.model.storage import MAX_OPPONENTS, NoteOpponents
from daemon.core.state.players import Players

MAX_WATCHERS = 16
_MAX_LOOKUPS = 3
_MAX_SHARED_SNAPSHOTS = 65536
_LONGEST_DAY = 25 * 3600
_NO_OPPONENTS: dict[str, float] = {}
"""Shared, which is safe since a profile's opponents are replaced and never changed."""


class ProfileCache:
    def __init__(self, players: Players) -> None:
        self._players = players
        self.postponed: dict[Player, None] = {}
        """To be loaded when the store is back, or when they reach a server."""
        self._watchers: dict[Player, list[Callable[[], None]]] = {}
        self._lookups: Counter[Player] = Counter()
        self._snapshots: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._delivered: set[str] = set()
        """Notices whose deletion is not committed yet."""

    def put(self, player: Player, profile: Profile | None) -> None:
        if profile:
            # Each profile comes with its own copy of every kit's id: a tenth of all memory.
            profile.standings = {intern(kit): each for kit, each in profile.standings.items()}
            profile.snapshot = self._shared(profile.snapshot)
            profile.opponents = profile.opponents or _NO_OPPONENTS
            profile.notices = ()
        player.profile = profile
        self._players.touch(player)

    def set_snapshot(self, player: Player, kits: tuple[str, ...]) -> None:
        if player.profile:
            player.profile.snapshot = self._shared(kits)

    def _shared(self, kits: tuple[str, ...]) -> tuple[str, ...]:
        """One tuple serves all the players who last queued for the same kits."""
        if len(self._snapshots) >= _MAX_SHARED_SNAPSHOTS:
            self._snapshots.clear()
        kits = tuple(map(intern, kits))
        return self._snapshots.setdefault(kits, kits)

    def set_standing(self, player: Player, kit: str, standing: Standing) -> None:
        if player.profile:
            player.profile.standings[kit] = standing

    def note_rated_match(self, player: Player, at: float) -> None:
        if profile := player.profile:
            profile.rated_at = (
                *(each for each in profile.rated_at if each > at - _LONGEST_DAY),
                at,
            )

    def set_fields(self, player: Player, **values: object) -> None:
        for name, value in values.items() if player.profile else ():
            setattr(player.profile, name, value)

    def add_opponents(self, player: Player, met: NoteOpponents) -> None:
        if profile := player.profile:
            kept = {each: at for each, at in profile.opponents.items() if at >= met.forget_before}
            for one, other in met.pairs:
                if player.id in (one, other):
                    kept[other if player.id == one else one] = met.at
            if len(kept) > MAX_OPPONENTS:
                kept = dict(sorted(kept.items(), key=lambda item: item[1])[-MAX_OPPONENTS:])
            profile.opponents = kept

    def postpone(self, player: Player) -> None:
        self.postponed[player] = None

    def resume(self, player: Player) -> bool:
        """Whether a load was postponed. It no longer is."""
        return self.postponed.pop(player, False) is None

    def watch(self, player: Player, watcher: Callable[[], None]) -> bool:
        """False if too many wait for this profile already."""
        watchers = self._watchers.setdefault(player, [])
        if has_room := len(watchers) < MAX_WATCHERS:
            watchers.append(watcher)
        return has_room

    def take_watchers(self, player: Player) -> Iterable[Callable[[], None]]:
        return self._watchers.pop(player, ())

    def take_undelivered(self, notices: Iterable[Notice]) -> list[Notice]:
        fresh = [notice for notice in notices if notice.id not in self._delivered]
        self._delivered.update(notice.id for notice in fresh)
        return fresh

    def note_deleted(self, notices: Iterable[str]) -> None:
        self._delivered.difference_update(notices)

    def begin_lookup(self, player: Player) -> bool:
        """False if they have as many under way as they may."""
        if has_room := self._lookups[player] < _MAX_LOOKUPS:
            self._lookups[player] += 1
        return has_room

    def end_lookup(self, player: Player) -> None:
        self._lookups[player] -= 1
        if not self._lookups[player]:
            del self._lookups[player]
