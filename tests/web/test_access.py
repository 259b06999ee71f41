import re

import pytest
from yarl import URL

from daemon.config import load_settings
from daemon.errors import KitqueueError
from daemon.web import gate, routing
from daemon.web.access import Privilege, Tokens
from daemon.web.api.table import ROUTES
from tests.web.site import Site

OPEN_PATHS = {"/healthz", "/readyz", "/metrics", "/openapi.json", "/leaderboard.json"}
OPEN_PATHS |= {f"/leaderboard/{it}{s}.json" for it in ("player", "tournament") for s in ("", "s")}


def calls(method=None):
    """Picked by path and method, not by the role that a route declares."""
    guarded = [route for route in ROUTES if route.path not in OPEN_PATHS]
    chosen = [route for route in guarded if method in (None, route.method)]
    assert len(chosen) > 10
    return [(route.method, re.sub(r"\{\w+\}", "1", route.path)) for route in chosen]


@pytest.mark.parametrize("header", [None, "", "Bearer ", "Bearer {admin}x", "Basic {admin}", "é"])
async def test_every_route_refuses_a_missing_or_wrong_token(site, header):
    admin = site.secret("admin.token")
    headers = {} if header is None else {"Authorization": header.format(admin=admin)}
    for method, path in [*calls(), ("GET", "/api/v1/nothing"), ("PUT", "/api/v1/status")]:
        status, body = await site.call(method, path, role=None, headers=headers)
        assert (status, body["code"]) == (401, "unauthorized"), path


async def test_the_read_token_may_look_at_all_but_the_staff_and_change_nothing(site):
    for method, path in calls("POST"):
        status, body = await site.call(method, path, role="read")
        assert (status, body["code"]) == (403, "forbidden"), path
    for method, path in calls("GET"):
        status, _ = await site.call(method, path, role="read")
        assert status in ((403,) if path == "/api/v1/staff" else (200, 400, 404)), path
    assert (await site.get("audit"))["items"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://["},
    ],
)
async def test_another_site_cannot_write_even_with_the_token(site, headers):
    for method, path in calls("POST"):
        status, body = await site.call(method, path, headers=headers)
        assert (status, body["code"]) == (403, "cross-site"), path


async def test_the_dashboard_can_write_directly_and_through_a_proxy(site):
    proxied = {"Origin": "https://queue.test", "Sec-Fetch-Site": "same-origin"}
    for headers in ({"Origin": site.url}, proxied):
        assert (await site.call("POST", "/api/v1/lock", headers=headers))[0] == 200


async def test_a_stranger_runs_out_of_requests_without_costing_an_admin_any(tmp_path, monkeypatch):
    monkeypatch.setitem(gate.RATES, Privilege.ANYONE, (0.001, 3))
    async with Site(tmp_path).leading() as site:
        statuses = [(await site.call("GET", "/api/v1/status", role=None))[0] for _ in range(4)]
        assert statuses == [401, 401, 401, 429]
        async with site.http.get("/leaderboard.json") as response:
            assert int(response.headers["Retry-After"]) > 900
        assert (await site.call("GET", "/healthz", role=None))[0] == 200
        assert (await site.get("token")) == {"role": "admin"}


async def test_a_reload_replaces_a_deleted_token(site):
    leaked = {"Authorization": f"Bearer {site.secret('read.token')}"}
    (site.folder / "data/read.token").unlink()
    await site.post("reload")
    assert (await site.call("GET", "/api/v1/token", headers=leaked))[0] == 401
    assert await site.call("GET", "/api/v1/token", role="read") == (200, {"role": "read"})


async def test_a_spoilt_token_file_leaves_the_old_tokens_in_force(site, caplog):
    (site.folder / "data/read.token").write_text("short", encoding="utf-8")
    assert "earlier tokens stay" in (await site.post("reload"))["message"]
    assert await site.get("token") == {"role": "admin"}
    assert "read.token" in caplog.text


def test_two_files_with_one_token_are_refused(tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("admin.token", "read.token"):
        (tmp_path / "data" / name).write_text("x" * 32, encoding="utf-8")
    with pytest.raises(KitqueueError, match="hold the same token"):
        Tokens(load_settings(Site(tmp_path).config_file))


async def test_a_bad_request_names_its_fault_and_changes_nothing(site):
    cases = [
        ("lock", b'{"kti": "sumo"}', 400, "kti"),
        ("lock", b'{"kit": 7}', 400, "kit"),
        ("lock", b'{"kit": ""}', 400, "kit"),
        ("lock", b'{"kit": "a\\u0000"}', 400, "kit"),
        ("lock", b'{"kit": "\xff"}', 400, "JSON"),
        ("lock", b"kit=sumo", 400, "JSON"),
        ("lock", b"[]", 400, "JSON"),
        ("lock", b'{"kit":' + b"[" * 9000, 400, "JSON"),
        ("lock", b" " * (routing.MAX_BODY_BYTES + 1), 413, "bytes"),
        ("lock?kit=sumo", b"", 400, "JSON body"),
        ("lock", b'{"kit": "nope"}', 404, "nope"),
        ("seasons/rotate", b'{"keep": 2}', 400, "keep"),
        ("players/Ann/deposit", b'{"amount": 5}', 400, "key"),
        ("players/Ann/deposit", b'{"amount": -5, "key": "k"}', 400, "amount"),
        ("players/Ann/ban", b'{"player": "Bob"}', 400, "path"),
        ("status", b"", 405, "GET"),
    ]
    for path, body, expected, word in cases:
        status, problem = await site.call("POST", f"/api/v1/{path}", data=body)
        assert (status, word in problem["message"]) == (expected, True), (body[:30], problem)
    for query in ("limit=0", "limit=201", "offset=-1", "offset=x", "season=1e99", "sort=up"):
        status, problem = await site.call("GET", f"/api/v1/leaderboard?{query}")
        assert (status, query.partition("=")[0] in problem["message"]) == (400, True), problem
    assert not any(kit["locked"] for kit in (await site.get("status"))["kits"])


async def test_odd_bytes_in_an_address_or_a_header_are_never_a_crash(site):
    for odd in ("%ff", "%ED%A0%80", "%00", "%25", "%F4%8F%BF%BF", "%27%22%5C", "9" * 64):
        for path in ("players/{}", "players?prefix={}", "matches/{}", "seasons/{}", "queues/{}"):
            address = URL(f"/api/v1/{path.format(odd)}", encoded=True)
            assert (await site.call("GET", address))[0] in (200, 400, 404), address
    await site.call("POST", "/api/v1/lock", headers={"Kitqueue-Actor": "a\tb" + "c" * 999})
    assert (await site.get("audit"))["items"][0]["actor"] == "api:a\\tb" + "c" * 60


async def test_a_body_that_never_comes_is_given_up_on(site, monkeypatch):
    monkeypatch.setattr(routing, "BODY_SECONDS", 0)
    status, _ = await site.call("POST", "/api/v1/lock", headers={"Content-Length": "9"})
    assert status == 408
