"""Lets a command talk to a running daemon's HTTP API, whose address it finds in the config."""

import dataclasses
import getpass
import math
import os
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlencode, urlsplit

import msgspec

from daemon.config.models import Http
from daemon.config.problems import printable
from daemon.config.settings import load_http, resolve_in
from daemon.core.model.admin import AdminCommand, Done
from daemon.errors import KitqueueError
from daemon.secret_files import read_secret
from daemon.web.address import local_url, url_file
from daemon.web.problems import ProblemView

T = TypeVar("T")

TIMEOUT_SECONDS = 60
MAX_REPLY_BYTES = 32 * 2**20
_SCHEMES: dict[str, type[HTTPConnection]] = {"http": HTTPConnection, "https": HTTPSConnection}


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
        http, folder = load_http(config)
        return cls(url or _url_of(http, folder), token or _token_file(http, folder))

    def get(self, reply: type[T], *path: str, **query: object) -> T:
        return self._request(reply, "GET", f"{_api(path)}?{urlencode(_given(query))}", None)

    def perform(self, command: AdminCommand) -> Done:
        """Sends an admin action to the route that it declares."""
        declared, fields = command.declared, _given(msgspec.structs.asdict(command))
        method, route = declared.route.split()
        path = [fields.pop(it[1:-1]) if it[0] == "{" else it for it in route[1:].split("/")]
        if method == "GET":
            return self.get(declared.answer, *path, **fields)
        return self._request(declared.answer, "POST", _api(path), msgspec.json.encode(fields))

    def _request(self, reply: type[T], method: str, target: str, body: bytes | None) -> T:
        status, data = self._exchange(method, target, body)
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

    def _exchange(self, method: str, target: str, body: bytes | None) -> tuple[int, bytes]:
        """Uses the standard library, since aiohttp takes longer to import than a command runs."""
        headers = {
            "Authorization": f"Bearer {self._token_text()}".encode(),
            "Content-Type": b"application/json",
            "Kitqueue-Actor": printable(f"cli:{_user()}").encode(),
        }
        with closing(self._connect()) as connection:
            try:
                connection.request(
                    method, urlsplit(self.url).path.rstrip("/") + target, body, headers
                )
                response = connection.getresponse()
                return response.status, response.read(MAX_REPLY_BYTES)
            except (OSError, HTTPException) as error:
                doubt = " It may still have done it." if method == "POST" else ""
                cause = type(error).__name__
                raise KitqueueError(
                    f"The daemon at {self.url} did not answer ({cause}).{doubt}"
                ) from None

    def _connect(self) -> HTTPConnection:
        try:
            url = urlsplit(self.url)
            connection = _SCHEMES[url.scheme](url.netloc, timeout=TIMEOUT_SECONDS)
            connection.connect()
        except ConnectionRefusedError:
            raise _no_daemon(f"at {self.url}") from None
        except OSError as error:
            raise KitqueueError(f"Cannot reach {self.url}: {error.strerror or error}.") from None
        except (KeyError, ValueError, HTTPException):
            raise KitqueueError(f"{self.url} is not a URL like http://127.0.0.1:7478.") from None
        return connection

    def _token_text(self) -> str:
        """A missing file gives an empty token, so that a missing daemon is reported first."""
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
        if isinstance(self.token, Path):
            source, fix = str(self.token), "Name the config that it runs on with --config."
        else:
            source, fix = "KITQUEUE_TOKEN", "If it was removed, ask the owner for a new one."
        return KitqueueError(
            f"The daemon at {self.url} does not accept the token in {source}. {fix}"
        )


def _url_of(http: Http, folder: Path) -> str:
    if http.port:
        return local_url(http.host, http.port)
    try:
        return url_file(resolve_in(folder, http.admin_token_file)).read_text(encoding="utf-8")
    except OSError:
        raise _no_daemon(f"in {folder}") from None


def _token_file(http: Http, folder: Path) -> Path:
    """Picks the admin's token file, or the viewer's if this user may read only that one."""
    admin = resolve_in(folder, http.admin_token_file)
    read = resolve_in(folder, http.read_token_file)
    return read if os.access(read, os.R_OK) and not os.access(admin, os.R_OK) else admin


def _no_daemon(where: str) -> NoDaemonError:
    return NoDaemonError(
        f"No daemon is running {where}. Start one with `kitqueue run`, or name its --config. "
        "If you have changed http.port, restart the daemon or the server that runs it."
    )


def _api(path: Sequence[str]) -> str:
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
