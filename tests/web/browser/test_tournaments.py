"""The dashboard's page of tournaments, as a host uses it."""

import pytest
from playwright.async_api import expect

from tests.web import cups
from tests.web.browser.using import PHONE, act, begin, button, card, confirm, log_in
from tests.web.site import Site

NAMES = "Ann", "Bob", "Cat", "Dan"


@pytest.fixture
def stored():
    """The tournament that is in the store when the daemon starts, if any."""


@pytest.fixture
async def daemon(tmp_path, stored):
    if stored:
        cups.save(tmp_path, stored)
    site = Site(tmp_path)
    site.configure({"tournament": {"break-seconds": 0, "no-show-seconds": 3600}})
    async with site.leading():
        yield site


async def open_page(page, token):
    await log_in(page, token)
    await page.get_by_role("link", name="Tournaments").click()


async def test_a_host_runs_a_tournament_from_sign_up_to_its_winner(page, daemon):
    await daemon.lobby.join(*NAMES)
    await open_page(page, daemon.secret("admin.token"))
    dialog = await begin(page, page, "Host")
    await dialog.get_by_label("Kit").select_option(label="Boxing")
    await confirm(dialog, "Host")
    await daemon.lobby.type("/tournament join", *NAMES)
    await expect(card(page, "Entrants").get_by_role("link")).to_have_text(NAMES)

    await act(page, page, "Start")
    bracket = card(page, "Bracket")
    await expect(bracket.get_by_text("playing now")).to_have_count(2)
    orders = [await daemon.lobby.started.get() for _ in range(2)]
    await daemon.lobby.finish(next(it for it in orders if it.sides[0][0].name == "Ann"), 0)
    await expect(bracket.locator(".won")).to_have_text("Ann")

    # Dan has lost to Ann, and Bob is still playing Cat.
    for name, label in ("Dan", "Advance"), ("Bob", "Disqualify"):
        await bracket.get_by_role("link", name=name).first.click()
        await expect(card(page, "Entrant")).to_contain_text(name)
        await act(page, card(page, "Entrant"), label)
    await expect(card(page, "Entrant")).to_contain_text("Disqualified")
    await bracket.get_by_role("link", name="Dan").first.click()
    await expect(card(page, "Entrant")).to_contain_text("Dan")
    await act(page, card(page, "Entrant"), "Advance")
    await expect(page.get_by_text("Won by Dan, out of 4 entrants.")).to_be_visible()
    await expect(button(page, "Host")).to_be_visible()


@pytest.mark.parametrize("stored", [cups.made_up([f"P{n}" for n in range(1024)], 0)])
async def test_a_reader_finds_one_of_1024_entrants_on_a_phone(page, daemon):
    await page.set_viewport_size(PHONE)
    await open_page(page, daemon.secret("read.token"))
    await expect(card(page, "Group 1").get_by_role("link")).to_have_count(32)

    await page.get_by_label("Find an entrant").fill("p1")
    await page.keyboard.press("Enter")
    await expect(card(page, "Group 17").locator("mark")).to_have_text("P1")
    await expect(page.get_by_role("button")).to_have_text(["Log out", "Search"])
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await page.get_by_role("link", name="Finals").click()
    await card(page, "Finals").get_by_role("link", name="Group 32").click()
    await expect(card(page, "Group 32")).to_be_visible()
