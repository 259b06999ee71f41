"""A moderator's day: bans, refunds, previews, rewards, searches and tokens."""

import re

import pytest
from playwright.async_api import expect

from daemon.lab.network.player import player_id
from tests.web.browser.using import CLIPPED, PHONE, act, begin, button, card, confirm, log_in, row


@pytest.fixture
def joins_a_beat():
    return 0


async def visit(page, name):
    await page.goto(f"/#/players/{name}")
    await expect(card(page, "Matches")).to_be_visible()


async def search(page, **typed):
    for name, text in typed.items():
        await page.get_by_role("search").locator(f"[name={name}]").fill(text)
    await button(page, "Search").click()


async def rotate(page):
    await page.goto("/#/seasons")
    await act(page, page, "Rotate season")
    await expect(page.get_by_role("heading", name="Season 2 Open")).to_be_visible()


async def test_a_moderator_bans_and_refunds_in_one_dialog(admin, lobby):
    await lobby.join("Hax", "Ann", "Bob")
    for victim in "Ann", "Bob":
        await lobby.play("Hax", victim)
    await admin.get_by_role("link", name="Staff").click()
    dialog = await begin(admin, admin, "Add a token", name="Mo")
    await dialog.get_by_label("Role").select_option("moderator")
    await button(dialog, "Add a token").click()
    await expect(dialog.locator(".secret")).to_be_visible()
    token = await dialog.locator(".secret").inner_text()
    await button(dialog, "Close").click()
    await expect(row(card(admin, "Tokens"), "Mo")).to_contain_text("moderator")
    await button(admin, "Log out").click()

    await log_in(admin, token)
    await expect(admin.get_by_role("button")).to_have_text(["Log out"])
    await visit(admin, "Hax")
    offered = ["Ban", "Refund", "Undo refund", "Release", "Reset"]
    await expect(admin.locator(".heading button")).to_have_text(offered)
    dialog = await begin(admin, admin, "Ban", duration="7d", reason="<b>reach</b>", refund="1d")
    await expect(row(dialog, "Ann")).to_contain_text("+16")
    await expect(row(dialog, "Bob")).to_contain_text("+1")
    await confirm(dialog, "Ban")
    await expect(admin.get_by_role("heading", name="Hax Banned")).to_be_visible()

    await visit(admin, "Ann")
    await expect(card(admin, "Matches")).to_contain_text("voided")
    await admin.get_by_role("link", name="Bans").click()
    await expect(row(admin, "Hax")).to_contain_text(re.compile(r"until .*<b>reach</b>.*Mo"))
    await act(admin, row(admin, "Hax"), "Unban")
    await expect(admin.get_by_text("Nobody is banned.")).to_be_visible()


async def test_a_wrong_duration_is_explained_and_cannot_be_confirmed(admin, lobby):
    await lobby.join("Hax")
    await visit(admin, "Hax")
    dialog = await begin(admin, admin, "Ban", duration="7 days")
    await expect(dialog.locator(".field + .problem")).to_contain_text("7d")
    await expect(button(dialog, "Ban")).to_be_disabled()


async def test_a_preview_that_no_longer_holds_is_refused_with_a_new_one(admin, daemon, lobby):
    daemon.configure({"kits": {"sumo": {"stake": 100, "rounds-to-win": 3}}})
    await act(admin, admin, "Reload")
    await lobby.join("Ann", "Bob")
    for name in "Ann", "Bob":
        await visit(admin, name)
        await expect(admin.get_by_role("heading", name=name)).to_be_visible()
        await act(admin, admin, "Give coins", amount="100")
    order = await lobby.fight("Ann", "Bob")
    await admin.goto(f"/#/matches/{order.match}")
    dialog = await begin(admin, admin, "Resolve")
    await expect(row(dialog, "Ann")).to_contain_text("50%+100")

    fight = lobby.game.fights[order.match]
    fight.score[fight.side_of(player_id("Ann"))] = 2
    lobby.game.progress(fight)
    await lobby.settle()
    await button(dialog, "Resolve").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("Nothing was done")
    await expect(row(dialog, "Ann")).to_contain_text(re.compile(r"88%.*\+175"))
    await expect(row(dialog, "Bob")).to_contain_text(re.compile(r"12%.*\+25"))
    await confirm(dialog, "Resolve")
    await visit(admin, "Ann")
    await expect(admin.get_by_text("· 175 coins")).to_be_visible()


async def test_a_void_names_a_past_season_and_is_found_in_the_audit(admin, lobby):
    await lobby.join("Ann", "Bob")
    match = await lobby.play("Ann", "Bob")
    await rotate(admin)
    await admin.goto("/#/matches?state=closed")
    await search(admin, player="Nobody")
    await expect(card(admin, "Closed")).to_contain_text("Nobody")
    await search(admin, player="bob", server="lobby")
    await admin.get_by_role("link", name=match).click()
    await expect(row(card(admin, "Players"), "Ann")).to_contain_text("+16")
    dialog = await begin(admin, admin, "Void")
    await expect(dialog).to_contain_text(re.compile("season 1", re.IGNORECASE))
    await confirm(dialog, "Void")

    await admin.goto("/#/audit")
    await search(admin, player="Bob", action="void")
    await expect(admin.locator("tbody tr")).to_have_text([re.compile(rf"voidBob.*{match}.*16")])


async def test_winners_are_shown_before_a_rotation_and_their_rewards_after(admin, daemon, lobby):
    await lobby.join("Ace", "Rookie")
    prize = {"kits": ["sumo"], "places": "1-2", "coins": 500, "commands": ["crown {player}"]}
    daemon.configure({"season": {"rewards": [prize]}})
    await act(admin, admin, "Reload")
    await admin.goto("/#/seasons")
    dialog = await begin(admin, admin, "Rotate season")
    await expect(row(dialog, "Ace")).to_contain_text("#1 in Sumo500 coins, crown")
    await confirm(dialog, "Rotate season")
    await expect(admin.get_by_role("heading", name="Season 2 Open")).to_be_visible()
    await visit(admin, "Ace")
    await act(admin, admin, "Ban")

    await admin.get_by_role("navigation").get_by_role("link", name="Rewards").click()
    await expect(row(admin, "Rookie").filter(has_text="crown")).to_contain_text("owed")
    await admin.set_viewport_size(PHONE)
    assert await admin.evaluate(CLIPPED) == []
    await search(admin, player="Ace")
    await expect(row(admin, "Rookie")).to_have_count(0)
    await expect(row(admin, "500 coins")).to_contain_text("paid")
    await expect(row(admin, "crown")).to_contain_text("held")
    await act(admin, row(admin, "crown"), "Withhold")
    await expect(row(admin, "crown")).to_contain_text("cancelled")


async def test_a_former_name_opens_the_player_as_they_are_now(admin, lobby):
    await lobby.join("Ace")
    ace = lobby.game.players[player_id("Ace")]
    await lobby.quit("Ace")
    ace.name = "Newname"
    lobby.game.admit(ace)
    await lobby.settle()
    await lobby.type("/queue sumo", "Ace")

    await visit(admin, "Ace")
    await expect(admin.get_by_role("heading", name="Newname")).to_be_visible()
    await expect(admin.get_by_text("formerly ace")).to_be_visible()
    await expect(card(admin, "Now")).to_contain_text("queued on lobby")
    dialog = await begin(admin, admin, "Set rating")
    await dialog.get_by_label("Kit").select_option("sumo")
    await expect(dialog).to_contain_text("It is 1800 now.")


async def test_erasing_a_banned_player_keeps_the_ban_and_says_so(admin, lobby):
    await lobby.join("Hax")
    await visit(admin, "Hax")
    await act(admin, admin, "Ban")
    await lobby.quit("Hax")
    await expect(admin.get_by_role("heading", name="Hax Banned")).to_be_visible()
    dialog = await begin(admin, admin, "Erase")
    await expect(dialog).to_contain_text("Their ban stays in force")
    await confirm(dialog, "Erase")
    await admin.get_by_role("link", name="Bans").click()
    await expect(card(admin, "In force")).to_contain_text("Erased")
