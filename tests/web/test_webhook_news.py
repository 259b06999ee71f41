"""Which news a real daemon posts."""

import contextlib
from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from daemon.config import settings_from
from daemon.core.features.tournament.events import TournamentEnded
from daemon.core.rating.ranks import Ladder
from daemon.store.reads import RatingPoint
from daemon.web.webhooks.lookups import is_new_best
from tests.web import cups
from tests.web.site import Site

RANKS = [{"name": name, "from": lowest, "divisions": 1} for name, lowest in
         (("Wood", 0), ("Iron", 1010), ("Gold", 1025))]  # fmt: skip
LADDER = Ladder(settings_from({"ranks": RANKS}).config.ranks)


@pytest.fixture
def running(tmp_path, receiver):
    """Runs a daemon with one webhook. When the block ends, its posts have arrived."""

    @contextlib.asynccontextmanager
    async def run(hook, **keys):
        site = Site(tmp_path)
        site.configure({"webhooks": [{"url": receiver.url, "format": "discord", **hook}], **keys})
        async with site.leading():
            yield site

    return run


def announced(*steps, needed=1):
    """Takes ratings after matches, or pairs of a cause and a rating. Returns the new bests."""
    history, rating = [], 1000
    for number, step in enumerate(steps):
        cause, after = step if isinstance(step, tuple) else ("match", step)
        history.append(RatingPoint(number, after, after - rating, cause, str(number)))
        rating = after
    return [it.rating for it in history if is_new_best(history, it.match, LADDER, needed)]


def test_only_a_new_best_of_the_season_counts():
    assert announced(1016, 1000, 1016, 1030, 1012, 1031) == [1016, 1030]
    assert announced(990, 1005) == []
    assert announced(1016, ("reversal", 1000), 1017) == [1016]
    assert announced(("season", 1030), 1020, 1031) == []
    assert announced(("admin", 1030), 1020, 1031, needed=5) == []


def test_a_peak_during_the_placement_matches_does_not_count():
    assert announced(1016, 1030, 1015, 1031, needed=3) == [1015, 1031]
    assert announced(1016, ("reversal", 1000), 1016, needed=2) == []
    assert announced(("import", 1005), 1020, needed=5) == [1020]


async def test_a_rank_is_not_announced_again_after_a_restart(running, receiver):
    for winner, loser in ("Ann", "Bob"), ("Cat", "Ann"), ("Ann", "Dan"):
        async with running({"events": ["rank"], "kits": ["sumo"]}, ranks=RANKS) as site:
            await site.lobby.join(winner, loser)
            await site.lobby.play(winner, loser)
            ann = (await site.get("players/Ann"))["standings"][1]
    assert ann["rank"]["name"] == "Iron"
    assert receiver.lines == [f"⬆️ {name} reached **Iron** in Sumo." for name in ("Ann", "Cat")]


async def test_no_rank_is_announced_before_a_player_is_placed(running, receiver):
    async with running({"events": ["rank"]}, ranks=RANKS, season={"placement-matches": 2}) as site:
        await site.lobby.join("Ann", "Bob", "Cat")
        await site.lobby.play("Ann", "Bob")
        await site.lobby.play("Ann", "Cat")
    assert receiver.lines == ["⬆️ Ann reached **Gold** in Sumo."]


async def test_tournaments_are_posted_and_logged(running, receiver, caplog):
    caplog.set_level("INFO")
    async with running({"events": ["tournament"], "kits": ["sumo"]}, **cups.NO_BREAKS) as site:
        await site.lobby.join("Ann_1", "Bob")
        await cups.begin(site, "Ann_1", "Bob")
        async with site.awaiting(TournamentEnded):
            await cups.win_next(site.lobby, "Ann_1")
        for kit in "boxing", "sumo":
            await site.post("tournament/host", kit=kit)
            await site.post("tournament/cancel")

    opened, won, _, cancelled = receiver.lines
    assert opened.startswith("⚔️ **A Sumo tournament begins <t:")
    assert won == "🏆 Ann\\_1 won the **Sumo tournament**, out of 2 entrants!"
    assert cancelled == "The Sumo tournament is off: staff called it off."
    assert "sumo: a tournament of 2 entrants was won by Ann_1" in caplog.text
    assert "boxing: a tournament was cancelled (staff)" in caplog.text


class Later(SimpleNamespace):
    """Stands for a daemon, but looks at its queues as if `seconds` had passed."""

    def __getattr__(self, name):
        return getattr(self.daemon, name)

    async def inspect(self, view):
        return await self.daemon.inspect(lambda core, now: view(core, now + self.seconds))


async def test_the_top_ten_is_posted_once_a_day_in_the_owners_zone(running, receiver):
    def berlin(text):
        return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin")).timestamp()

    hook = {"events": ["top"], "top-at": "20:30", "format": "json"}
    async with running(hook, season={"time-zone": "Europe/Berlin"}) as site:
        names = [f"P{number}" for number in range(12)]
        await site.lobby.join(*names)
        for number, name in enumerate(names):
            await site.post(f"players/{name}/rating", kit="sumo", rating=2000 - 50 * number)
        await site.post("players/P0/ban")
        async with receiver.served_by(site.daemon) as webhooks:
            # It starts after one day's time, and later its clock is set back. Summer begins too.
            for time in "26 20:31", "27 20:29", "27 20:30", "27 20:00", "27 20:31", "28 20:30":
                await webhooks.look(berlin(f"2027-03-{time}"))

    ids = [body["id"] for body in receiver.bodies]
    assert ids == ["leaderboard.top:2027-03-27:", "leaderboard.top:2027-03-28:"]
    assert [row["name"] for row in receiver.bodies[0]["top"]] == names[1:11]


async def test_a_narrowed_hook_gets_the_top_of_each_of_its_kits(running, receiver):
    async with running({"events": ["top"], "kits": ["sumo", "boxing"]}) as site:
        await site.lobby.join("Ann", "Bob")
        await site.lobby.play("Ann", "Bob")
        async with receiver.served_by(site.daemon) as webhooks:
            await webhooks.look(1e9)
            await webhooks.look(1e9 + 3 * 86400)
    assert receiver.lines == ["📊 **Today's top ten: Sumo**", "1\\. Ann 1016", "2\\. Bob 984"]


async def test_a_lone_player_is_posted_after_a_minute_and_at_most_so_often(running, receiver):
    kits = {"sumo": {"name": "Sumo"}, "axe": {"name": "Axe"}, "bow": {"name": "Bow"}}
    kits["secret"] = {"name": "Secret", "teaser": False}
    async with running({"events": ["waiting"], "waiting-every-minutes": 10}, kits=kits) as site:
        later = Later(daemon=site.daemon, seconds=0)

        async def look(seconds):
            later.seconds = seconds
            await webhooks.look(1)

        async with receiver.served_by(later) as webhooks:
            await site.lobby.join("Ann", "Bob", "Cat")
            await site.lobby.type("/queue secret", "Ann")
            await look(100)
            await site.lobby.type("/queue axe", "Bob")
            await look(30)
            await site.lobby.type("/queue sumo", "Ann")
            await site.lobby.type("/leavequeue", "Bob")
            await look(61)
            await site.lobby.type("/queue bow", "Cat")
            await look(600)
            await look(700)
            await look(7000)

    assert receiver.lines == [
        "👋 Ann is waiting for a match in **Sumo**.",
        "👋 Cat is waiting for a match in **Bow**.",
    ]


async def test_bans_and_refunds_are_posted_whatever_the_hooks_kits(running, receiver):
    async with running(
        {"events": ["ban", "refund", "rank"], "kits": ["sumo"]}, ranks=RANKS
    ) as site:
        await site.lobby.join("Hax", "Vic")
        await site.lobby.play("Hax", "Vic")
        await site.post("players/Hax/ban", duration="7d", reason="**reach** @everyone")
        await site.post("players/Hax/refund", duration="1d")
        await site.post("players/Hax/unban")
        await site.post("players/Hax/undo-refund")
        await site.post("players/Vic/ban")

    # The rank may or may not be looked up before the ban, but getting it back is no new best.
    assert sum("reached" in line for line in receiver.lines) <= 1
    assert [line for line in receiver.lines if "reached" not in line] == [
        "🔨 api banned Hax for 7d. \\*\\*reach\\*\\* @\N{ZERO WIDTH SPACE}everyone",
        "↩️ api took back wins of Hax. Matches: 1. Players refunded: 1.",
        "The ban of Hax is over.",
        "↪️ api undid a refund, so Hax has those wins again. Matches: 1.",
        "🔨 api banned Vic.",
    ]


async def test_a_renamed_command_is_renamed_in_the_post_too(running, receiver):
    async with running({"events": ["tournament"]}, commands={"tournament": ["cup"]}) as site:
        await site.post("tournament/host", kit="sumo")
    assert "`/cup join`" in receiver.lines[0]
