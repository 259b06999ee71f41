"""Tournaments in the API."""

from collections import Counter

import pytest

from daemon.core.features.tournament.events import TournamentEnded
from daemon.web.brackets import GROUP_SIZE, bracket_view
from tests.web import cups
from tests.web.site import Site


@pytest.mark.parametrize("count", [2, 3, 31, 32, 33, 64, 100, 513, 1024])
@pytest.mark.parametrize("share", [0, 0.7, 1])
def test_every_bout_and_entrant_is_in_a_group_that_fits_a_screen(count, share):
    decided = round(share * (count - 1))
    view = bracket_view(cups.made_up([f"P{n}" for n in range(count)], decided))

    sizes = Counter(bout.group for bout in view.bouts)
    assert sorted(sizes) == list(range(view.groups + 1))
    assert max(sizes.values()) < GROUP_SIZE
    feeders = [group for bout in view.bouts for group in bout.from_groups]
    assert feeders == list(range(1, view.groups + 1))
    latest = {team: bout.group for bout in view.bouts for team in bout.sides if team}
    assert latest == {each.team: each.group for each in view.entrants}
    assert sum(each.state == "out" for each in view.entrants) == decided
    assert sum(bout.state == "played" for bout in view.bouts) == decided


async def test_a_tournament_is_read_from_sign_up_to_its_end(site):
    site.configure(cups.NO_BREAKS)
    await site.post("reload")
    assert (await site.call("GET", "/api/v1/tournaments/latest"))[0] == 404
    await site.lobby.join("Ann", "Bob", "Cat")
    await site.post("tournament/host", kit="sumo")
    await site.lobby.type("/tournament join", "Ann", "Bob", "Cat")
    await site.post("tournament/start")

    running = await site.get("tournaments/latest")
    assert [bout["round"] for bout in running["bouts"]] == [4, 4, 2]
    assert (running["bouts"][0]["state"], running["bouts"][2]["state"]) == ("bye", "waiting")

    async with site.awaiting(TournamentEnded):
        for _ in range(2):
            await cups.win_next(site.lobby, "Cat")
    [listed] = (await site.get("tournaments"))["items"]
    ended = await site.get(f"tournaments/{listed['id']}")
    assert (listed["state"], listed["kit_name"]) == ("finished", "Sumo")
    places = {it["players"][0]["name"]: (it["state"], it["place"]) for it in ended["entrants"]}
    assert places == {"Ann": ("out", 2), "Bob": ("out", 3), "Cat": ("champion", 1)}


async def test_another_realms_tournament_is_not_listed(tmp_path):
    site = Site(tmp_path)
    async with site.leading():
        await site.post("tournament/host", kit="sumo")
    site.configure({"store": {"realm": "other"}})
    async with site.leading():
        assert (await site.get("tournaments"))["items"] == []
        assert (await site.call("GET", "/api/v1/tournaments/latest"))[0] == 404
