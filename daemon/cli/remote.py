"""How a command reaches a running daemon: through its HTTP API, found from the config."""

import asyncio
import dataclasses
import getpass
import math
import os
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlencode

import aiohttp
import msgspec
from yarl import URL

from daemon.config import ConfigError, Settings, load_settings
from daemon.config.problems import printable
from daemon.config.settings import load_section
from daemon.errors import KitqueueError
from daemon.secret_files import read_secret
from daemon.web.address import local_url, url_file
from daemon.web.problems import ProblemView
from daemon.web.views import Done

T = TypeVar("T")

TIMEOUT_SECONDS = 60
MAX_REPLY_BYTES = 32 * 2**20


class NoDaemonError(KitqueueError):
    """Nothing listens where the daemon should."""


class RefusedError(KitqueueError):
    def __init__(self, problem: ProblemView) -> None:
        super().__init__("\n".join([*problem.details, problem.message]))
        self.problem = problem


@dataclasses.dataclass(frozen=True)
class Remote:
    url: str
    token: str | Path
    """The token itself, or its file, which exists only once a daemon has run."""

    @classmethod
    def find(cls, config: Path | None) -> Self:
        """KITQUEUE_URL and KITQUEUE_TOKEN go before what the config says."""
        url, token = os.environ.get("KITQUEUE_URL"), os.environ.get("KITQUEUE_TOKEN")
        if url and token:
            return cls(url, token)
        settings = _http_settings(config)
        return cls(url or _url_of(settings), token or _token_file(settings))

    def get(self, reply: type[T], *path: str, **query: object) -> T:
        return self._request(reply, "GET", f"{_api(path)}?{urlencode(_given(query))}", None)

    def post(self, reply: type[T], *path: str, **body: object) -> T:
        return self._request(reply, "POST", _api(path), msgspec.json.encode(_given(body)))

    def act(self, *path: str, **body: object) -> Done:
        return self.post(Done, *path, **body)

    def _request(self, reply: type[T], method: str, target: str, body: bytes | None) -> T:
        status, data = asyncio.run(self._exchange(method, target, body))
        try:
            if status == 200:
                return msgspec.json.decode(data, type=reply)
            problem = msgspec.json.decode(data, type=ProblemView)
        except (msgspec.DecodeError, UnicodeError):
            raise KitqueueError(
                f"What answers at {self.url} is not this version of kitqueue (status {status}). "
                "Check http.port, or restart the daemon if you have upgraded."
            ) from None
        if problem.code == "unauthorized":
            raise self._wrong_token()
        raise RefusedError(problem)

    async def _exchange(self, method: str, target: str, body: bytes | None) -> tuple[int, bytes]:
        headers = {
            "Authorization": f"Bearer {self._token_text()}",
            "Content-Type": "application/json",
            "Kitqueue-Actor": printable(f"cli:{_user()}"),
        }
        try:
            async with aiohttp.request(
                method,
                URL(self.url.rstrip("/") + target, encoded=True),
                data=body,
                headers=headers,
                allow_redirects=False,  # The token is for this address alone.
                timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
            ) as response:
                try:
                    return response.status, await response.content.readexactly(MAX_REPLY_BYTES)
                except asyncio.IncompleteReadError as shorter:
                    return response.status, shorter.partial
        except aiohttp.ClientConnectorError as error:
            if isinstance(error.os_error, ConnectionRefusedError):
                raise _no_daemon(f"at {self.url}") from None
            raise KitqueueError(f"Cannot reach {self.url}: {error.strerror}.") from None
        except (ValueError, aiohttp.NonHttpUrlClientError):
            raise KitqueueError(f"{self.url} is not a URL like http://127.0.0.1:7478.") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            doubt = " It may still have done it." if method == "POST" else ""
            message = f"The daemon at {self.url} did not answer ({type(error).__name__}).{doubt}"
            raise KitqueueError(message) from None

    def _token_text(self) -> str:
        """Empty without a file, so that the missing daemon is reported before the missing token."""
        if isinstance(self.token, str):
            token = self.token.strip()
        else:
            token = read_secret(self.token) if os.path.lexists(self.token) else ""
        if not token.isprintable():
            raise KitqueueError("The token must be one line of text.")
        return token

    def _wrong_token(self) -> KitqueueError:
        if isinstance(self.token, Path) and not os.path.lexists(self.token):
            return KitqueueError(
                f"Something answers at {self.url}, but there is no token in {self.token}. "
                "If it is your daemon, name the config that it runs on with --config."
            )
        source = self.token if isinstance(self.token, Path) else "KITQUEUE_TOKEN"
        return KitqueueError(
            f"The daemon at {self.url} does not accept the token in {source}. "
            "Name the config that it runs on with --config."
        )


def _http_settings(config: Path | None) -> Settings:
    """A mistake elsewhere in the file must not keep an admin from locking the queues."""
    try:
        return load_settings(config)
    except ConfigError as error:
        if any(problem.key.partition(".")[0] == "http" for problem in error.problems):
            raise
        try:
            return load_section(config or Path("config.yml"), "http")
        except ConfigError:
            raise error from None


def _url_of(settings: Settings) -> str:
    if settings.config.http.port:
        return local_url(settings.config.http.host, settings.config.http.port)
    try:
        return url_file(settings).read_text(encoding="utf-8")
    except OSError:
        raise _no_daemon(f"in {settings.directory}") from None


def _token_file(settings: Settings) -> Path:
    """The admin's, or for a user who may not read that, the one that only looks."""
    admin = settings.resolve(settings.config.http.admin_token_file)
    read = settings.resolve(settings.config.http.read_token_file)
    return read if os.access(read, os.R_OK) and not os.access(admin, os.R_OK) else admin


def _no_daemon(where: str) -> NoDaemonError:
    return NoDaemonError(
        f"No daemon is running {where}. Start one with `kitqueue run`, or name its --config."
    )


def _api(path: tuple[str, ...]) -> str:
    if not all(path):
        raise KitqueueError("A name cannot be empty.")
    return "/api/v1/" + "/".join(quote(part, safe="", errors="replace") for part in path)


def _given(fields: dict[str, object]) -> dict[str, Any]:
    for name, value in fields.items():
        # JSON would carry it as null, which means "the default".
        if isinstance(value, float) and not math.isfinite(value):
            raise KitqueueError(f"{name} must be a number, not {value}.")
    return {name: value for name, value in fields.items() if value is not None}


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "unknown"
