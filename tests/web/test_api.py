import pytest

from daemon.core.model.events import SeasonBegan
from daemon.lab.network.player import player_id
from daemon.store import StoreUnavailable


async def test_locking_empties_a_queue_and_shows_in_the_status(site):
    await site.lobby.join("Ann")
    await site.lobby.type("/queue sumo", "Ann")
    status = await site.get("status")
    assert (status["locked"], status["waiting"], status["kits"][0]["waiting"]) == (False, 1, 1)

    await site.post("lock", kit="SUMO")
    status = await site.get("status")
    assert (status["locked"], status["waiting"], status["kits"][0]["locked"]) == (False, 0, True)
    await site.post("lock")
    assert (await site.get("status"))["locked"] is True
    await site.post("unlock")
    assert not any(kit["locked"] for kit in (await site.get("status"))["kits"])


async def test_a_long_queue_is_sampled_and_one_address_is_explained(site):
    names = [f"P{number}" for number in range(300)]
    await site.lobby.join(*names, ip="192.0.2.7")
    await site.lobby.type("/queue boxing", *names)

    queue = await site.get("queues/boxing", sample=20)
    assert (queue["total"], len(queue["waiting"])) == (300, 20)
    page = await site.get("queues", offset=2, limit=2, sample=5)
    assert [(each["kit"], len(each["waiting"])) for each in page["items"]] == [
        ("boxing", 5),
        ("archer", 0),
    ]
    assert [alert["code"] for alert in (await site.get("status"))["alerts"]] == ["one-ip"]
    why = await site.get("players/p7/explain")
    assert (why["address"], why["queues"][0]["reason"]) == ("192.0.2.7", "same-ip")
    assert "192.0.2.7" not in str(await site.call("GET", "/api/v1/players/p7/explain", "read"))


async def test_a_result_shows_everywhere_until_it_is_voided(site):
    await site.lobby.join("Ann", "Bob")
    match = await site.lobby.play("Ann", "Bob")

    board = await site.get("leaderboard", kit="Sumo")
    rows = [(row["position"], row["name"], row["rating"]) for row in board["items"]]
    assert rows == [(1, "Ann", 1016), (2, "Bob", 984)]
    assert board["items"][0]["rank"] == {"name": "Gold I", "colour": "#ffaa00"}
    assert (await site.get("players/ann"))["standings"][1] == board["items"][0]
    (played,) = (await site.get(f"players/{player_id('Bob')}/matches"))["items"]
    assert (played["outcome"], played["rating_change"]) == ("loss", -16)
    assert played["match"] == await site.get(f"matches/{match}")
    assert (await site.get("matches", state="closed"))["items"] == [played["match"]]
    assert sum(point["matches"] for point in (await site.get("trends", kit="sumo"))["points"]) == 1

    await site.post(f"matches/{match}/void")
    points = (await site.get("players/Ann/ratings", kit="sumo"))["items"]
    assert [(point["cause"], point["rating"]) for point in points] == [
        ("reversal", 1000),
        ("match", 1016),
    ]
    assert (await site.get("players/Ann/matches"))["items"][0]["outcome"] == "voided"


async def test_an_unfinished_match_is_listed_and_resolved(site):
    await site.lobby.join("Ann", "Bob")
    order = await site.lobby.fight("Ann", "Bob")
    assert [match["id"] for match in (await site.get("matches"))["items"]] == [order.match]

    await site.lobby.interrupt(order)
    assert (await site.get("matches"))["total"] == 0
    (unfinished,) = (await site.get("matches", state="unfinished"))["items"]
    assert unfinished["deadline"] == pytest.approx(unfinished["ended_at"] + 3 * 86400)
    await site.post(f"matches/{order.match}/resolve")
    assert (await site.get(f"matches/{order.match}"))["state"] == "resolved"


async def test_pages_cover_a_list_exactly_once(site):
    names = [f"P{number}" for number in range(6)]
    await site.lobby.join(*names, "Other")
    seen, offset = [], 0
    while offset is not None:
        page = await site.get("players", prefix="p", limit=3, offset=offset)
        assert len(page["items"]) == 3
        seen += [each["name"] for each in page["items"]]
        offset = page["next_offset"]
    assert seen == names


async def test_a_rotation_happens_once_and_the_old_board_stays(site):
    await site.lobby.join("Ann")
    await site.post("players/Ann/rating", kit="sumo", rating=1400)
    async with site.awaiting(SeasonBegan):
        await site.post("seasons/rotate", season=1, keep=0.5)

    assert (await site.call("POST", "/api/v1/seasons/rotate", json={"season": 1}))[0] == 409
    assert [season["number"] for season in (await site.get("seasons"))["items"]] == [2, 1]
    assert (await site.get("seasons/1"))["ended_at"] is not None
    assert (await site.get("leaderboard", kit="sumo", season=1))["items"][0]["rating"] == 1400
    assert (await site.get("leaderboard", kit="sumo"))["items"] == []
    kept = (await site.get("players/Ann"))["standings"][1]
    assert (kept["rating"], kept["position"]) == (1200, None)


async def test_coins_move_once_for_a_key_and_never_overdraw(site):
    await site.lobby.join("Ann")
    for _ in range(2):
        await site.post("players/Ann/deposit", amount=500, key="order-1")
    await site.post("players/Ann/withdraw", amount=200, key="fine-1")
    too_much = {"amount": 301, "key": "fine-2"}
    assert (await site.call("POST", "/api/v1/players/Ann/withdraw", json=too_much))[0] == 409
    assert (await site.get("players/Ann"))["coins"] == 300


async def test_repairs_take_effect_and_are_audited(site):
    await site.lobby.join("Ann")
    await site.lobby.type("/queue sumo", "Ann")
    await site.call("POST", "/api/v1/players/Ann/release", headers={"Kitqueue-Actor": "shop"})
    assert (await site.get("status"))["waiting"] == 0
    for action, banned in (("ban", True), ("unban", False)):
        await site.post(f"players/Ann/{action}")
        assert (await site.get("players/Ann"))["banned"] is banned
    entries = (await site.get("audit", player="Ann"))["items"]
    assert [entry["actor"] for entry in entries] == ["api", "api", "api:shop"]
    assert {entry["name"] for entry in entries} == {"Ann"}

    await site.lobby.quit("Ann")
    await site.post("players/Ann/erase")
    assert (await site.call("GET", "/api/v1/players/Ann"))[0] == 404
    assert player_id("Ann") not in str(await site.get("audit"))


async def test_draining(site):
    for action, draining in (("drain", True), ("undrain", False)):
        await site.post(f"servers/lobby/{action}")
        assert (await site.get("status"))["servers"][0]["draining"] is draining


async def test_a_reload_reports_problems_and_what_needs_a_restart(site):
    site.configure({"elo": {"k-factor": "lots"}})
    status, problem = await site.call("POST", "/api/v1/reload")
    assert (status, problem["code"]) == (422, "bad-config")
    assert "elo.k-factor" in problem["details"][0]

    site.configure({"elo": {"k-factor": 8}, "http": {"port": 1}, "kits": {"gapple": {}}})
    assert (await site.post("reload"))["restart_needed"] == ["http.port"]
    assert [kit["id"] for kit in (await site.get("status"))["kits"]] == ["gapple"]


async def test_what_does_not_exist_is_named(site):
    expected = {
        "players/Nobody": "Nobody",
        "players/Nobody/explain": "online",
        "players/a%2Fb%7Bc%7D": "a/b{c}",
        "queues/sumoo": "Did you mean sumo?",
        "leaderboard?kit=boxng": "Did you mean boxing?",
        "leaderboard?season=2": "this is season 1",
        "seasons/2": "no season 2",
        "matches/x": "No match",
        "nothing": "openapi.json",
    }
    for path, words in expected.items():
        status, problem = await site.call("GET", f"/api/v1/{path}")
        assert (status, words in problem["message"]) == (404, True), problem


async def test_the_leaderboard_is_public_only_on_request(site):
    await site.lobby.join("Ann", ip="192.0.2.7")
    await site.post("players/Ann/rating", kit="sumo", rating=1400)
    for path in ("/leaderboard", "/leaderboard.json"):
        assert (await site.call("GET", path, role=None))[0] == 404

    site.configure({"http": {"public-leaderboard": True}})
    await site.post("reload")
    assert (await site.call("GET", "/leaderboard", role=None))[0] == 200
    _, board = await site.call("GET", "/leaderboard.json?kit=sumo", role=None)
    assert [row["name"] for row in board["items"]] == ["Ann"]
    assert "192.0.2.7" not in str(board)


async def test_a_stranger_is_not_told_where_the_store_is(site, monkeypatch):
    async def fail(_):
        raise StoreUnavailable("Cannot use postgresql://192.0.2.9/kq: it did not answer in time.")

    site.configure({"http": {"public-leaderboard": True}})
    await site.post("reload")
    monkeypatch.setattr(site.daemon.store, "query", fail)
    status, problem = await site.call("GET", "/leaderboard.json", role=None)
    assert (status, problem["code"]) == (503, "unavailable")
    assert "192.0.2.9" not in problem["message"]
    _, problem = await site.call("GET", "/api/v1/leaderboard", role="read")
    assert "192.0.2.9" in problem["message"]
