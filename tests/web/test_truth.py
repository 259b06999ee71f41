"""What the console is told before and after an action, and when something is wrong."""

import pytest

from plugin_protocol import ProtocolError
from tests.web.lobby import Lobby
from tests.web.site import Site


def effects(preview):
    return {
        it["name"]: (it["chance"], it["rating_change"], it["coins"]) for it in preview["players"]
    }


async def test_a_preview_is_what_then_happens(site):
    site.configure({"kits": {"sumo": {"stake": 100}, "brawl": {"players": 3}}})
    await site.post("reload")
    await site.lobby.join("Ann", "Bob", "Cat")
    for name in "Ann", "Bob":
        await site.post(f"players/{name}/deposit", amount=100, key=name)
    order = await site.lobby.fight("Ann", "Bob")
    path = f"matches/{order.match}"
    assert effects(await site.get(f"{path}/preview", action="resolve"))["Ann"] == (0.5, 0, 100)
    await site.lobby.finish(order, [side[0].name for side in order.sides].index("Ann"))
    undone = effects(await site.get(f"{path}/preview", action="void"))
    assert undone == {"Ann": (None, -16, -100), "Bob": (None, 16, 100)}
    assert (await site.get("fairness"))["bands"][0] | {"won": None} == {
        "low": 0.5,
        "high": 0.55,
        "matches": 1,
        "predicted": 0.5,
        "won": None,
    }
    await site.post(f"{path}/void")
    assert (await site.get("players/Bob"))["coins"] == 100

    brawl = await site.lobby.fight("Ann", "Bob", "Cat", kit="brawl")
    assert "counts for nothing" in (await site.post(f"matches/{brawl.match}/resolve"))["message"]
    assert (await site.get("players/Cat/matches"))["items"][0]["outcome"] == "voided"


async def test_a_repeated_payment_is_one_row_and_the_audit_has_old_and_new(site):
    await site.lobby.join("Ann")
    for _ in range(2):
        await site.post("players/Ann/deposit", amount=5, key="k")
    await site.post("players/Ann/rating", kit="sumo", rating=1200)
    rated, paid = (await site.get("audit"))["items"]
    assert (paid["name"], paid["detail"]["was"], paid["detail"]["coins"]) == ("Ann", "0", "5")
    assert (rated["detail"]["was"], float(rated["detail"]["rating"])) == ("1000", 1200)


@pytest.mark.parametrize(
    ("body", "field", "sentence"),
    [
        (
            {"amount": 0, "key": "k"},
            "amount",
            "`amount` must be a whole number from 1 to 1,000,000,000,000.",
        ),
        ({"amount": 1}, "key", "`key` is missing. Give one line of text, of 1 to 64 characters."),
        ({"amuont": 1}, None, 'There is no field "amuont". It takes player, amount, key.'),
    ],
)
async def test_a_wrong_value_gets_a_sentence(site, body, field, sentence):
    _, problem = await site.call("POST", "/api/v1/players/Ann/deposit", json=body)
    assert (problem["field"], problem["message"]) == (field, sentence)


async def test_where_several_names_fit_they_are_listed_and_nobody_is_banned(site):
    await site.lobby.join("marnie", "MARNIE")
    for method, path in ("POST", "players/Marnie/ban"), ("GET", "players/Marnie"):
        status, problem = await site.call(method, f"/api/v1/{path}")
        assert (status, "marnie (" in problem["message"], "MARNIE (" in problem["message"]) == (
            409,
            True,
            True,
        )


async def test_the_charts_outlast_a_restart(tmp_path):
    site = Site(tmp_path)
    async with site.leading():
        await site.lobby.join("Ann", "Bob")
        await site.lobby.play("Ann", "Bob")
    async with site.leading():
        assert sum(point["matches"] for point in (await site.get("trends"))["points"]) == 1


async def test_warnings_name_a_refused_a_dead_and_the_last_drained_server(site):
    with pytest.raises(ProtocolError):
        async with Lobby(str(site.daemon.addresses[0]), "x" * 40, "typo"):
            pass
    async with site.server("arena", lobby_spawn=False):
        assert [it["code"] for it in (await site.get("status"))["alerts"]] == ["wrong-secret"]
    await site.post("servers/lobby/drain")
    alerts = {it["code"]: it["message"] for it in (await site.get("status"))["alerts"]}
    assert list(alerts) == ["all-drained", "wrong-secret", "server-lost"]
    assert (
        "typo was refused for a wrong secret. Give it a copy of data/bridge.secret."
        in alerts.values()
    )
