"""The public pages of tournaments: their list, and one tournament's bracket."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby

from daemon.config import plain
from daemon.core.features.tournament.views import round_name
from daemon.web.brackets import FINALS, BoutView, BracketView, Entrant, TournamentView
from daemon.web.public.markup import (
    Child,
    Content,
    Texts,
    card,
    h,
    href,
    pager,
    player_links,
    search_field,
    tabs,
)
from daemon.web.views import Page

ALL = "all"
"""In place of a tournament's id, this asks for the list."""


def list_page(page: Page[TournamentView], say: Texts) -> Content:
    lines = [
        h(
            "li",
            h("a", say("tournament", kit=each.kit_name), href=href(tournament=each.id)),
            h("span.muted", _date(each.starts_at, say)),
            h("b.good" if each.ended_at is None else "span.muted", say(f"phase.{each.state}")),
        )
        for each in page.items
    ]
    listing = h("ul.matches", lines) if lines else h("p.empty", say("no-tournaments"))
    body = [
        h("h1", say("tournaments")),
        h("section.card", listing, pager(page, say, tournament=ALL)),
    ]
    titles = dict.fromkeys(say("tournament", kit=each.kit_name) for each in page.items)
    return Content(say("tournaments"), " · ".join(titles) or say("no-tournaments"), body)


def bracket_page(view: BracketView, group: int | None, sought: str | None, say: Texts) -> Content:
    """Shows one group of a bracket: that of the `sought` entrant, if there is such a one."""
    title, state = say("tournament", kit=view.kit_name), _state(view, say)
    found = _find(view.entrants, sought) if sought else None
    if found:
        group = found.group
    elif group is None or group > view.groups:
        group = view.current_group
    drawing: Child
    if view.bouts:
        drawing = _rounds(view, group, found, say)
        drawing = card(_group_name(group, say), drawing) if view.groups else h("div.card", drawing)
    else:
        names = [h("li", player_links(each.players, say)) for each in view.entrants]
        drawing = card(say("entrants"), h("ul.names", names)) if names else None
    live = [
        h("p", state, " ", h("span.muted", _date(view.starts_at, say))),
        _group_tabs(view, group, say) if view.groups else None,
        h("p.muted", say("no-entrant")) if sought and not found else None,
        drawing,
    ]
    heading = h("div.heading", h("h1", title), _finder(view, sought, say) if view.groups else None)
    return Content(title, state, [heading, h("div", live, id="live")], view.ended_at is None)


def _state(view: BracketView, say: Texts) -> str:
    champions = [who for each in view.entrants if each.state == "champion" for who in each.players]
    return say(
        f"state.{view.state}",
        count=len(view.entrants),
        left=sum(each.state == "in" for each in view.entrants),
        players=", ".join(map(say.name, champions)),
        reason=view.reason and say.of_game(f"tournament.reason.{view.reason}"),
    )


def _date(at: float, say: Texts) -> str:
    return f"{datetime.fromtimestamp(at, say.settings.config.season.time_zone):%Y-%m-%d %H:%M %Z}"


def _find(entrants: Sequence[Entrant], sought: str) -> Entrant | None:
    """Finds the entrant with the shortest name that begins so, which is the exact one if any is."""
    fits = [
        (len(who.name), index)
        for index, each in enumerate(entrants)
        for who in each.players
        if who.player and who.name.casefold().startswith(sought.casefold())
    ]
    return entrants[min(fits)[1]] if fits else None


def _finder(view: BracketView, sought: str | None, say: Texts) -> Child:
    field = search_field("entrant", sought, say("find-entrant"))
    return h("form", h("input", type="hidden", name="tournament", value=view.id), field)


def _group_name(group: int, say: Texts) -> str:
    return say("finals") if group == FINALS else say("group", number=group)


def _group_tabs(view: BracketView, current: int, say: Texts) -> Child:
    links = (
        (str(group or say("finals")), href(tournament=view.id, group=group), group == current)
        for group in range(view.groups + 1)
    )
    return tabs(say("tournaments"), links)


def _rounds(view: BracketView, group: int, found: Entrant | None, say: Texts) -> Child:
    """Draws the same elements as the dashboard's views/bracket.js, since they share their CSS."""
    entrants, rounds = {each.team: each for each in view.entrants}, []
    shown = (bout for bout in view.bouts if bout.group == group)
    for _, of_round in groupby(shown, lambda bout: bout.round):
        bouts = list(of_round)
        name = round_name(bouts[0].position)(say.voice)
        items = [_bout(view, bout, entrants, found, say) for bout in bouts]
        rounds.append(h("section.round", h("h3", plain(name)), h("ol", items)))
    return h("div.bracket", h("div", rounds))


def _bout(
    view: BracketView,
    bout: BoutView,
    entrants: Mapping[int, Entrant],
    found: Entrant | None,
    say: Texts,
) -> Child:
    sides = []
    for index, team in enumerate(bout.sides):
        if team is not None:
            is_out = bout.state in ("played", "walkover") and team != bout.winner
            look = ".won" if team == bout.winner else ".lost" if is_out else ""
            names = player_links(entrants[team].players, say)
            is_found = found is not None and found.team == team
            sides.append(h(f"p{look}", h("mark", names) if is_found else names))
        elif bout.from_groups and bout.state != "bye":
            group = bout.from_groups[index]
            link = h("a", _group_name(group, say), href=href(tournament=view.id, group=group))
            sides.append(h("p.open", link))
        else:
            sides.append(h("p.open", say("bye") if bout.state == "bye" else "…"))
    note = h("small", say(bout.state)) if bout.state in ("playing", "walkover") else None
    return h(f"li.{bout.state}", h("div.bout", sides, note))
