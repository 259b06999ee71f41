"""The dashboard tells the truth about what is happening now."""

import re
import signal

import pytest
from playwright.async_api import expect

from tests.web.browser.using import CLIPPED, PHONE, act, begin, button, card, confirm, row
from tests.web.lobby import Lobby

TYPES = {
    "queue-types": {"ranked": {"name": "Ranked"}, "casual": {"name": "Casual", "rated": False}},
    "kit-defaults": {"types": ["ranked", "casual"]},
}
TEXT_UNDER_A_BUTTON = """[...document.querySelectorAll("tbody tr")].filter((row) => {
    const buttons = [...row.querySelectorAll("button")].map((it) => it.getBoundingClientRect());
    const cells = [...row.querySelectorAll("td:not(:has(button))")];
    const { top, bottom, right } = row.getBoundingClientRect();
    return buttons.some((it) => it.top < top || it.bottom > bottom || it.right > right + 1
        || cells.some((cell) => cell.getBoundingClientRect().right > it.left + 1));
}).map((it) => it.innerText)"""


@pytest.fixture
def joins_a_beat():
    return 0


async def reload_with(admin, daemon, keys):
    daemon.configure(keys)
    await act(admin, admin, "Reload")


async def test_a_type_and_a_kit_are_locked_and_a_row_lifts_the_lock_that_closes_it(admin, daemon):
    await reload_with(admin, daemon, TYPES)
    locks = card(admin, "Locks")
    ranked, casual = (
        admin.get_by_role("group", name=f"Sumo ({it})") for it in ("Ranked", "Casual")
    )
    await expect(casual).to_be_visible()
    for label in "Ranked (the type in every kit)", "Sumo (the kit in every type)":
        dialog = await begin(admin, locks.locator("header"), "Lock")
        await dialog.get_by_label("Kit").select_option(label=label)
        await confirm(dialog, "Lock")
        await expect(row(locks, label.split()[0])).to_be_visible()
        await expect(ranked).to_contain_text("Locked")

    await act(admin, row(locks, "Sumo"), "Unlock")
    await expect(casual).not_to_contain_text("Locked")
    dialog = await begin(admin, ranked, "Unlock")
    await expect(dialog).to_contain_text("Unlock Ranked (the type in every kit)?")
    await confirm(dialog, "Unlock")
    await expect(locks).to_contain_text("No type, kit or single queue is locked.")
    await expect(ranked).not_to_contain_text("Locked")


async def test_a_lopsided_queue_stands_out_even_after_a_restart(admin, daemon, lobby):
    wide = {"matchmaking-base-radius": 5000, "matchmaking-max-radius": 5000}
    port = int(daemon.url.rpartition(":")[2])
    await reload_with(admin, daemon, {"kits": {"sumo": {"elo": wide}}, "http": {"port": port}})
    await lobby.join("Ace", "Rookie")
    for _ in range(6):
        await lobby.play("Ace", "Rookie")
    worst = card(admin, "Slow or lopsided").locator("tbody tr").first
    await expect(worst).to_contain_text(re.compile(r"sumo Lopsided\d+s6 of 6", re.IGNORECASE))

    await daemon.stop()
    await expect(admin.get_by_role("alert")).to_be_visible()
    await daemon.start()
    await expect(admin.get_by_role("alert")).to_be_hidden()
    await expect(worst).to_contain_text(re.compile(r"Lopsided\d+s6 of 6"))


async def test_a_second_server_that_refuses_its_players_is_warned_of(admin, daemon):
    status = {"lobby_spawn": False, "region": "na"}
    async with Lobby(daemon.address, daemon.secret, "second", **status) as second:
        second.game.transfers = "ignored"
        await second.join("Ann")
        await second.type("/queue sumo", "Ann")
        await expect(card(admin, "Warnings")).to_contain_text("Players on second cannot queue")
        await expect(row(card(admin, "Servers"), "second")).to_contain_text("second na No lobby")


async def test_a_drained_server_that_dies_under_a_match_is_named_with_it(admin, daemon):
    async with Lobby(daemon.address, daemon.secret, "arena") as arena:
        await arena.join("Ann", "Bob")
        order = await arena.fight("Ann", "Bob")
        await act(admin, row(card(admin, "Servers"), "arena"), "Drain")
    await expect(card(admin, "Warnings")).to_contain_text(f"while it hosted {order.match} (")


async def test_a_hung_daemon_is_shown_within_seconds(admin, daemon):
    await expect(admin.get_by_text("Open", exact=True)).to_be_visible()
    await daemon.freeze()
    # The browser gives a request up after 30 s, so the notice must not have waited for that.
    await expect(admin.get_by_role("alert")).to_contain_text("does not answer", timeout=10_000)
    await expect(admin.get_by_text("Open", exact=True)).to_be_hidden()
    daemon.process.send_signal(signal.SIGCONT)
    await expect(admin.get_by_text("Open", exact=True)).to_be_visible()


async def test_a_reload_names_whose_waits_it_ended_and_a_needed_restart_stays(admin, daemon, lobby):
    await lobby.join("Ann")
    await lobby.type("/queue sumo", "Ann")
    daemon.configure({"kits": {"boxing": {}}, "store": {"realm": "other"}})
    dialog = await begin(admin, admin, "Reload")
    await button(dialog, "Reload").click()
    await expect(dialog).to_contain_text(re.compile(r"out of the queue for .*sumo.*Ann"))
    await admin.reload()
    await expect(card(admin, "Warnings")).to_contain_text("Restart the daemon: the new store.realm")


async def test_rows_hold_still_under_the_pointer(admin, lobby):
    await lobby.join("Ann", "Bob", "Cat", "Dan", "Eve", "Fay")
    first, second = await lobby.fight("Ann", "Bob"), await lobby.fight("Cat", "Dan")
    await admin.goto("/#/matches")
    target = button(row(admin, "Ann"), "Void")
    await target.hover()
    place = await target.bounding_box()

    await lobby.fight("Eve", "Fay")
    await lobby.finish(second, 0)
    await expect(admin.locator("tr[inert]", has_text="Cat")).to_be_visible()
    assert await target.bounding_box() == place
    await expect(admin.get_by_text("Eve")).to_be_hidden()

    await lobby.finish(first, 0)
    await admin.mouse.move(0, 0)
    await expect(admin.locator("tbody tr")).to_contain_text(["Eve"])
    await expect(admin.get_by_text("Cat")).to_be_hidden()


async def test_on_a_phone_no_button_is_cut_off_or_runs_into_its_row(admin, daemon):
    await admin.set_viewport_size(PHONE)
    name, status = "practice-arena-europe-west-02", {"region": "europe-west"}
    async with Lobby(daemon.address, daemon.secret, name, **status) as lobby:
        await lobby.join("W" * 16, "M" * 16)
        await lobby.fight("W" * 16, "M" * 16)
        for address, text in ("/#/", name), ("/#/matches", "W" * 16):
            await admin.goto(address)
            await expect(row(admin, text)).to_be_visible()
            assert await admin.evaluate(CLIPPED) == []
            assert await admin.evaluate(TEXT_UNDER_A_BUTTON) == []


async def test_chances_and_shares_add_up_to_100(admin):
    sums = await admin.evaluate("""async () => {
        const { chance, shares } = await import("./static/lib/format.js");
        const sum = (texts) => texts.reduce((all, text) => all + parseInt(text), 0);
        const steps = Array.from({ length: 2001 }, (_, step) => step);
        return steps.flatMap((step) => [
            sum([chance(step / 2000), chance(1 - step / 2000)]),
            sum(shares([step, step % 7, 1, 3])),
        ]);
    }""")
    assert set(sums) == {100}


async def test_a_kit_without_an_arena_is_shown_as_closed(admin, daemon):
    await reload_with(admin, daemon, {"kits": {"sumo": {}, "spleef": {"name": "Spleef"}}})
    await expect(admin.get_by_role("group", name="Spleef")).to_contain_text("Closed: no arena")
