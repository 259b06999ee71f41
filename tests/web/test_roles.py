"""Named tokens: what each role may do, and what a wrong token learns."""

import re

import pytest

from daemon.errors import KitqueueError
from daemon.web.api.table import ROUTES
from tests.web.test_access import calls

MODERATORS = re.compile(
    r"/api/v1/(players/1/(ban|unban|refund|undo-refund|reset|release)|matches(/1/(void|resolve))?"
    r"|tournament/\w+|granted-rewards/1/cancel)"
)
"""This is written out apart from the declarations, so that a slip in one of them shows."""


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


async def token_for(site, role):
    return (await site.post("staff", name="Alex", role=role))["token"]


@pytest.mark.parametrize("role", ["viewer", "moderator", "admin"])
async def test_each_role_against_every_route(site, role):
    headers = bearer(await token_for(site, role))
    for method, path in calls():
        is_allowed = (
            role == "admin"
            or (method == "GET" and path != "/api/v1/staff")
            or (role == "moderator" and bool(MODERATORS.fullmatch(path)))
        )
        # The unknown field keeps an allowed action from changing anything.
        body = {"json": {"no-such-field": 1}} if method == "POST" else {}
        status, _ = await site.call(method, path, headers=headers, **body)
        assert status in ((200, 400, 404) if is_allowed else (403,)), (method, path)


async def test_the_list_of_actions_says_what_the_routes_will_allow(site):
    headers = bearer(await token_for(site, "moderator"))
    _, actions = await site.call("GET", "/api/v1/actions", headers=headers)
    posts = {route.path for route in ROUTES if route.method == "POST"}
    assert {it["path"] for it in actions if it["method"] == "POST"} == posts
    for action in actions:
        path = re.sub(r"\{\w+\}", "1", action["path"])
        status, _ = await site.call(action["method"], f"{path}?x=1", headers=headers)
        assert (status != 403) == action["allowed"], path


async def test_the_audit_names_the_holder_and_a_removal_acts_at_once(site):
    token = await token_for(site, "admin")
    await site.call("POST", "/api/v1/lock", headers=bearer(token) | {"Kitqueue-Actor": "Sam"})
    assert (await site.get("audit", action="lock"))["items"][0]["actor"] == "staff:Alex"
    assert not any(token.encode() in it.read_bytes() for it in site.folder.rglob("*.db*"))
    assert token not in str([await site.get("audit"), await site.get("staff")])
    again = await site.call("POST", "/api/v1/staff", json={"name": "alex", "role": "viewer"})
    assert (again[0], "kq_" in str(again)) == (409, False)

    await site.post("staff/ALEX/remove")
    assert (await site.call("GET", "/api/v1/token", headers=bearer(token)))[0] == 401


async def test_a_wrong_token_gets_one_answer_whatever_it_asks(site, monkeypatch):
    token = await token_for(site, "admin")
    wrong = bearer(token[:-1] + "01"[token[-1] == "0"])
    expected = await site.call("GET", "/api/v1/status", role=None)
    for method, path in [*calls(), ("GET", "/api/v1/nothing")]:
        assert await site.call(method, path, headers=wrong) == expected, path

    async def fail(_):
        raise KitqueueError("postgres://secret-host is down.")

    monkeypatch.setattr(site.daemon, "read", fail)
    answers = [await site.call("GET", "/api/v1/token", headers=it) for it in (wrong, bearer(token))]
    assert (answers[0][0], "secret" in str(answers)) == (503, False)
    assert answers[0] == answers[1]


async def test_a_stale_confirmation_is_refused_with_the_new_preview(site):
    await site.lobby.join("Hax", "Vic", "Pal")
    await site.lobby.play("Hax", "Vic")
    shown = await site.post("players/Hax/ban", refund="1d", dry_run=True)
    await site.lobby.play("Hax", "Pal")
    asked = {"refund": "1d", "seal": shown["seal"]}
    status, problem = await site.call("POST", "/api/v1/players/Hax/ban", json=asked)
    assert (status, problem["code"], problem["preview"]["matches"]) == (409, "stale", 2)
    assert (await site.get("bans"))["items"] == []
    done = await site.post("players/Hax/ban", refund="1d", seal=problem["preview"]["seal"])
    assert done["players"] == problem["preview"]["players"]
    assert (await site.get("players/Hax"))["ban"]["ends_at"] is None
