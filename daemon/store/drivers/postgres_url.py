"""Translates a PostgreSQL address, as hosts hand it out, for asyncpg.

Hosts write addresses for libpq. asyncpg reads most of its options, and would send the others to
the server as settings, which the server refuses.
"""

import os
import ssl
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from daemon.errors import KitqueueError

CONNECT_SECONDS = 5.0

_NOT_NEEDED = (
    # Each connection has a heartbeat or a time limit of its own, or is a command's.
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "fallback_application_name", "client_encoding"),
    *("sslcompression", "sslsni", "load_balance_hosts"),
)
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")


class ConnectOptions(NamedTuple):
    dsn: str
    tls: ssl.SSLContext | None
    """None leaves TLS to the options in `dsn`."""
    timeout: float


def label_of(url: str) -> str:
    """Returns the address without its password or options."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "PostgreSQL"
    # A password with an unescaped / or ? ends up after the host, so cut at the last @ anywhere.
    before, _, after = url.partition("://")[2].rpartition("@")
    if "=" in before.partition("?")[2]:
        return "PostgreSQL"  # That @ may be within the options, where a password may follow it.
    return f"{parts.scheme}://{after.partition('?')[0]}"


def connect_options(url: str) -> ConnectOptions:
    base, _, query = url.partition("?")
    options = {key: value for key, value in parse_qsl(query) if key not in _NOT_NEEDED}
    if options.get("ssl") == "true":  # JDBC's spelling.
        del options["ssl"]
        options.setdefault("sslmode", "require")
    if options.pop("gssencmode", "") == "require":
        raise _bad_option("gssencmode=require is not supported. Use sslmode=verify-full")
    timeout = options.pop("connect_timeout", "0")
    if not timeout.isdecimal():
        raise _bad_option("connect_timeout takes a whole number of seconds")
    tls = _tls(options)
    return ConnectOptions(f"{base}?{urlencode(options)}", tls, int(timeout) or CONNECT_SECONDS)


def _tls(options: dict[str, str]) -> ssl.SSLContext | None:
    """Rewrites `options`. Returns a context where the system's authorities are to be trusted."""
    roots = options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    # asyncpg has no channel binding. Verifying the server keeps out the same man in the middle.
    if options.pop("channel_binding", "") == "require" or roots == "system":
        options["sslmode"] = "verify-full"
    for key in _FILES:
        if options.get(key, "system") != "system" and not os.access(options[key], os.R_OK):
            raise _bad_option(f"{key} names {options[key]!r}, which is missing or cannot be read")
    has_own_roots = roots or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))
    if options.get("sslmode") != "verify-full" or (has_own_roots and roots != "system"):
        return None
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if "sslcrl" in options:
        context.load_verify_locations(options["sslcrl"])
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    if "sslcert" in options:
        password = options.get("sslpassword", "")
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), password)
    return context


def _bad_option(cause: str) -> KitqueueError:
    return KitqueueError(f"In the PostgreSQL address, {cause}.")
