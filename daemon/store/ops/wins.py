"""Limits the wins that count toward `wins-for-rated`, so that a spare account cannot supply them.

A win counts unless, in the 24 hours before it, the winner already has `WINS_A_DAY` counted wins
over one of the players whom they beat. Both have a row in `appearances` for each such match.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from daemon.core.model.records import Entry, MatchRecord
from daemon.core.model.storage import Settle
from daemon.core.rating.outcomes import side_of
from daemon.store.transaction import Query

WINS_A_DAY = 2
_DAY = 86_400

_RECENT_WINS = """SELECT winner, beaten, (
        SELECT count(*) FROM appearances AS won
        WHERE won.player = winner AND won.closed_at > since AND won.win_counts
            AND EXISTS (
                SELECT 1 FROM appearances AS lost WHERE lost.player = beaten
                AND lost.closed_at = won.closed_at AND lost.match_id = won.match_id
                AND lost.win_counts IS NULL
            )
    ) FROM each($1: winner TEXT, beaten TEXT, since FLOAT) AS pairs"""


def _pairs(match: MatchRecord, entry: Entry) -> list[tuple[str, str]]:
    """Pairs the entry's player with each player whom they beat, if its win may count."""
    if match.state != "finished" or entry.wins <= entry.friendly_wins:
        return []
    side = side_of(match, entry.player)
    return [(entry.player, it.player) for it in match.participants if it.side != side]


def recent_wins(ops: Sequence[Settle]) -> Query[tuple[str, str, int]]:
    """Reads what a `WinLimit` needs for these results."""
    pairs = [
        (*pair, (op.match.ended_at or op.match.claimed_at) - _DAY)
        for op in ops
        for entry in op.entries
        for pair in _pairs(op.match, entry)
    ]
    return Query(tuple[str, str, int], _RECENT_WINS, (pairs,))


class WinLimit:
    def __init__(self, recent: list[tuple[str, str, int]]) -> None:
        self._wins = Counter({(winner, beaten): wins for winner, beaten, wins in recent})

    def apply(self, match: MatchRecord, entry: Entry) -> Entry:
        """Returns the entry, with its win marked as friendly if it is beyond the limit."""
        pairs = _pairs(match, entry)
        if any(self._wins[pair] >= WINS_A_DAY for pair in pairs):
            return replace(entry, friendly_wins=entry.wins)
        for pair in pairs:
            self._wins[pair] += 1
        return entry
