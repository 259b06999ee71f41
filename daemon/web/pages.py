"""Serves the dashboard's files from memory."""

import hashlib
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

STATIC = Path(__file__).with_name("static")

# On Windows `mimetypes` asks the registry, which may call a script text/plain.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def add_pages(router: web.UrlDispatcher) -> None:
    """Adds the dashboard. Its files hold no data, since its scripts ask the API for that."""
    router.add_get("/", _serving(STATIC / "index.html"))
    for file in STATIC.rglob("*"):
        if file.suffix in _MEDIA_TYPES and file.suffix != ".html":
            router.add_get(f"/static/{file.relative_to(STATIC).as_posix()}", _serving(file))


def _serving(file: Path) -> Handler:
    body, media_type = file.read_bytes(), _MEDIA_TYPES[file.suffix]
    headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"', "Cache-Control": "no-cache"}

    async def serve(request: web.Request) -> web.Response:
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        return web.Response(body=body, content_type=media_type, charset="utf-8", headers=headers)

    return serve
