import asyncio
import contextlib
import re
import select
import socket
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer
from prometheus_client.parser import text_string_to_metric_families

from daemon.errors import KitqueueError
from daemon.web import server
from daemon.web.address import local_url
from tests.web.lobby import PATIENCE
from tests.web.site import Site

MANUAL = Path(__file__).parents[2] / "docs/monitoring.md"


async def scrape(site):
    status, text = await site.call("GET", "/metrics", role=None)
    assert status == 200
    samples = (each for family in text_string_to_metric_families(text) for each in family.samples)
    return text, {(each.name, *each.labels.values()): each.value for each in samples}


async def test_a_daemon_that_does_not_lead_is_healthy_but_not_ready(tmp_path):
    async with Site(tmp_path).standing_by() as site:
        assert await site.call("GET", "/healthz", role=None) == (200, "ok\n")
        for path in ("/readyz", "/api/v1/status"):
            status, problem = await site.call("GET", path)
            assert (status, problem["code"]) == (503, "unavailable")
        assert (await scrape(site))[1][("kitqueue_ready",)] == 0


async def test_metrics_follow_play(site):
    assert await site.call("GET", "/readyz", role=None) == (200, "ready\n")
    await site.lobby.join("Ann", "Bob")
    await site.post("players/Ann/rating", kit="sumo", rating=1040)
    await site.lobby.play("Ann", "Bob")
    await site.post("lock", kit="boxing")
    await site.lobby.type("/queue boxing", "Ann")
    await site.lobby.type("/queue archer", "Ann")

    text, values = await scrape(site)
    assert values["kitqueue_matches_total", "sumo", "finished"] == 1
    assert values["kitqueue_wait_seconds_count", "sumo"] == 2
    assert values["kitqueue_rating_gap_sum", "sumo"] == 40
    assert values["kitqueue_refusals_total", "boxing", "locked"] == 1
    assert values["kitqueue_kit_waiting_players", "archer"] == 1
    assert values[("kitqueue_tick_seconds_count",)] > 0
    assert values[("kitqueue_commit_seconds_count",)] > 0
    assert "Ann" not in text


async def test_the_manual_lists_every_metric(site):
    text, _ = await scrape(site)
    names = set(re.findall(r"^# TYPE kitqueue_(\w+)", text, re.M))
    manual = MANUAL.read_text(encoding="utf-8")
    assert [n for n in names if f"`{n}`" not in manual and not n.endswith("_created")] == []


async def test_a_result_reaches_a_webhook(tmp_path):
    heard = []

    async def receive(request):
        heard.append(await request.json())
        return web.Response(status=204)

    app = web.Application()
    app.router.add_post("/", receive)
    async with LocalServer(app) as receiver:
        site = Site(tmp_path)
        site.configure({"webhooks": [{"url": str(receiver.make_url("/")), "format": "discord"}]})
        async with site.leading():
            await site.lobby.join("Ann", "Bob")
            await site.lobby.play("Ann", "Bob")
    assert [body["content"] for body in heard] == ["**Sumo** · 🏆 Ann 1016 (+16) vs Bob 984 (-16)"]


async def test_pages_carry_a_strict_policy_and_only_their_own_files_are_served(site):
    async with site.http.get("/") as page:
        policy, tag = page.headers["Content-Security-Policy"], page.headers["ETag"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert (await site.call("GET", "/", headers={"If-None-Match": tag}))[0] == 304
    assert (await site.call("GET", "/static/..%2Fserver.py"))[0] == 404


@pytest.mark.parametrize(("limit", "value"), [("MAX_CONNECTIONS", 2), ("IDLE_SECONDS", 0.05)])
async def test_a_silent_connection_is_closed(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(server, limit, value)
    async with Site(tmp_path).standing_by() as site:
        address = "127.0.0.1", int(site.url.rpartition(":")[2])
        silent = [await asyncio.open_connection(*address) for _ in range(2)]
        assert (await site.call("GET", "/healthz"))[0] == 200
        assert await asyncio.wait_for(silent[0][0].read(), PATIENCE) == b""
        for _, writer in silent:
            writer.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets in one visitor a turn.")
async def test_a_burst_of_visitors_waits_in_line_and_is_answered_a_few_a_turn(tmp_path):
    async with Site(tmp_path).standing_by() as site:
        address = "127.0.0.1", int(site.url.rpartition(":")[2])
        with contextlib.ExitStack() as stack:
            # The loop gets no turn meanwhile, so all must fit in the system's queue.
            visits = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(120)]
            for visit in visits:
                visit.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            answered = [0]
            while answered[-1] < len(visits):
                await asyncio.sleep(0)
                answered.append(len(select.select(visits, [], [], 0)[0]))
    assert max(later - earlier for earlier, later in pairwise(answered)) <= 10


async def test_a_port_in_use_gets_a_sentence(tmp_path):
    site = Site(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        site.configure({"http": {"port": taken.getsockname()[1]}})
        with pytest.raises(KitqueueError, match=r"is in use.*http\.port"):
            async with site.standing_by():
                pass


@pytest.mark.parametrize(
    ("host", "url"),
    [("0.0.0.0", "http://127.0.0.1:1"), ("::", "http://[::1]:1"), ("lan", "http://lan:1")],
)
def test_where_a_command_looks_for_the_daemon(host, url):
    assert local_url(host, 1) == url


async def test_a_malformed_request_leaves_its_token_out_of_the_log(site, caplog):
    token = site.secret("admin.token")
    reader, writer = await asyncio.open_connection("127.0.0.1", int(site.url.rpartition(":")[2]))
    # As `$(cat admin.token)` sends it, from a file with Windows line ends.
    header = f"Authorization: Bearer {token}\r"
    writer.write(f"GET /api/v1/status HTTP/1.1\r\nHost: x\r\n{header}\r\n\r\n".encode())
    assert b" 400 " in await reader.readline()
    writer.close()
    assert "malformed" in caplog.text
    assert token not in caplog.text
