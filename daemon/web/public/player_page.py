"""A player's public page: their ranks, a rating chart, recent matches and past seasons."""

from collections.abc import Sequence

from daemon.core.model.phrases import duration
from daemon.web.public.markup import (
    Child,
    Content,
    Texts,
    card,
    h,
    href,
    player_links,
    rank_of,
    standings_table,
    tabs,
)
from daemon.web.public.players import PAST_SEASONS, PublicMatch, PublicPlayer, PublicStanding

_DESCRIBED = 4
"""A shared link's description names this many leaderboards."""
_MAX_OPPONENTS = 4
_NAMES = "\N{OBJECT REPLACEMENT CHARACTER}"
_TONES = {"win": "good", "loss": "bad"}


def player_page(player: PublicPlayer, now: float, say: Texts) -> Content:
    older = player.season - 1 - PAST_SEASONS
    earlier = h("a", say("season", season=older), href=href(player=player.player, season=older))
    matches = h("ul.matches", [_match(match, now, say) for match in player.matches])
    body = [
        h("h1", h("bdi", player.name)),
        _season_card(player.season, player.standings, say),
        _chart_card(player, say),
        card(say("matches"), matches) if player.matches else None,
        [_season_card(past.season, past.standings, say) for past in player.past_seasons],
        h("nav.pager", earlier) if older > 0 else None,
    ]
    rated = [row for row in player.standings if row.rating is not None]
    summary = " · ".join(_summary(row, say) for row in rated[:_DESCRIBED])
    return Content(player.name, summary or say("season", season=player.season), body)


def _summary(row: PublicStanding, say: Texts) -> str:
    words = row.rank and row.rank.name, str(row.rating), row.position and f"#{row.position}"
    return f"{row.kit_name or say('global')}: {' '.join(word for word in words if word)}"


def _season_card(season: int, standings: Sequence[PublicStanding], say: Texts) -> Child:
    rows = [(row, _board_link(row, season, say), _rank(row, say)) for row in standings]
    table = standings_table("kit", rows, say) if rows else h("p.empty", say("no-matches"))
    return card(say("season", season=season), table)


def _board_link(row: PublicStanding, season: int, say: Texts) -> Child:
    name = row.kit_name or say("global")
    return h("a", name, href=href(kit=row.kit, season=season)) if row.position else name


def _rank(row: PublicStanding, say: Texts) -> Child:
    if progress := row.placement:
        text = say("placing", played=progress.played, needed=progress.needed)
        return h("label.muted", text, h("progress", value=progress.played, max=progress.needed))
    if row.rating is not None and row.position is None:
        return h("span.muted", say("unlisted"))
    return rank_of(row)


def _chart_card(player: PublicPlayer, say: Texts) -> Child:
    if (chart := player.chart) is None or not chart.ratings:
        return None
    title = say("chart", kit=chart.kit_name)
    kits = [
        (
            row.kit_name or row.kit,
            href(player=player.player, season=player.season, kit=row.kit) + "#chart",
            row.kit == chart.kit,
        )
        for row in player.standings
        if row.kit and row.rating is not None
    ]
    choice = tabs(say("column.kit"), kits) if len(kits) > 1 else None
    return h("div", card(title, choice, _chart(chart.ratings, title)), id="chart")


def _chart(ratings: list[int], title: str) -> Child:
    """Draws a line that stretches to any width. Its labels are HTML, so they keep their size."""
    ratings = ratings * 2 if len(ratings) == 1 else ratings
    low, high = min(ratings), max(ratings)
    low, high = (low - 1, high + 1) if low == high else (low, high)
    line = h("polyline", points=" ".join(f"{x},{high - y}" for x, y in enumerate(ratings)))
    drawing = h(
        "svg",
        line,
        viewBox=f"0 0 {len(ratings) - 1} {high - low}",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{title}: {ratings[0]} → {ratings[-1]}",
    )
    return h("figure.ratings", h("div.muted", h("span", high), h("span", low)), drawing)


def _match(match: PublicMatch, now: float, say: Texts) -> Child:
    change = "" if match.rating_change is None else f" {match.rating_change:+d}".replace("-", "−")
    outcome = h(f"b.{_TONES.get(match.outcome, 'muted')}", say(f"outcome.{match.outcome}"), change)
    more = len(match.opponents) - _MAX_OPPONENTS
    names = [player_links(match.opponents[:_MAX_OPPONENTS], say), f" +{more}" if more > 0 else None]
    ago = say("ago", time=duration(now - (match.ended_at or now)))
    # The names are links, so they are put where the text has its placeholder.
    before, _, after = say("against", players=_NAMES).partition(_NAMES)
    about = h("span.muted", f"{match.kit_name} · {ago}")
    return h("li", h("span", before, names, after), about, outcome)
