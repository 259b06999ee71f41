"""A real PostgreSQL server for tests, on a free loopback port.

Import the `postgres` fixture into a conftest.py, then use `postgres.new_database()` as store.url.
"""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from daemon.store import migrations


def find_programs():
    """The folder of initdb and pg_ctl. Debian keeps it off the PATH."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    return newest and newest.parent


class Postgres:
    """A throwaway cluster. `durable` keeps fsync on, for measuring."""

    def __init__(self, programs=None, durable=False):
        self._programs = programs or find_programs()
        self._folder = Path(tempfile.mkdtemp(prefix="kitqueue-postgres-"))
        self._data = self._folder / "data"
        self._names = (f"test{number}" for number in itertools.count())
        # The server refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        options = "--username=kitqueue", "--auth=trust", "--encoding=UTF8", "--no-locale"
        self._run("initdb", "--no-sync", *options, self._data)
        with (self._data / "postgresql.conf").open("a", encoding="utf-8") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n")
            settings.write(f"unix_socket_directories = ''\nfsync = {durable}\n")

    def use_tls(self, key_and_certificate):
        """Takes effect at the next start."""
        for name in ("server.key", "server.crt"):
            (self._data / name).write_bytes(key_and_certificate)
            (self._data / name).chmod(0o600)
            if self._user:
                shutil.chown(self._data / name, self._user)
        with (self._data / "postgresql.conf").open("a", encoding="utf-8") as settings:
            settings.write("ssl = on\n")

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, *arguments],
            user=self._user,
            cwd=self._folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")

    @property
    def running(self):
        return (self._data / "postmaster.pid").exists()

    def start(self):
        if not self.running:
            self._run("pg_ctl", "start", "--wait", "-D", self._data, "-l", self._folder / "log")

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash."""
        if self.running:
            self._run("pg_ctl", "stop", "--wait", "-D", self._data, "-m", mode)

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def new_database(self):
        """The URL of an empty database. Starts the server, if a test left it stopped."""
        self.start()
        name = next(self._names)
        self._run("psql", self._url("postgres"), "-Xc", f"CREATE DATABASE {name}")
        return self._url(name)

    def emptied_database(self):
        """Much quicker, but always the same database: its last user must have finished."""
        self.start()
        schemas = f"kitqueue, kitqueue_format_{migrations.latest()}"
        self._run("psql", self._url("postgres"), "-Xc", f"DROP SCHEMA IF EXISTS {schemas} CASCADE")
        return self._url("postgres")

    def _url(self, database):
        return f"postgresql://kitqueue@127.0.0.1:{self.port}/{database}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop("immediate")
        shutil.rmtree(self._folder)


@pytest.fixture(scope="session")
def postgres():
    if find_programs() is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("PostgreSQL is not installed (Debian: apt-get install postgresql).")
    with Postgres() as server:
        yield server
