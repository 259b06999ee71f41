"""Each online player's copy of their stored profile.

Only the store's answers change a profile, and they come in order, so none can go stale. The one
exception is a new opponent, who may be noted before the commit as well as after it.
"""

from collections.abc import Mapping
from sys import intern

from daemon.core.model.events import CoinsChanged
from daemon.core.model.player import Player
from daemon.core.model.records import Change, MatchRecord, Profile
from daemon.core.model.signals import ProfileChanged
from daemon.core.model.storage import MAX_OPPONENTS, NoteOpponents, Settlement
from daemon.core.state.env import Env
from daemon.core.state.players import Players

_MAX_SHARED_SNAPSHOTS = 65536
_LONGEST_DAY = 25 * 3600
_NO_OPPONENTS: dict[str, float] = {}
"""Profiles can share this, since their opponents are replaced and never changed in place."""


class Profiles:
    def __init__(self, env: Env, players: Players) -> None:
        self._env, self._players = env, players
        self._snapshots: dict[tuple[str, ...], tuple[str, ...]] = {}

    def put(self, player: Player, profile: Profile | None) -> None:
        if profile:
            # Each profile comes with its own copy of every kit's id: a tenth of all memory.
            profile.standings = {intern(kit): each for kit, each in profile.standings.items()}
            profile.snapshot = self._shared(profile.snapshot)
            profile.opponents = profile.opponents or _NO_OPPONENTS
            profile.notices = ()
        if profile != player.profile:
            player.profile = profile
            self._changed(player)

    def set_fields(self, player: Player, **values: object) -> None:
        if player.profile:
            for name, value in values.items():
                setattr(player.profile, name, value)
            self._changed(player)

    def apply_change(self, kit: str, change: Change) -> None:
        if (player := self._players.get(change.player)) and player.profile:
            player.profile.standings[kit] = change.standing
            self._changed(player)

    def apply_settlement(self, match: MatchRecord, settlement: Settlement, is_first: bool) -> None:
        """Takes over what closing a match changed. `is_first` is false for a correction."""
        changes = {change.player: change for change in settlement.changes}
        for each in match.participants if match.state != "cancelled" else ():
            player = self._players.get(each.player)
            if player is None or (profile := player.profile) is None:
                continue
            if each.snapshot is not None and match.id > profile.snapshot_from:
                profile.snapshot, profile.snapshot_from = self._shared(each.snapshot), match.id
            if skill := settlement.skills.get(each.player):
                profile.skill, profile.past_ratings = skill, None
            if change := changes.get(each.player):
                profile.standings[match.kit] = change.standing
                if is_first and change.after is not None:
                    self._note_rated_match(profile, match.ended_at or self._env.clock.now)
            if skill or change:
                self._changed(player)
        self.apply_balances(settlement.balances)

    def apply_balances(self, balances: Mapping[str, int]) -> None:
        for player_id, balance in balances.items():
            if (player := self._players.get(player_id)) and player.profile:
                if player.profile.coins == balance:
                    continue
                self.set_fields(player, coins=balance)
            self._env.events.emit(CoinsChanged(self._env.clock.now, player_id, balance))

    def apply_meetings(self, met: NoteOpponents) -> None:
        rivals: dict[str, list[str]] = {}
        for one, other in met.pairs:
            rivals.setdefault(one, []).append(other)
            rivals.setdefault(other, []).append(one)
        for player in self._players.online(rivals):
            if profile := player.profile:
                kept = {it: at for it, at in profile.opponents.items() if at >= met.forget_before}
                for rival in rivals[player.id]:
                    kept[rival] = max(met.at, kept.get(rival, met.at))
                if len(kept) > MAX_OPPONENTS:
                    kept = dict(sorted(kept.items(), key=lambda item: item[1])[-MAX_OPPONENTS:])
                if player.tickets and kept != profile.opponents:
                    self._changed(player)  # Only pairing looks at a player's opponents.
                profile.opponents = kept

    def _note_rated_match(self, profile: Profile, at: float) -> None:
        if self._env.settings.counts_rated_matches:
            recent = (each for each in profile.rated_at if each > at - _LONGEST_DAY)
            profile.rated_at = (*recent, at)

    def _changed(self, player: Player) -> None:
        self._players.touch(player)
        self._env.events.emit(ProfileChanged(player))

    def _shared(self, kits: tuple[str, ...]) -> tuple[str, ...]:
        """One tuple serves all the players who last queued for the same kits."""
        if len(self._snapshots) >= _MAX_SHARED_SNAPSHOTS:
            self._snapshots.clear()
        kits = tuple(map(intern, kits))
        return self._snapshots.setdefault(kits, kits)
