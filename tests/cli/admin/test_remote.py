"""How a command finds the daemon, and what it says when it cannot."""

import asyncio
import socket
import sys
from subprocess import PIPE

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer

from tests.web.site import Site


@pytest.mark.parametrize("fixed_port", [True, False])
async def test_no_daemon_is_one_sentence_and_leaves_no_file(tmp_path, kitqueue, fixed_port):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        Site(tmp_path).configure({"http": {"port": silent.getsockname()[1] * fixed_port}})
        outcome = await kitqueue("status")
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert outcome.err.startswith("No daemon is running")
    assert [path.name for path in tmp_path.iterdir()] == ["config.yml"]


async def test_a_mistake_in_the_config_is_listed_by_reload_and_stops_no_lock(site, kitqueue):
    site.configure({"elo": {"k-factr": 8}})
    outcome = await kitqueue("reload")
    assert outcome.code == 1
    assert "Did you mean k-factor?" in outcome.err
    assert "earlier settings stay" in outcome.err
    assert (await kitqueue("lock")).code == 0


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("http: {port: eighty}", 'config.yml:1: http.port: "eighty" is not a number'),
        ("http: {realm: eu}", "Move `realm:` out of here, to the top-level `store:`"),
        ("http: {port: 1}\nhttp: {port: 2}", "it is given twice"),
        ("http: off", "it takes keys and values"),
    ],
)
async def test_a_mistake_under_http_is_explained(tmp_path, kitqueue, written, said):
    (tmp_path / "config.yml").write_text(written, encoding="utf-8")
    outcome = await kitqueue("status")
    assert outcome.code == 1
    assert said in outcome.err


@pytest.mark.parametrize("command", ["status", "leaderboard", "bans"])
async def test_a_command_for_the_daemon_imports_nothing_slow(site, command):
    words = "-X", "importtime", "-m", "daemon.cli", command, "--config", site.config_file
    child = await asyncio.create_subprocess_exec(sys.executable, *words, stdout=PIPE, stderr=PIPE)
    imported = {line.split()[-1] for line in (await child.communicate())[1].decode().splitlines()}
    assert child.returncode == 0
    assert "http.client" in imported
    assert not imported & {"asyncio", "aiohttp", "daemon.core.engine", "daemon.store"}


async def test_the_environment_reaches_a_daemon_without_any_config(site, kitqueue, monkeypatch):
    site.config_file.unlink()
    monkeypatch.setenv("KITQUEUE_URL", site.url)
    monkeypatch.setenv("KITQUEUE_TOKEN", site.secret("read.token"))
    assert (await kitqueue("status")).code == 0
    assert "may only look" in (await kitqueue("lock")).err
    monkeypatch.setenv("KITQUEUE_TOKEN", "not-the-token")
    assert "does not accept the token in KITQUEUE_TOKEN" in (await kitqueue("status")).err
    monkeypatch.setenv("KITQUEUE_URL", site.url.removeprefix("http://"))
    assert "is not a URL" in (await kitqueue("status")).err


async def test_another_program_on_the_port_is_named_as_such(kitqueue, monkeypatch):
    async with LocalServer(web.Application()) as other:
        monkeypatch.setenv("KITQUEUE_URL", str(other.make_url("/")))
        monkeypatch.setenv("KITQUEUE_TOKEN", "x")
        assert "is not this version of kitqueue (status 404)" in (await kitqueue("status")).err


async def test_from_another_folder_it_says_to_name_the_config(
    site, kitqueue, tmp_path, monkeypatch
):
    elsewhere = tmp_path / "elsewhere" / "config.yml"
    elsewhere.parent.mkdir()
    elsewhere.touch()
    monkeypatch.setenv("KITQUEUE_URL", (tmp_path / "data" / "http.url").read_text(encoding="utf-8"))
    outcome = await kitqueue("status", "--config", str(elsewhere))
    assert outcome.code == 1
    assert "name the config that it runs on with --config" in outcome.err
