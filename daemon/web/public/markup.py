"""The pieces that the public pages are built from.

A page is a tree of elements, and ElementTree writes it out, so no name can become HTML.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import urlencode
from xml.etree.ElementTree import Element

from daemon.config import Settings, Voice
from daemon.core.model.phrases import say_plain
from daemon.core.model.records import Identity
from daemon.web.api.fields import Paging
from daemon.web.views import Page, StandingView

Child: TypeAlias = "Element | str | int | Iterable[Child] | None"


def h(tag: str, *children: Child, **attributes: object) -> Element:
    """Makes an element. A tag may carry classes, as in `td.number`, and `a_b` stands for `a-b`."""
    name, *classes = tag.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    for attribute, value in attributes.items():
        if value is not None:
            element.set(attribute.replace("_", "-"), str(value))
    _append(element, children)
    return element


def _append(parent: Element, children: Iterable[Child]) -> None:
    for child in children:
        if isinstance(child, Element):
            parent.append(child)
        elif isinstance(child, str | int):
            if len(parent):
                parent[-1].tail = f"{parent[-1].tail or ''}{child}"
            else:
                parent.text = f"{parent.text or ''}{child}"
        elif child is not None:
            _append(parent, child)


class Content(NamedTuple):
    """This is one page without its frame. A shared link shows its title and its description."""

    title: str
    description: str
    body: Child
    is_live: bool = False
    """Whether the browser should keep the element with the id `live` up to date."""


@dataclass(frozen=True, slots=True)
class Texts:
    """Gives the `web` texts of the owner's language, as in `say("season", season=2)`."""

    settings: Settings

    @property
    def voice(self) -> Voice:
        return self.settings.lang.voice("", rgb=False)

    def __call__(self, key: str, /, **values: object) -> str:
        return self.of_game(f"web.{key}", **values)

    def of_game(self, key: str, /, **values: object) -> str:
        return say_plain(self.voice, key, **values)

    def name(self, who: Identity) -> str:
        return who.name if who.player else self("erased")


def href(**query: object) -> str:
    """Links to another public page. They differ only in the query, so a proxy may add a prefix."""
    return "?" + urlencode({name: value for name, value in query.items() if value is not None})


def player_links(players: Sequence[Identity], say: Texts) -> list[Child]:
    """Links by UUID, which outlasts a change of name. An erased player has no link."""
    links: list[Child] = []
    for who in players:
        name = h("bdi", say.name(who))
        links += [", ", h("a", name, href=href(player=who.player)) if who.player else name]
    return links[1:]


def card(title: str, *body: Child) -> Element:
    return h("section.card", h("header", h("h2", title)), body, aria_label=title)


def search_field(name: str, value: str | None, label: str) -> Element:
    limits = {"type": "search", "maxlength": 64, "required": ""}
    return h("input", name=name, value=value, placeholder=label, aria_label=label, **limits)


def tabs(label: str, links: Iterable[tuple[str, str, bool]]) -> Element:
    """Takes each tab's text, its address, and whether it is the current one."""
    items = (
        h("a", text, href=address, aria_current="page" if is_current else None)
        for text, address, is_current in links
    )
    return h("nav.tabs", items, aria_label=label)


def pager(page: Page[Any], say: Texts, **query: object) -> Child:
    if page.offset == 0 and page.next_offset is None:
        return None
    if page.limit != Paging().limit:
        query["limit"] = page.limit
    parts = []
    if page.items and page.total is not None:
        first, last = page.offset + 1, page.offset + len(page.items)
        parts.append(h("span.muted", say("range", first=first, last=last, count=page.total)))
    if page.offset:
        earlier = max(0, page.offset - page.limit) or None
        parts.append(h("a", say("previous"), href=href(**query, offset=earlier)))
    if page.next_offset is not None:
        parts.append(h("a", say("next"), href=href(**query, offset=page.next_offset)))
    return h("nav.pager", parts)


def standings_table(
    subject: str, rows: Iterable[tuple[StandingView, Child, Child]], say: Texts
) -> Element:
    """Takes each standing with whom or what it is of, and with what to show as its rank."""
    counts = ("record", "draws", "kills", "deaths")
    titles: Child = [
        h("th.number.place", "#"),
        h("th", say(f"column.{subject}")),
        h("th", say("column.rank")),
        h("th.number", say("column.rating")),
        [h(f"th.number.{each}", say(f"column.{each}")) for each in counts],
    ]
    lines = []
    for row, label, rank in rows:
        figures: tuple[Child, ...] = f"{row.wins}–{row.losses}", row.draws, row.kills, row.deaths
        cells: Child = [
            h("td.number.place", row.position),
            h("td.subject", label),
            h("td.standing", rank),
            h("td.number.rating", row.rating),
            [h(f"td.number.{each}", it) for each, it in zip(counts, figures, strict=True)],
        ]
        lines.append(h("tr", cells))
    return h("table.standings", h("thead", h("tr", titles)), h("tbody", lines))


def rank_of(row: StandingView) -> Child:
    if row.rank is None:
        return None
    # The colour was chosen for the game's dark chat, so it marks the text and is not its own.
    swatch = h("rect", width="100%", height="100%", rx=2, fill=row.rank.colour)
    return h("span.rank", h("svg", swatch, aria_hidden="true"), row.rank.name)
