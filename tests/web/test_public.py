"""The public pages and their JSON, as a stranger gets them from a real daemon."""

import asyncio
import html
import re

import pytest

from daemon.core.model.events import SeasonBegan
from daemon.lab.network.player import FakePlayer, player_id
from daemon.store import StoreUnavailable
from tests.web import cups
from tests.web.site import Site

WEBSITE = "https://example.com"
ADDRESSES = [
    "/leaderboard",
    "/leaderboard/",
    "/leaderboard?player=Ann",
    "/leaderboard?search=A",
    "/leaderboard?tournament=all",
    "/leaderboard?tournament=latest",
    "/leaderboard.json",
    "/leaderboard/players.json?search=A",
    "/leaderboard/player.json?player=Ann",
    "/leaderboard/player.json?player=Bob",
    "/leaderboard?player=Bob",
    "/leaderboard/tournaments.json",
    "/leaderboard/tournament.json?tournament=latest",
]


@pytest.fixture
async def site(tmp_path):
    site = Site(tmp_path)
    site.configure({"http": {"public-leaderboard": True, "public-origins": [f"{WEBSITE}/"]}})
    async with site.leading():
        await site.lobby.join("Ann", "Bob")
        await site.lobby.play("Ann", "Bob")
        yield site


async def change(site, keys):
    site.configure(keys)
    await site.post("reload")


async def visit(site, address, status=200):
    """Returns the JSON, or the page without its style and script."""
    answered, body = await site.call("GET", address, role=None)
    assert answered == status, (address, body)
    return re.sub(r"(?s)<(style|script).*?</\1>", "", body) if isinstance(body, str) else body


def shared_as(page):
    found = re.findall(r'property="og:(?:title|description)" content="([^"]*)"', page)
    return [html.unescape(text) for text in found]


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


async def test_nothing_is_shown_once_the_owner_turns_the_pages_off(site):
    await cups.begin(site, "Ann", "Bob")
    for address in ADDRESSES:
        await visit(site, address)
    await change(site, {"http": {"public-leaderboard": False}})
    for address in ADDRESSES:
        assert "Ann" not in str(await visit(site, address, 404))


async def test_nothing_private_is_shown(site):
    await change(site, {"kits": {"sumo": {"name": "Sumo", "stake": 4321}}})
    await site.lobby.join("Cat", ip="192.0.2.7")
    for name in "Ann", "Bob":
        await site.post(f"players/{name}/deposit", amount=987654, key=name)
    await site.lobby.play("Ann", "Bob")
    await cups.begin(site, "Ann", "Bob", "Cat")
    await site.post("players/Bob/ban", reason="Killaura")

    answers = [await visit(site, address) for address in ADDRESSES]
    words = r"(?i)192\.0\.2|10\.\d+\.\d+\.\d+|\b(4321|98\d{4}|99\d{4}|ban(ned)?)\b"
    words += "|killaura|disqual|lobby"
    assert re.findall(words, re.sub(r"[0-9a-f-]{36}|\d{10}\.\d+", "", str(answers))) == []
    # A field that is added to the public JSON must be added here, by someone who means to.
    assert keys_in(answers) == {
        *("items", "offset", "limit", "next_offset", "total", "season", "current_season", "kits"),
        *("player", "name", "kit", "kit_name", "position", "rating", "rank", "colour", "id"),
        *("wins", "losses", "draws", "kills", "deaths", "placement", "standings", "past_seasons"),
        *("chart", "ratings", "matches", "ended_at", "outcome", "rating_change", "opponents"),
        *("team_size", "state", "opened_at", "starts_at", "reason", "entrants", "team", "players"),
        *("place", "group", "groups", "current_group", "from_groups", "bouts", "round", "sides"),
        *("winner", "match"),
    }


async def test_a_shared_link_has_a_title_and_a_description(site):
    board = await visit(site, "/leaderboard?kit=sumo&fbclid=x")
    assert shared_as(board) == ["Sumo leaderboard, season 1", "1. Ann 1016 · 2. Bob 984"]
    title, description = shared_as(await visit(site, f"/leaderboard?player={player_id('Ann')}"))
    assert title == "Ann"
    assert re.search(r"Sumo: \w+ \w+ 1016 #1", description)
    await cups.begin(site, "Ann", "Bob")
    cup = await visit(site, "/leaderboard?tournament=latest")
    assert shared_as(cup) == ["Sumo tournament", "Under way: 2 of 2 are left."]


async def test_a_short_board_stays_short_on_its_next_page(site):
    page = await visit(site, "/leaderboard?kit=sumo&limit=1")
    assert '<a href="?kit=sumo&amp;limit=1&amp;offset=1">Next</a>' in page


async def test_a_player_in_their_placement_matches_has_no_rank(site):
    await change(site, {"season": {"placement-matches": 5}})
    await site.lobby.play("Ann", "Bob")
    ann = await visit(site, "/leaderboard/player.json?player=Ann")
    sumo = ann["standings"][1]
    assert (sumo["rank"], sumo["placement"]) == (None, {"played": 2, "needed": 5})
    assert ann["chart"]["ratings"] == [1000, 1016, 1031]
    assert "Placement: 2 of 5" in await visit(site, "/leaderboard?player=Ann")


async def test_a_link_outlasts_a_rename_and_a_rotation(site):
    await site.lobby.quit("Ann")
    renamed = FakePlayer("Anna<b>")
    renamed.id = player_id("Ann")
    site.lobby.game.admit(renamed)
    await site.lobby.settle()
    async with site.awaiting(SeasonBegan):
        await site.post("seasons/rotate")

    for query in f"player={renamed.id}", "player=Ann", "search=ann":
        page = await visit(site, f"/leaderboard?{query}")
        assert "<h1><bdi>Anna&lt;b&gt;</bdi></h1>" in page
        assert re.findall(r"<h2>(Season \d)</h2>", page) == ["Season 2", "Season 1"]


async def test_an_erased_player_is_gone_at_once_from_every_page(site):
    await cups.begin(site, "Ann", "Bob")
    await site.post("tournament/cancel")
    for address in ADDRESSES:
        await visit(site, address)
    await site.lobby.quit("Bob")
    await site.post("players/Bob/erase")

    for address in ADDRESSES:
        if "Bob" in address:
            await visit(site, address, 404)
        else:
            assert not re.search(f"Bob|{player_id('Bob')}|erased-", str(await visit(site, address)))
    assert "A former player" in await visit(site, "/leaderboard?player=Ann")
    assert "A former player" in await visit(site, "/leaderboard?tournament=latest")


async def test_only_named_origins_may_embed_or_fetch(site):
    async def headers(address, origin):
        async with site.http.get(address, headers={"Origin": origin}) as response:
            return response.headers

    for address in "/leaderboard.json", "/leaderboard/player.json?player=Nobody":
        assert (await headers(address, WEBSITE))["Access-Control-Allow-Origin"] == WEBSITE
        others = await headers(address, f"{WEBSITE}.test")
        assert ("Access-Control-Allow-Origin" in others, others["Vary"]) == (False, "Origin")
    policy = (await headers("/leaderboard", WEBSITE))["Content-Security-Policy"]
    assert policy.endswith(f"frame-ancestors {WEBSITE}")
    for address in "/", "/api/v1/leaderboard", "/metrics":
        private = await headers(address, WEBSITE)
        assert "Access-Control-Allow-Origin" not in private
        assert "frame-ancestors 'none'" in private["Content-Security-Policy"]


@pytest.mark.parametrize(
    "query", ["player=Nobody", "kit=none", "season=9", "offset=-1", "tournament=x", "search=%00"]
)
async def test_a_wrong_address_gets_a_page(site, query):
    assert "There is no such page." in await visit(site, f"/leaderboard?{query}", 404)


async def test_a_crowd_behind_one_proxy_costs_one_visitors_reads(site, monkeypatch):
    reads, query = [], site.daemon.store.query
    monkeypatch.setattr(site.daemon.store, "query", lambda op: reads.append(op) or query(op))
    monkeypatch.setattr("daemon.web.public.cache.FRESH_SECONDS", 1e9)
    for address in "/leaderboard.json?kit=sumo", "/leaderboard?kit=sumo&fbclid={}":
        reads.clear()
        await asyncio.gather(*(visit(site, address.format(number)) for number in range(300)))
        assert len(reads) == len(set(reads)) == 3


async def test_a_page_does_not_say_where_the_store_is(site, monkeypatch):
    async def fail(_):
        raise StoreUnavailable("Cannot use postgresql://192.0.2.9/kq.")

    monkeypatch.setattr(site.daemon.store, "query", fail)
    for address in ADDRESSES:
        assert "192.0.2.9" not in str(await visit(site, address, 503))
