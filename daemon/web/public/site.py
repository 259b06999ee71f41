"""Serves the public pages at /leaderboard, and stands in front of everything below that path.

All pages share the one path and differ in the query, so a proxy that passes it passes them all.
"""

from collections.abc import Hashable
from functools import partial
from typing import Annotated

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Meta

from daemon.core.model.events import AdminActed, Event, SeasonBegan
from daemon.errors import KitqueueError
from daemon.web.api import boards, tournaments
from daemon.web.api.fields import Paging, Text
from daemon.web.backend import Backend
from daemon.web.problems import RefusalError
from daemon.web.public import api, frame, players
from daemon.web.public.board_page import board_page, search_page
from daemon.web.public.cache import FRESH_SECONDS, AnswerCache, CachedReply
from daemon.web.public.markup import Content, Texts, h
from daemon.web.public.player_page import player_page
from daemon.web.public.tournament_page import ALL, bracket_page, list_page

_PAGES = ("/leaderboard", "/leaderboard/")
_PATHS = frozenset({*_PAGES, *(route.path for route in api.routes)})


class PageQuery(boards.BoardPage, frozen=True):
    player: Text | None = None
    search: Text | None = None
    tournament: Text | None = None
    group: Annotated[int, Meta(ge=0)] | None = None
    entrant: Text | None = None


def _page_fields(request: web.Request) -> dict[str, str]:
    """Leaves out what chat programs and trackers add to a shared link."""
    known = PageQuery.__struct_fields__
    return {name: text for name in known if (text := request.query.get(name, "").strip())}


class PublicSite:
    def __init__(self, daemon: Backend) -> None:
        self._daemon = daemon
        self._cache = AnswerCache()
        self._settings = daemon.settings
        self._busy_page = self._notice("busy")

    def add_pages(self, router: web.UrlDispatcher) -> None:
        for path in _PAGES:
            router.add_get(path, self._page)

    def on_event(self, event: Event) -> None:
        """Drops the copies when staff act, so that an erased or banned player is gone at once."""
        if isinstance(event, AdminActed | SeasonBegan):
            self._cache.clear()

    @web.middleware
    async def cached(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Answers from the cache, and says which other sites may show or read the answer."""
        if request.path not in _PATHS or request.method not in ("GET", "HEAD"):
            return await handler(request)
        if (settings := self._daemon.settings) is not self._settings:
            self._settings, self._busy_page = settings, self._notice("busy")
            self._cache.clear()
        is_page = request.path in _PAGES
        key: Hashable = tuple(_page_fields(request).items()) if is_page else request.raw_path
        answer = await self._cache.get(key, partial(self._build, request, handler))
        status, headers, body = answer or self._busy(is_page)
        response = web.Response(status=status, headers=headers, body=body)
        # A visitor needs no second request, and idle connections would crowd out the staff's.
        response.force_close()
        response.headers["Vary"] = "Origin"
        if (origin := request.headers.get("Origin")) in settings.config.http.public_origins:
            response.headers["Access-Control-Allow-Origin"] = str(origin)
        return response

    async def _build(self, request: web.Request, handler: Handler) -> CachedReply:
        response = await handler(request)
        assert isinstance(response, web.Response)
        assert isinstance(response.body, bytes)
        if response.content_type == "text/html":
            response.headers["Content-Security-Policy"] = self._policy()
        if response.status == web.HTTPOk.status_code:
            response.headers["Cache-Control"] = f"public, max-age={FRESH_SECONDS}"
        return CachedReply(response.status, response.headers, response.body)

    def _busy(self, is_page: bool) -> CachedReply:
        headers = {"Retry-After": "1", "Cache-Control": "no-store"}
        if is_page:
            policy = {"Content-Type": "text/html", "Content-Security-Policy": self._policy()}
            return CachedReply(429, headers | policy, self._busy_page)
        refusal = RefusalError("rate-limited", "Too many pages are being asked for. Try again.")
        body = msgspec.json.encode(refusal.problem)
        return CachedReply(refusal.status, headers | {"Content-Type": "application/json"}, body)

    def _policy(self) -> str:
        origins = " ".join(self._daemon.settings.config.http.public_origins) or "'none'"
        return f"{frame.POLICY}; frame-ancestors {origins}"

    async def _page(self, request: web.Request) -> web.Response:
        api.require_public(self._daemon.settings)
        status, say = 200, Texts(self._daemon.settings)
        try:
            query = msgspec.convert(_page_fields(request), PageQuery, strict=False)
            body = frame.framed(await self._content(query, say), say)
        except (msgspec.ValidationError, UnicodeError, RefusalError):
            status, body = 404, self._notice("not-found")
        except KitqueueError:
            status, body = 503, self._busy_page
        return web.Response(status=status, body=body, content_type="text/html", charset="utf-8")

    async def _content(self, query: PageQuery, say: Texts) -> Content:
        daemon = self._daemon
        if query.tournament == ALL:
            page = await tournaments.read_list(daemon, Paging(offset=query.offset))
            return list_page(page, say)
        if query.tournament:
            bracket = await api.read_public_bracket(daemon, query.tournament)
            return bracket_page(bracket, query.group, query.entrant, say)
        player = query.player
        if query.search:
            found = await players.search(daemon, query.search)
            if len(found) != 1:
                return search_page(query.search, found, say)
            player = found[0].player
        if player:
            asked = players.PublicPlayerQuery(player=player, season=query.season, kit=query.kit)
            return player_page(await players.read_player(daemon, asked), daemon.now(), say)
        return board_page(await boards.read_board(daemon, query), say)

    def _notice(self, key: str) -> bytes:
        say = Texts(self._daemon.settings)
        text = say(key)
        return frame.framed(Content(text, text, h("section.card", h("p.empty", text))), say)
