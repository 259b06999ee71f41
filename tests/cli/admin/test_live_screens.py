"""The terminal shows regions, closed kits, and the warnings that the dashboard shows."""

import re

import pytest


@pytest.mark.parametrize("command", ["status", "top"])
async def test_regions_and_kits_without_an_arena_are_shown(site, kitqueue, command):
    assert "Region" not in (await kitqueue(command)).out
    site.lobby.game.set_status(region="eu", kits=["boxing"])
    await site.lobby.settle()
    shown = (await kitqueue(command)).out
    assert re.search(r"lobby +eu ", shown)
    assert re.search(r"Sumo +no arena", shown)
    assert re.search(r"Boxing +open", shown)


async def test_a_players_region_is_explained(site, kitqueue):
    site.lobby.game.set_status(region="eu")
    await site.lobby.join("Ann")
    assert "region eu" in (await kitqueue("explain", "Ann")).out


async def test_a_former_name_is_explained(site, kitqueue):
    await site.lobby.join("Ann")
    (ann,) = site.lobby.game.players.values()
    await site.lobby.quit("Ann")
    ann.name = "Newname"
    site.lobby.game.admit(ann)
    await site.lobby.settle()
    await site.post("players/Newname/release")  # It is committed after the new name.
    assert "Newname is idle" in (await kitqueue("explain", "Ann")).out


async def test_doctor_warns_of_a_second_server_without_a_spawn_and_of_a_needed_restart(
    site, kitqueue
):
    site.configure({"store": {"realm": "other"}})
    await site.post("reload")
    async with site.server("second", lobby_spawn=False) as second:
        second.game.transfers = "ignored"
        await second.join("Ann")
        await second.type("/queue sumo", "Ann")
        findings = (await kitqueue("doctor", "--json")).json["findings"]
    warned = {each["check"]: each["message"] for each in findings if each["verdict"] == "warn"}
    assert "Players on second cannot queue" in warned["no-lobby-spawn"]
    assert "store.realm" in warned["restart-needed"]
