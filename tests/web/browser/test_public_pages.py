"""The public pages in a browser, on a phone and inside an owner's website."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer
from playwright.async_api import expect

from tests.web import cups
from tests.web.browser.using import PHONE
from tests.web.site import Site

LONG_NAME = "WMWMWMWMWMWMWMWM"
HOSTILE = "<img src=x onerror=alert(1)>&amp;"
OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"
FOLDED = """[...document.querySelectorAll("bdi")]
    .filter((it) => it.offsetHeight > 2 * parseFloat(getComputedStyle(it).fontSize))
    .map((it) => it.innerText)"""


@pytest.fixture
async def daemon(tmp_path):
    site = Site(tmp_path)
    site.configure({"http": {"public-leaderboard": True}} | cups.NO_BREAKS)
    async with site.leading():
        await site.lobby.join(LONG_NAME, "Bob", HOSTILE)
        await site.lobby.play(LONG_NAME, "Bob")
        yield site


async def test_a_visitor_on_a_phone_finds_a_player_from_the_board_or_by_a_search(page, daemon):
    await page.set_viewport_size(PHONE)
    await page.goto("/leaderboard/")
    assert (await page.get_by_role("navigation", name="Kit").bounding_box())["height"] < 60
    assert (await page.evaluate(OVERFLOWS), await page.evaluate(FOLDED)) == (False, [])

    await page.get_by_role("link", name=LONG_NAME).click()
    await expect(page.get_by_role("img", name="Rating in Sumo: 1000 → 1016")).to_be_visible()
    await expect(page.get_by_role("listitem")).to_contain_text(["Win +16"])
    assert (await page.evaluate(OVERFLOWS), await page.evaluate(FOLDED)) == (False, [])

    await page.get_by_label("Find a player").fill("<IMG")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    await expect(page).to_have_title(f"{HOSTILE} · Leaderboard")


async def test_a_bracket_follows_the_tournament_without_a_reload(page, daemon):
    await cups.begin(daemon, LONG_NAME, "Bob")
    await page.set_viewport_size(PHONE)
    await page.goto("/leaderboard?tournament=all")
    await page.get_by_role("link", name="Sumo tournament").click()
    await page.get_by_label("Find a player").fill("typed")
    assert (await page.evaluate(OVERFLOWS), await page.evaluate(FOLDED)) == (False, [])

    await cups.win_next(daemon.lobby, "Bob")
    await expect(page.get_by_text("Won by Bob")).to_be_visible()
    await expect(page.locator(".won")).to_have_text("Bob")
    await expect(page.get_by_label("Find a player")).to_have_value("typed")


async def test_only_the_owners_website_can_embed_the_pages_and_fetch_their_json(page, daemon):
    async def home(_):
        frame = f'<iframe src="{daemon.url}/leaderboard"></iframe>'
        return web.Response(text=frame, content_type="text/html")

    def website():
        app = web.Application()
        app.router.add_get("/", home)
        return LocalServer(app)

    fetch = "(url) => fetch(url).then((it) => it.json()).then((it) => it.total, () => 'refused')"
    # This tab is not the watched one, since it visits other sites and is refused on purpose.
    tab = await page.context.browser.new_page()
    async with website() as owners, website() as strangers:
        daemon.configure({"http": {"public-origins": [str(owners.make_url("/"))]}})
        await daemon.post("reload")
        for server, links, total in (owners, 1, 2), (strangers, 0, "refused"):
            await tab.goto(str(server.make_url("/")))
            assert await tab.frames[1].get_by_role("link", name="Bob").count() == links
            assert await tab.evaluate(fetch, f"{daemon.url}/leaderboard.json") == total
