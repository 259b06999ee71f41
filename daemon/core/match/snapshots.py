"""A snapshot lists the queues that /requeue joins. Each match records one for each of its players.

So a snapshot needs no write of its own, and it counts only if its match starts. A profile has the
one from the player's latest closed match.
"""

from collections.abc import Callable, Iterable

from daemon.core.match.matches import Matches
from daemon.core.model.player import Player


class Snapshots:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self.waiting_in: Callable[[Player], Iterable[str]] = lambda _: ()
        """Lists the queues that a player waits in. The feature that has the queues sets it."""

    def take(self, player: Player) -> tuple[str, ...] | None:
        """A player who waits in no queue keeps the snapshot that they have."""
        return tuple(self.waiting_in(player)) or self.latest(player)

    def latest(self, player: Player) -> tuple[str, ...] | None:
        """Returns None while the player's profile is not loaded."""
        if player.profile is None:
            return None
        snapshot, at = player.profile.snapshot, player.profile.snapshot_at
        for match in self._matches.left_by(player.id):
            record = match.record
            [theirs] = [each.snapshot for each in record.participants if each.player == player.id]
            if theirs is not None and record.claimed_at >= at:
                snapshot, at = theirs, record.claimed_at
        return snapshot
