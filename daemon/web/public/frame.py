"""Puts a public page into its frame, with the styles and the script inside it.

A page needs no second request, so a visitor costs the daemon exactly one.
"""

from base64 import b64encode
from hashlib import sha256
from urllib.parse import quote
from xml.etree.ElementTree import tostring

from daemon.web.pages import STATIC
from daemon.web.public.markup import Child, Content, Texts, h, href, search_field
from daemon.web.public.tournament_page import ALL


def _read(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


def _allowance(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


_STYLE = _read("base.css", "bracket.css", "public.css")
_SCRIPT = _read("public.js")
_ICON = f"data:image/svg+xml,{quote(_read('icon.svg'))}"

POLICY = (
    f"default-src 'none'; script-src {_allowance(_SCRIPT)}; style-src {_allowance(_STYLE)}; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    "require-trusted-types-for 'script'"
)
"""This Content-Security-Policy allows the frame's own style and script, and no other."""


def framed(content: Content, say: Texts) -> bytes:
    site = say("site")
    shared = {
        "og:type": "website",
        "og:site_name": site,
        "og:title": content.title,
        "og:description": content.description,
    }
    head: Child = [
        h("meta", charset="utf-8"),
        h("meta", name="viewport", content="width=device-width, initial-scale=1"),
        h("title", f"{content.title} · {site}"),
        h("meta", name="description", content=content.description),
        [h("meta", property=name, content=text) for name, text in shared.items()],
        h("link", rel="icon", href=_ICON),
        h("style", _STYLE),
    ]
    header = h(
        "header.site",
        h(
            "nav",
            h("a", say("boards"), href=href()),
            h("a", say("tournaments"), href=href(tournament=ALL)),
        ),
        h("form", search_field("search", None, say("search")), role="search"),
    )
    script = h("script", _SCRIPT, type="module", data_live="" if content.is_live else None)
    body = h("body", h("main.public", header, content.body), script)
    page = h("html", h("head", head), body, lang=say.voice.language.replace("_", "-"))
    written: bytes = tostring(page, encoding="utf-8", method="html")
    return b"<!doctype html>" + written
