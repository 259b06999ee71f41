"""Chromium, and a real `kitqueue run` with a crowd playing on it."""

import os
import shutil
import time

import pytest
from playwright.async_api import async_playwright, expect

from daemon.core.model.records import Standing
from daemon.lab.network.player import player_id
from daemon.store import SyncStore
from tests.support.daemon_process import DaemonProcess
from tests.web import crowd
from tests.web.browser.using import log_in
from tests.web.lobby import NO_DELAYS, PATIENCE, Lobby

CROWD_KITS = ["nodebuff", "boxing", "archer"]
"""Sumo is left to the tests."""
UNEVEN = {"Ace": 1800, "Rookie": 700}
"""These two have a past in Sumo, and the first is far the stronger."""

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def joins_a_beat():
    """How busy the crowd is. A module whose tests stop the daemon sets it to 0."""
    return 2


@pytest.fixture
async def daemon(tmp_path, joins_a_beat):
    players = crowd.names(60)
    crowd.seed(tmp_path, players, CROWD_KITS)
    with SyncStore(tmp_path / "data/kitqueue.db") as store:
        store.boot(time.time())
        for name, rating in UNEVEN.items():
            store.seed(player_id(name), name, {"sumo": Standing(rating, experience=100)})
    async with (
        DaemonProcess(tmp_path, NO_DELAYS | {"http": {"public-leaderboard": True}}) as daemon,
        Lobby(daemon.address, daemon.secret, "crowd", kits=[*CROWD_KITS, "sumo"]) as server,
        crowd.playing(server, players, CROWD_KITS, joins_a_beat=joins_a_beat),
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
