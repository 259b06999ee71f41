"""A snapshot lists the queues that /requeue joins. Each match records one for each of its players.

So a snapshot needs no write of its own, and it counts only if its match starts. A profile has the
latest from the player's closed matches, and an open match may have a later one.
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
        """Returns the queues that the player waits in or, if there are none, `latest`."""
        return tuple(self.waiting_in(player)) or self.latest(player)

    def latest(self, player: Player) -> tuple[str, ...] | None:
        """Returns None while the player's profile is not loaded."""
        if player.profile is None:
            return None
        snapshot, latest = player.profile.snapshot, player.profile.snapshot_from
        for match in self._matches.left_by(player.id):
            record = match.record
            [theirs] = [each.snapshot for each in record.participants if each.player == player.id]
            # A start that is not confirmed may yet be undone.
            if theirs is not None and record.confirmed and record.id > latest:
                snapshot, latest = theirs, record.id
        return snapshot
