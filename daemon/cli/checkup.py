"""`kitqueue doctor` says what is wrong with an installation, and the fix. It changes nothing."""

import asyncio
import os
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from daemon.cli.remote import NoDaemonError, Remote
from daemon.cli.screens.parts import count
from daemon.config import ConfigError, Settings, load_settings
from daemon.config.doubts import doubts
from daemon.core.reports import Status
from daemon.errors import KitqueueError
from daemon.secret_files import read_secret

LOW_DISK_BYTES = 500 * 2**20
MAX_STORE_PROBLEMS = 10


class Finding(Struct, frozen=True):
    check: str
    verdict: Literal["ok", "warn", "fail"]
    message: str


class Report(Struct, frozen=True):
    ok: bool
    findings: list[Finding]


def examine(config: Path | None) -> Report:
    try:
        settings = load_settings(config)
    except ConfigError as error:
        return Report(False, [Finding("config", "fail", str(each)) for each in error.problems])
    source = f"{settings.path} is good." if settings.path else "The shipped defaults apply."
    findings = [
        Finding("config", "ok", source),
        *(Finding("config", "warn", each) for each in doubts(settings.config, time.time())),
        *_or_ok("secrets", list(_secrets(settings)), "Only their owner can read them."),
        *_or_ok("network", list(_exposure(settings)), "Nothing crosses it unencrypted."),
        *_store(settings),
        *_daemon(config, settings),
    ]
    return Report(all(finding.verdict != "fail" for finding in findings), findings)


def _or_ok(check: str, findings: list[Finding], message: str) -> list[Finding]:
    return findings or [Finding(check, "ok", message)]


def _secrets(settings: Settings) -> Iterator[Finding]:
    bridge, http = settings.config.bridge, settings.config.http
    names = [bridge.secret_file, http.admin_token_file, http.read_token_file]
    names += [server.secret_file for server in bridge.servers.values()]
    missing = 0
    for path in (settings.resolve(name) for name in names if name):
        if not os.path.exists(path):
            missing += 1
            continue
        try:
            read_secret(path)
        except KitqueueError as error:
            yield Finding("secrets", "fail", str(error))
        if sys.platform != "win32" and path.stat().st_mode & 0o007:
            yield Finding("secrets", "warn", f"Any user can get at {path}. Run chmod 600 on it.")
    if missing:
        yield Finding("secrets", "ok", f"{missing} will be generated when the daemon starts.")


def _exposure(settings: Settings) -> Iterator[Finding]:
    from daemon.service.keyring import tls_context
    from daemon.service.listeners import is_loopback

    bridge, http = settings.config.bridge, settings.config.http
    try:
        encrypted = tls_context(settings) is not None
    except KitqueueError as error:
        yield Finding("network", "fail", str(error))
    else:
        if not encrypted and not is_loopback(bridge.host):
            fix = "Set bridge.tls-certificate, unless that network is private."
            yield Finding("network", "warn", f"Game servers use {bridge.host} without TLS. {fix}")
    if not is_loopback(http.host):
        fix = "Set http.host to 127.0.0.1, and use an SSH tunnel or an HTTPS proxy."
        yield Finding("network", "warn", f"Tokens reach {http.host} unencrypted. {fix}")


def _store(settings: Settings) -> Iterator[Finding]:
    from daemon.store import refuse_stray_url, store_url
    from daemon.store.errors import NoDatabaseError

    url = store_url(settings)
    if is_file := "://" not in url:
        yield from _folder(next(folder for folder in Path(url).parents if os.path.exists(folder)))
    try:
        refuse_stray_url(settings)
        if is_file and not os.path.exists(url):
            yield Finding("store", "ok", f"{url} will be made when the daemon starts.")
            return
        problems = asyncio.run(_verify(url))
    except NoDatabaseError:
        yield Finding("store", "ok", "It is empty, and will be set up when the daemon starts.")
        return
    except KitqueueError as error:
        problems = (str(error),)
    findings = [Finding("store", "fail", each) for each in problems[:MAX_STORE_PROBLEMS]]
    yield from _or_ok("store", findings, "Ratings and coins agree with their journals.")


def _folder(folder: Path) -> Iterator[Finding]:
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        message = f"This user cannot write in {folder}. The daemon's must, or change store.url."
        yield Finding("store", "fail", message)
    elif (free := shutil.disk_usage(folder).free) < LOW_DISK_BYTES:
        yield Finding("store", "warn", f"{folder} has only {free // 2**20} MiB free. Make room.")


async def _verify(url: str) -> tuple[str, ...]:
    from daemon.cli.screens.data import progress_bar
    from daemon.store.drivers import read_once
    from daemon.store.ops import TABLES
    from daemon.store.ops.verify import require_tables, verify

    await read_once(url, lambda db: require_tables(db, TABLES))
    with progress_bar() as progress:
        return await read_once(url, lambda db: verify(db, progress=progress))


def _daemon(config: Path | None, settings: Settings) -> Iterator[Finding]:
    try:
        remote = Remote.find(config)
        status = remote.get(Status, "status")
    except NoDaemonError as error:
        yield Finding("daemon", "warn", str(error))
        yield from _or_ok("ports", list(_ports(settings)), "Both are free.")
        return
    except KitqueueError as error:
        yield Finding("daemon", "fail", str(error))
        return
    yield Finding("daemon", "ok", f"It answers at {remote.url}, in season {status.season}.")
    if status.locked and not status.rotating:
        yield Finding("queues", "warn", "Every queue is locked. `kitqueue unlock` opens them.")
    if status.servers:
        message = f"{len(status.servers)} connected, with {count(status.online, 'player')}."
        yield Finding("servers", "ok", message)
    yield from (Finding(alert.code, "warn", alert.message) for alert in status.alerts)


def _ports(settings: Settings) -> Iterator[Finding]:
    for key, section in (("bridge", settings.config.bridge), ("http", settings.config.http)):
        family = socket.AF_INET6 if ":" in section.host else socket.AF_INET
        try:
            socket.create_server((section.host, section.port), family=family).close()
        except OSError as error:
            place = f"{section.host} port {section.port}"
            cause = (error.strerror or str(error)).partition(" (")[0]
            fix = f"Change {key}.host or {key}.port."
            yield Finding("ports", "fail", f"Cannot listen on {place}: {cause}. {fix}")
