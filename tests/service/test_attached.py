"""`kitqueue run --attached`, as the game server that starts it sees it."""

import asyncio
import contextlib
import json
import subprocess
from pathlib import Path

import pytest
import trustme
import yaml

from plugin_protocol import Client
from tests.support.daemon_process import COMMAND, PATIENCE

FREE_PORTS = {"bridge": {"port": 0}, "http": {"port": 0}}


@contextlib.contextmanager
def attached(folder, **sections):
    config = folder / "config.yml"
    config.write_text(yaml.safe_dump(FREE_PORTS | sections), encoding="utf-8")
    command = [*COMMAND, "run", "--attached", "lobby", "--config", config]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def logged(process, event):
    return next(line for line in map(json.loads, process.stdout) if line.get("event") == event)


def test_it_stops_cleanly_when_its_input_closes(tmp_path):
    with attached(tmp_path) as daemon:
        logged(daemon, "leading")
        daemon.stdin.close()
        logged(daemon, "stopped")
        assert daemon.wait(PATIENCE) == 0


def test_it_ends_if_its_parent_does_while_it_starts(tmp_path):
    with attached(tmp_path) as daemon:
        daemon.stdin.close()
        assert daemon.wait(PATIENCE) is not None
        assert daemon.stderr.read() == ""


async def test_the_parent_gets_in_whatever_is_set_for_other_servers(tmp_path):
    trustme.CA().issue_cert("a.internal").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "tls.pem"
    )
    bridge = {
        "port": 0,
        "tls-certificate": "tls.pem",
        "tls-key": "tls.pem",
        "servers": {"lobby": {"secret-file": "lobby.secret"}},
    }
    with attached(tmp_path, bridge=bridge, log={"level": "error"}) as daemon:
        invitation = await asyncio.to_thread(logged, daemon, "attached")
        assert invitation["pid"] > 0
        assert Path(invitation["secret_file"]) == tmp_path / "lobby.secret"
        secret = (tmp_path / "lobby.secret").read_text(encoding="utf-8").strip()
        async with asyncio.timeout(PATIENCE), Client(invitation["address"], "lobby", secret):
            pass


def test_a_config_with_no_secret_for_the_parent_is_refused(tmp_path):
    others = {"port": 0, "secret-file": None, "servers": {"arena": {"secret-file": "a.secret"}}}
    with attached(tmp_path, bridge=others) as daemon:
        assert daemon.wait(PATIENCE) == 1
        assert "Add lobby to bridge.servers" in daemon.stderr.read()


@pytest.mark.parametrize("is_running", [True, False])
def test_dashboard_gives_the_address_only_of_a_running_daemon(tmp_path, is_running):
    with attached(tmp_path) as daemon:
        url = logged(daemon, "http")["url"]
        logged(daemon, "leading")
        if not is_running:
            daemon.kill()
            daemon.wait()
        command = [*COMMAND, "dashboard", "--config", tmp_path / "config.yml"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE)
    assert (url in done.stdout, done.returncode == 0) == (is_running, is_running)
    assert (tmp_path / "data/admin.token").read_text(encoding="utf-8").strip() not in done.stdout
