import re

from playwright.async_api import expect

from daemon.lab.network.player import player_id
from tests.web.browser.using import CLIPPED, PHONE, act, button, card
from tests.web.lobby import Lobby

HOSTILE = "<img src=x onerror=alert(1)>&amp;\"'</svg>#/?%" + "W" * 19


async def test_logging_in_as_a_reader_and_out(page, daemon):
    await page.goto("/")
    await page.get_by_label("Token").fill("not-the-token")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("not one of this daemon's tokens")

    await page.get_by_label("Token").fill(daemon.read_token)
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Read-only")).to_be_visible()
    await expect(page.get_by_role("button")).to_have_text(["Log out"])
    await page.reload()
    await button(page, "Log out").click()
    await page.reload()
    await expect(page.get_by_label("Token")).to_be_visible()


async def test_watching_a_queue_change_and_locking_it(admin, lobby):
    sumo = admin.get_by_role("group", name="Sumo")
    await expect(sumo).to_contain_text("0 waiting")
    await lobby.join("Ann", "Bob", ip="192.0.2.7")
    await lobby.type("/queue sumo", "Ann", "Bob")
    await expect(sumo).to_contain_text("2 waiting")
    await expect(sumo.locator(".ticket")).to_have_count(2)

    await button(sumo, "Lock").click()
    await button(admin, "Cancel").click()
    await lobby.type("/leavequeue", "Bob")
    await expect(sumo).to_contain_text("1 waiting")
    await act(admin, sumo, "Lock")
    await expect(sumo).to_contain_text(re.compile(r"Locked\s*0 waiting"))
    await act(admin, sumo, "Unlock")
    await expect(sumo).not_to_contain_text("Locked")
    await expect(card(admin, "Rating gap").get_by_role("img")).to_be_visible()


async def test_rotating_a_season_under_load(admin):
    await admin.get_by_role("link", name="Seasons").click()
    await act(admin, admin, "Rotate season")
    await expect(admin.get_by_role("heading", name="Season 2 Open")).to_be_visible()

    await card(admin, "Seasons").get_by_role("link", name="1").click()
    await expect(card(admin, "Season 1 leaderboard")).to_contain_text("62 ranked")
    await admin.get_by_role("link", name="Audit log").click()
    await expect(card(admin, "What staff did")).to_contain_text("api:dashboard")


async def test_a_seasons_end_is_shown_in_its_zone(admin, daemon):
    daemon.configure({"season": {"rotate-at": "2099-02-01 00:00", "time-zone": "Asia/Tokyo"}})
    await act(admin, admin, "Reload")
    await admin.get_by_role("link", name="Seasons").click()
    await expect(card(admin, "Seasons")).to_contain_text("Next on Feb 1, 2099, 12:00 AM GMT+9")


async def test_the_keyboard_keeps_its_place_while_the_page_changes(admin, lobby):
    sumo = admin.get_by_role("group", name="Sumo")
    await sumo.get_by_role("link").focus()
    await admin.keyboard.press("Tab")
    await lobby.join("Ann")
    await lobby.type("/queue sumo", "Ann")
    await expect(sumo).to_contain_text("1 waiting")
    await expect(button(sumo, "Lock")).to_be_focused()

    for key in ("Enter", "Tab", "Enter"):
        await admin.keyboard.press(key)
    await expect(button(sumo, "Unlock")).to_be_focused()


async def test_repairing_a_player_and_their_matches(admin, lobby):
    await lobby.join("Ann", "Bob")
    await lobby.play("Ann", "Bob")
    await lobby.interrupt(await lobby.fight("Ann", "Bob"))
    await admin.goto("/#/matches?state=unfinished")
    await act(admin, card(admin, "Unfinished"), "Resolve")
    await expect(admin.get_by_text("There are no unfinished matches.")).to_be_visible()

    await admin.get_by_role("link", name="Players").click()
    await expect(admin.get_by_role("searchbox")).to_have_count(1)
    await admin.get_by_role("searchbox").fill("ann")
    await admin.keyboard.press("Enter")
    await card(admin, "Found").get_by_role("link", name="Ann").click()
    await expect(card(admin, "Rating history").get_by_role("img")).to_have_accessible_name(
        "Their Sumo rating, now 1016."
    )
    await act(admin, admin.get_by_role("row").filter(has_text="win +16"), "Void")
    await expect(card(admin, "Season 1")).not_to_contain_text("1016")
    await act(admin, admin, "Set rating", rating="1500")
    await expect(card(admin, "Season 1")).to_contain_text("Diamond I")
    for verb, amount, balance in (("Give", 250, 250), ("Give", 250, 500), ("Take", 100, 400)):
        await act(admin, admin, f"{verb} coins", amount=str(amount))
        await expect(admin.get_by_text(f"· {balance} coins")).to_be_visible()

    await lobby.type("/queue sumo", "Ann")
    await expect(card(admin, "Now")).to_contain_text("alone")
    await act(admin, admin, "Release")
    await expect(card(admin, "Now")).to_contain_text("idle on lobby")
    await act(admin, admin, "Ban")
    await expect(admin.get_by_role("heading", name="Ann Banned")).to_be_visible()
    await lobby.quit("Ann")
    await act(admin, admin, "Erase")
    await expect(card(admin, "Everyone")).not_to_contain_text(player_id("Ann"))


async def test_trouble_is_shown_with_its_fix(admin, daemon):
    async with Lobby(daemon.address, daemon.secret, "arena", lobby_spawn=False, capacity=0):
        await expect(card(admin, "Warnings")).to_contain_text("arena has no lobby spawn")
        arena = admin.get_by_role("row").filter(has_text="arena")
        await act(admin, arena, "Drain")
        await expect(arena).to_contain_text("Draining")

    daemon.configure({"elo": {"k-factr": 8}})
    await button(admin, "Reload").click()
    await button(admin.get_by_role("dialog"), "Reload").click()
    await expect(admin.get_by_role("dialog")).to_contain_text("Did you mean k-factor?")
    await admin.keyboard.press("Escape")

    await admin.context.set_offline(True)
    await expect(admin.get_by_role("alert")).to_have_text("The daemon does not answer.")
    await expect(admin.get_by_role("group", name="Sumo")).to_be_visible()
    await admin.context.set_offline(False)
    await expect(admin.get_by_role("alert")).to_be_hidden()


async def test_a_hostile_name_stays_text_on_every_page_and_fits_a_phone(admin, daemon, lobby):
    # Without its kits the crowd rests, and cannot push this match off the first page.
    daemon.configure({"kits": {"sumo": {"name": "&c\\<script>x\\</script>"}}})
    await act(admin, admin, "Reload")
    await lobby.join(HOSTILE, "Bob")
    match = await lobby.play(HOSTILE, "Bob")
    await admin.goto(f"/#/players/{player_id(HOSTILE)}")
    await act(admin, admin, "Release")
    await lobby.type("/queue sumo", HOSTILE)
    await admin.goto(f"/#/players/{player_id('Bob')}")
    await expect(admin.get_by_role("heading", name="Bob")).to_be_visible()
    await act(admin, admin, "Ban", reason=HOSTILE)

    await admin.set_viewport_size(PHONE)
    pages = {
        "/#/": "<script>x</script>",
        "/#/kits/sumo": HOSTILE,
        "/#/players?prefix=%3Cimg": HOSTILE,
        f"/#/players/{player_id('Bob')}": HOSTILE,
        "/#/matches?state=closed": HOSTILE,
        "/#/seasons?kit=sumo": HOSTILE,
        "/#/audit": HOSTILE,
        "/#/bans": HOSTILE,
        f"/#/matches/{match}": HOSTILE,
        "/#/staff": "undo-refund",
        "/leaderboard?kit=sumo": HOSTILE,
    }
    for address, text in pages.items():
        await admin.goto("about:blank")
        await admin.goto(address)
        await expect(admin.locator("main")).to_contain_text(text)
        await expect(admin.locator("main img, main script")).to_have_count(0)
        width = await admin.evaluate("document.documentElement.scrollWidth")
        assert width <= PHONE["width"], address
        assert await admin.evaluate(CLIPPED) == [], address


async def test_a_payment_without_an_answer_is_pending_and_made_once(admin, lobby):
    await lobby.join("Ann")
    await admin.goto(f"/#/players/{player_id('Ann')}")

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await admin.route("**/deposit", lose_the_answer)
    await button(admin, "Give coins").click()
    dialog = admin.get_by_role("dialog")
    await dialog.get_by_label("Amount").fill("250")
    await button(dialog, "Give coins").click()
    await expect(admin.get_by_text("A payment of 250 coins is pending.")).to_be_visible()
    await dialog.get_by_label("Amount").fill("7")
    await button(dialog, "Give coins").click()
    await expect(dialog).to_contain_text("An earlier payment of 250 is pending.")
    await button(dialog, "Close").click()
    await button(admin, "Give coins").click()
    await expect(dialog.get_by_label("Amount")).to_have_value("250")
    await admin.unroute_all(behavior="wait")
    await button(dialog, "Give coins").click()
    await expect(dialog).to_be_hidden()
    await expect(admin.get_by_text("is pending")).to_have_count(0)
    await expect(admin.get_by_text("· 250 coins")).to_be_visible()

    await button(admin, "Give coins").click()
    await dialog.get_by_label("Amount").evaluate("input => input.removeAttribute('min')")
    await dialog.get_by_label("Amount").fill("0")
    await button(dialog, "Give coins").click()
    await expect(dialog.locator(".field + .problem")).to_contain_text("This must be a whole number")
