"""Decides who may do what: it has the roles, the tokens and the check for cross-site writes."""

import hashlib
import hmac
import re
import secrets
from enum import IntEnum
from urllib.parse import urlsplit

from aiohttp import web

from daemon.config import Settings
from daemon.core.model.admin import Role
from daemon.errors import KitqueueError
from daemon.secret_files import ensure_secret


class Privilege(IntEnum):
    ANYONE = 0
    READ = 1
    MODERATOR = 2
    ADMIN = 3


PRIVILEGES: dict[Role, Privilege] = {
    "viewer": Privilege.READ,
    "moderator": Privilege.MODERATOR,
    "admin": Privilege.ADMIN,
}


class Tokens:
    """The tokens in the files that `settings` names, which are generated if they are missing."""

    def __init__(self, settings: Settings) -> None:
        admin_file = settings.resolve(settings.config.http.admin_token_file)
        read_file = settings.resolve(settings.config.http.read_token_file)
        self._admin = _digest(ensure_secret(admin_file))
        self._read = _digest(ensure_secret(read_file))
        if self._admin == self._read:
            raise KitqueueError(
                f"{admin_file} and {read_file} hold the same token, so a reader could do anything. "
                "Give them a file each, and delete one to have it generated."
            )

    def role(self, token: str) -> Privilege:
        offered = _digest(token)
        is_admin = hmac.compare_digest(offered, self._admin)
        is_reader = hmac.compare_digest(offered, self._read)
        return Privilege.ADMIN if is_admin else Privilege.READ if is_reader else Privilege.ANYONE


def token_in(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def new_named_token() -> str:
    return f"kq_{secrets.token_hex(32)}"


def looks_named(token: str) -> bool:
    """Only a token of this form is looked up in the store."""
    return bool(re.fullmatch("kq_[0-9a-f]{64}", token))


def stored_digest(token: str) -> str:
    """A named token is 256 random bits, so a fast hash is enough to keep it from a stolen store."""
    return _digest(token).hex()


def _digest(token: str) -> bytes:
    """All digests have one length, so comparing them does not even betray a token's length."""
    return hashlib.sha256(token.encode("utf-8", "surrogateescape")).digest()


def is_cross_site(request: web.Request) -> bool:
    """Whether a browser sent this for another site's page. Other clients send neither header."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    try:
        return origin is not None and urlsplit(origin).netloc != request.host
    except ValueError:
        return True
