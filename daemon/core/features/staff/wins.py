"""Says which matches a ban covers, and which a refund takes back."""

from daemon.core.model.records import BanRecord, MatchRecord
from daemon.core.rating.outcomes import score_against, side_of, verdict_for


def covers(ban: BanRecord, match: MatchRecord) -> bool:
    return bool(match.terms.rated or match.terms.stake or (ban.all_queues and match.is_queued))


def is_win(match: MatchRecord, player: str) -> bool:
    """A match resolved in their favour is a win too. A friendly one has nothing to take back."""
    side = side_of(match, player)
    if side is None or not (match.is_queued or match.terms.stake):
        return False
    verdict = verdict_for(match, side)
    return verdict == "won" or (
        verdict == "resolved" and score_against(match, side, 1 - side) > 0.5
    )
