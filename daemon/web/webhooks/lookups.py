"""Finds the news that needs the store: a new best rank, a season's winners and the top ten."""

from collections.abc import Iterator, Sequence
from itertools import count

from daemon.config import Settings, owner_plain
from daemon.core.model.events import MatchClosed, SeasonBegan
from daemon.core.model.records import shown
from daemon.core.model.storage import LoadShared, ReadLeaderboard, ReadStats
from daemon.core.rating.ranks import Ladder
from daemon.store.reads import MAX_PAGE, RatingPoint, ReadRatingHistory
from daemon.web.backend import Backend
from daemon.web.views import kit_name, standing_views
from daemon.web.webhooks.news import Post, RankNews, TopNews, WinnersNews

TOP = 10
_PODIUM = 3
_MAX_WINNERS = 10
"""Ties share the podium, so a board may have more than three winners, up to this many."""


def promotions(event: MatchClosed, settings: Settings) -> Iterator[RankNews]:
    """Yields the ranks that may be a new best. Only `confirm_best` can tell for certain."""
    ladder, match = Ladder(settings.config.ranks), event.match
    names = {each.player: each.name for each in match.participants}
    for change in event.changes if match.state != "voided" else ():
        before, after, standing = change.before, change.after, change.standing
        # A late result of a past season leaves the current rating as it was.
        if before is None or after is None or after != standing.rating:
            continue
        reached = ladder.division(after)
        has_risen = reached.lowest > ladder.division(before).lowest
        if has_risen or standing.rated_matches == settings.config.season.placement_matches:
            yield RankNews(
                id=f"rank.reached:{match.id}:{change.player}",
                event="rank.reached",
                at=event.at,
                player=change.player,
                name=names[change.player],
                kit=match.kit,
                kit_name=kit_name(match.kit, settings),
                rank=owner_plain(reached.label),
                rating=shown(after),
            )


async def confirm_best(daemon: Backend, event: MatchClosed, news: RankNews) -> Sequence[Post]:
    """Returns the news if it is the best of the season, of a player who is on the leaderboard.

    It asks the rating journal, so a restart or another realm's matches make no difference.
    """
    match, config = event.match, daemon.settings.config
    history: list[RatingPoint] = []
    for offset in count(0, MAX_PAGE):
        read = ReadRatingHistory(news.player, match.kit, match.season, offset, MAX_PAGE)
        history += (page := await daemon.read(read))
        if len(page) < MAX_PAGE:
            break
    ladder, needed = Ladder(config.ranks), config.season.placement_matches
    if not is_new_best(history[::-1], match.id, ladder, needed):
        return ()
    rows = await daemon.read(ReadStats(news.player, match.season))
    return [news] if any(row.kit == match.kit and row.position for row in rows) else ()


def is_new_best(history: Sequence[RatingPoint], match: str, ladder: Ladder, needed: int) -> bool:
    """Returns whether a match took a placed player higher than ever in a season's history.

    The history is oldest first. The season's starting rank counts as held already, and a peak
    during the `needed` placement matches does not.
    """
    if not history:
        return False
    first = history[0]
    start = first.rating if first.cause == "season" else first.rating - first.delta
    best, played, is_seeded, verdict = ladder.division(start).lowest, 0, False, False
    for point in history:
        played += (point.cause == "match") - (point.cause == "reversal")
        is_seeded |= point.cause in ("admin", "import")
        reached = ladder.division(point.rating).lowest
        is_record = (is_seeded or played >= needed) and reached > best
        if is_record:
            best = reached
        if point.match == match:
            verdict = is_record and point.cause == "match"
    return verdict


async def season_winners(daemon: Backend, began: SeasonBegan) -> Sequence[Post]:
    settings, season, found = daemon.settings, began.season - 1, []
    for kit in (None, *(it.id for it in settings.config.kits.values() if it.rated)):
        board = await daemon.read(ReadLeaderboard(season, kit, 0, _MAX_WINNERS))
        if podium := [row for row in board.rows if (row.position or 0) <= _PODIUM]:
            key, rows = f"season.winners:{season}:{kit or ''}", standing_views(podium, settings)
            found.append(
                WinnersNews(key, "season.winners", began.at, season, kit, rows[0].kit_name, rows)
            )
    return found


async def top_ten(daemon: Backend, kit: str | None, day: str, at: float) -> Sequence[Post]:
    """Returns the top of a kit's board, or of the global one. An empty board is no news."""
    season = (await daemon.read(LoadShared())).season.number
    board = await daemon.read(ReadLeaderboard(season, kit, 0, TOP))
    if not (rows := standing_views(board.rows, daemon.settings)):
        return ()
    key = f"leaderboard.top:{day}:{kit or ''}"
    return [TopNews(key, "leaderboard.top", at, season, kit, rows[0].kit_name, rows)]
