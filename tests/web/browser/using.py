"""Short ways to use the dashboard as a person does."""

from playwright.async_api import expect

PHONE = {"width": 360, "height": 740}
CLIPPED = """[...document.querySelectorAll(".scroll")]
    .filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.innerText)"""
"""This script gives the text of each list that is cut off at the side."""


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def row(within, text):
    return within.get_by_role("row").filter(has_text=text)


async def log_in(page, token):
    await page.goto("/")
    await page.get_by_label("Token").fill(token)
    await button(page, "Log in").click()
    await expect(page.get_by_role("heading", name="Queues")).to_be_visible()


async def begin(page, within, label, **fields):
    """Opens an action's dialog and fills it in. Returns the dialog."""
    await button(within, label).click()
    dialog = page.get_by_role("dialog")
    for name, value in fields.items():
        await dialog.locator(f"[name={name}]").fill(value)
    return dialog


async def confirm(dialog, label):
    """Confirms an action, and closes its answer if that stays on show."""
    await button(dialog, label).click()
    await expect(button(dialog, label)).to_be_hidden()
    if await dialog.is_visible():
        await button(dialog, "Close").click()


async def act(page, within, label, **fields):
    await confirm(await begin(page, within, label, **fields), label)
