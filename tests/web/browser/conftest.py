"""Chromium, and a real `kitqueue run` with a crowd playing on it."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.daemon_process import DaemonProcess
from tests.web import crowd
from tests.web.browser.using import log_in
from tests.web.lobby import NO_DELAYS, PATIENCE, Lobby

CROWD_KITS = ["nodebuff", "boxing", "archer"]
"""Sumo is left to the tests."""

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
async def daemon(tmp_path):
    players = crowd.names(60)
    crowd.seed(tmp_path, players, CROWD_KITS)
    async with (
        DaemonProcess(tmp_path, NO_DELAYS | {"http": {"public-leaderboard": True}}) as daemon,
        Lobby(daemon.address, daemon.secret, "crowd") as server,
        crowd.playing(server, players, CROWD_KITS),
    ):
        yield daemon


@pytest.fixture
async def lobby(daemon):
    """A second server, for the test's own players."""
    async with Lobby(daemon.address, daemon.secret) as lobby:
        yield lobby


@pytest.fixture
async def page(daemon):
    """Fails the test on a script error, a breach of the policy, or a request to anywhere else."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("Chromium is not on the PATH (Debian: apt-get install chromium).")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(base_url=daemon.url, locale="en-US")
        errors, logged, fetched = [], [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: logged.append(message.text))
        page.on("request", lambda request: fetched.append(request.url))
        yield page
        await browser.close()
    assert errors == []
    assert [text for text in logged if not text.startswith("Failed to load resource")] == []
    assert [url for url in fetched if not url.startswith(daemon.url)] == []


@pytest.fixture
async def admin(page, daemon):
    """The dashboard, logged in."""
    await log_in(page, daemon.admin_token)
    return page
