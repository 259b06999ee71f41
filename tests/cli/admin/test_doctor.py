import json
import os
import socket
import sys

import pytest

from daemon.config import load_settings
from daemon.errors import KitqueueError
from daemon.service.daemon import Daemon
from daemon.store import SyncStore
from tests.web.site import Site


@pytest.fixture
def doctor(kitqueue):
    async def examine():
        """The exit code, and the findings that are not ok."""
        outcome = await kitqueue("doctor", "--json")
        findings = [each for each in json.loads(outcome.out)["findings"] if each["verdict"] != "ok"]
        return outcome.code, {(f["check"], f["verdict"]): f["message"] for f in findings}

    return examine


async def test_a_sound_network_passes(site, doctor, kitqueue):
    assert await doctor() == (0, {})
    assert "agree with their journals" in (await kitqueue("doctor")).out


async def test_before_the_first_start_it_creates_nothing(tmp_path, doctor):
    Site(tmp_path)
    code, findings = await doctor()
    assert (code, list(findings)) == (0, [("daemon", "warn")])
    assert [path.name for path in tmp_path.iterdir()] == ["config.yml"]


async def test_the_daemons_alerts_and_a_forgotten_lock_are_passed_on(site, doctor):
    await site.post("lock")
    async with site.server("arena", lobby_spawn=False, capacity=0):
        _, findings = await doctor()
    assert "arena has no lobby spawn" in findings["no-lobby-spawn", "warn"]
    assert "kitqueue unlock" in findings["queues", "warn"]


async def test_a_store_url_that_misses_the_database_fails_and_starts_no_daemon(tmp_path, doctor):
    Site(tmp_path).configure({"store": {"url": "data/restord.db"}})
    (tmp_path / "data").mkdir()
    for age, name in enumerate(["restored.db", "kitqueue.db"]):
        (tmp_path / "data" / name).touch()
        os.utime(tmp_path / "data" / name, (0, 100 - age))
    _, findings = await doctor()
    assert "the newest first: data/restored.db, data/kitqueue.db." in findings["store", "fail"]

    settings = load_settings(tmp_path / "config.yml")
    with pytest.raises(KitqueueError, match="which does not exist"):
        async with Daemon.open(settings):
            pass
    (tmp_path / "data/restord.db").touch(exist_ok=False)
    async with Daemon.open(settings) as daemon:
        assert daemon.addresses


@pytest.mark.parametrize("change", ["DROP TABLE rewards", "ALTER TABLE ratings DROP COLUMN wins"])
async def test_a_table_that_does_not_match_the_format_fails(tmp_path, doctor, change):
    Site(tmp_path)
    with SyncStore(tmp_path / "data/kitqueue.db") as store:
        store.write(lambda db: db.execute(change))
    code, findings = await doctor()
    assert (code, f"table {change.split()[2]} does not" in findings["store", "fail"]) == (1, True)


async def test_a_bad_config_fails(tmp_path, doctor):
    Site(tmp_path).configure({"elo": {"k-factor": -1}})
    code, findings = await doctor()
    assert (code, "elo.k-factor" in findings["config", "fail"]) == (1, True)


async def test_a_taken_port_a_bad_certificate_secret_and_database_each_fail(tmp_path, doctor):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/kitqueue.db").write_bytes(b"not a database" * 100)
    (tmp_path / "data/bridge.secret").write_text("short", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bridge = {"port": taken.getsockname()[1], "tls-certificate": "missing.pem"}
        Site(tmp_path).configure({"bridge": bridge})
        code, findings = await doctor()
    assert code == 1
    assert "bridge.port" in findings["ports", "fail"]
    assert "missing.pem" in findings["network", "fail"]
    assert "bridge.secret" in findings["secrets", "fail"]
    assert "kitqueue.db" in findings["store", "fail"]


async def test_an_open_address_without_tls_is_warned_of(site, doctor):
    site.configure({"bridge": {"host": "0.0.0.0"}})  # Only the file changes: nothing listens there.
    assert "without TLS" in (await doctor())[1]["network", "warn"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
async def test_a_token_that_anyone_can_read_is_warned_of(site, doctor):
    (site.folder / "data/admin.token").chmod(0o644)
    assert "chmod 600" in (await doctor())[1]["secrets", "warn"]


async def test_an_empty_file_for_a_fresh_start_is_no_fault(tmp_path, doctor):
    Site(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/kitqueue.db").touch()
    code, findings = await doctor()
    assert (code, [check for check, _ in findings]) == (0, ["daemon"])
