"""The public pages that list players: a leaderboard, and the results of a search."""

from collections.abc import Sequence

from daemon.core.model.records import Identity
from daemon.web.public.markup import (
    Content,
    Texts,
    h,
    href,
    pager,
    player_links,
    rank_of,
    standings_table,
    tabs,
)
from daemon.web.views import BoardView

_SEASONS_SHOWN = 7
_DESCRIBED = 5
"""A shared link's description names this many players."""


def board_page(board: BoardView, say: Texts) -> Content:
    names = {None: say("global")} | {kit.id: kit.name for kit in board.kits}
    title = say("board-title", kit=names.get(board.kit, board.kit), season=board.season)
    # A link without a season stays on the current one, also after a rotation.
    season = None if board.season == board.current_season else board.season
    kits = ((name, href(kit=kit, season=season), kit == board.kit) for kit, name in names.items())
    rows = [
        (row, player_links([Identity(row.player, row.name)], say), rank_of(row))
        for row in board.items
    ]
    table = standings_table("player", rows, say) if rows else h("p.empty", say("board-empty"))
    seasons = tabs(say("season", season=board.season), _seasons(board, say))
    body = [
        h("h1", title),
        seasons if board.current_season > 1 else None,
        tabs(say("column.kit"), kits),
        h("section.card", table, pager(board, say, kit=board.kit, season=season)),
    ]
    best = (f"{row.position}. {row.name} {row.rating}" for row in board.items[:_DESCRIBED])
    return Content(title, " · ".join(best) or say("board-empty"), body)


def _seasons(board: BoardView, say: Texts) -> list[tuple[str, str, bool]]:
    """Returns tabs for the seasons around the one on show, the newest first."""
    newest = min(board.season + _SEASONS_SHOWN // 2, board.current_season)
    return [
        (say("season", season=number), href(kit=board.kit, season=number), number == board.season)
        for number in range(newest, max(0, newest - _SEASONS_SHOWN), -1)
    ]


def search_page(text: str, found: Sequence[Identity], say: Texts) -> Content:
    title = say("search-title", text=text)
    names = h("ul.names", [h("li", player_links([who], say)) for who in found])
    body = [
        h("h1", title),
        h("section.card", names if found else h("p.empty", say("search-empty"))),
    ]
    return Content(title, ", ".join(who.name for who in found) or say("search-empty"), body)
