import io
import sys

import pytest

from daemon.core.features.catalog import ACTIONS
from daemon.lab.network.player import player_id

DESTRUCTIVE = [
    "lock",
    "season rotate",
    "set-rating Ann sumo 1",
    "void {match}",
    "resolve {match}",
    "release Ann",
    "ban Ann",
    "refund Cat 1d",
    "reset Cat",
    "staff remove Ann",
    "tournament cancel",
    "erase Ann",
    "coins withdraw Ann 1",
]


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def row(outcome, start):
    assert outcome.code == 0, outcome.err
    return next(line.split() for line in outcome.out.splitlines() if line.strip().startswith(start))


async def test_status_lock_and_unlock(site, kitqueue):
    await site.lobby.join("Ann")
    await site.lobby.type("/queue sumo", "Ann")
    assert row(await kitqueue("status"), "Sumo")[:3] == ["Sumo", "open", "1"]
    assert (await kitqueue("status", "--json")).json["locked"] is False

    assert await kitqueue("lock") == (0, "All queues are locked.\n", "")
    assert (await kitqueue("status", "--json")).json["locked"] is True
    await kitqueue("unlock")
    await kitqueue("lock", "sumo")
    assert row(await kitqueue("status"), "Sumo")[:3] == ["Sumo", "locked", "0"]
    assert (await site.get("audit"))["items"][0]["actor"].startswith("api:cli:")


async def test_status_gives_the_seasons_end_in_its_zone(site, kitqueue):
    site.configure({"season": {"rotate-at": "2099-02-01 00:00", "time-zone": "Asia/Tokyo"}})
    await site.post("reload")
    assert "rotates on 2099-02-01 00:00 JST" in (await kitqueue("status")).out
    assert "ends on 2099-02-01 00:00 JST" in (await kitqueue("season", "show")).out


async def test_explain_names_the_reason(site, kitqueue):
    await site.lobby.join("Ann", "Bob", ip="192.0.2.7")
    await site.lobby.type("/queue sumo", "Ann", "Bob")
    outcome = await kitqueue("explain", "ann")
    assert row(outcome, "sumo")[-2:] == ["same-ip", "Bob"]
    assert "192.0.2.7" in outcome.out
    assert await kitqueue("explain", "Cy") == (1, "", 'No player "Cy" is online.\n')


async def test_a_match_is_reported_and_repaired(site, kitqueue):
    await site.lobby.join("Ann", "Bob")
    match = await site.lobby.play("Ann", "Bob")
    stats = row(await kitqueue("stats", "Ann"), "Sumo")
    assert stats[:6] == ["Sumo", "1", "1016", "Gold", "I", "1"]
    history = row(await kitqueue("history", "Bob"), "20")
    assert history[2:] == ["Sumo", "Ann", "loss", "-16", "–", match]
    first = await kitqueue("leaderboard", "sumo", "--limit", "1")
    assert ("Ann" in first.out, "Bob" in first.out, "--offset 1" in first.out) == (
        True,
        False,
        True,
    )
    await kitqueue("void", match)
    assert "voided" in row(await kitqueue("matches", "--state", "closed"), match)

    order = await site.lobby.fight("Ann", "Bob")
    await site.lobby.interrupt(order)
    assert "until" in row(await kitqueue("matches", "--state", "unfinished"), order.match)
    await kitqueue("resolve", order.match)
    assert (await kitqueue("history", "Ann", "--json")).json["items"][0]["outcome"] == "resolved"


async def test_a_season_is_rotated_and_looked_back_at(site, kitqueue):
    await site.lobby.join("Ann")
    await kitqueue("set-rating", "Ann", "sumo", "1400")
    rotated = await kitqueue("season", "rotate", "--keep", "0.5", "--wait")
    assert (rotated.code, rotated.out) == (0, "Season 2 has begun.\n")
    assert (await kitqueue("season", "rotate", "--season", "1")).code == 1

    assert row(await kitqueue("season", "list"), "2")[-1] == "–"
    assert row(await kitqueue("season", "show", "1", "--kit", "sumo"), "1")[:3] == [
        "1",
        "Ann",
        "1400",
    ]
    shown = (await kitqueue("season", "show", "--json")).json
    assert (shown["season"]["number"], shown["leaderboard"]["items"]) == (2, [])
    standings = (await kitqueue("stats", "Ann", "--json")).json["standings"]
    assert [each["rating"] for each in standings if each["kit"] == "sumo"] == [1200]


async def test_coins(site, kitqueue):
    await site.lobby.join("Ann")
    for key in ([], [], ["--key", "order-1"], ["--key", "order-1"]):
        await kitqueue("coins", "deposit", "Ann", "500", *key)
    await kitqueue("coins", "withdraw", "Ann", "100")
    assert (await kitqueue("coins", "withdraw", "Ann", "9999")).code == 1
    assert (await kitqueue("coins", "balance", "ann")).out == "Ann has 1,400 coins.\n"
    balance = (await kitqueue("coins", "balance", "ann", "--json")).json
    assert balance == {"player": player_id("Ann"), "name": "Ann", "coins": 1400}


async def test_release_ban_erase_and_drain(site, kitqueue):
    await site.lobby.join("Ann")
    await site.lobby.type("/queue sumo", "Ann")
    await kitqueue("release", "Ann")
    assert (await site.get("status"))["waiting"] == 0
    await kitqueue("ban", "Ann")
    assert "banned" in (await kitqueue("stats", "Ann")).out
    await kitqueue("unban", "Ann")
    assert "banned" not in (await kitqueue("stats", "Ann")).out
    await site.lobby.quit("Ann")
    await kitqueue("erase", "Ann")
    assert (await kitqueue("stats", "Ann")).code == 1

    await kitqueue("drain", "lobby")
    assert "draining" in row(await kitqueue("status"), "lobby")
    await kitqueue("drain", "lobby", "--undo")
    assert "draining" not in row(await kitqueue("status"), "lobby")


async def test_a_terminal_is_asked_before_anything_destructive(site, kitqueue, monkeypatch):
    await site.lobby.join("Ann", "Bob", "Cat", "Dan")
    await site.lobby.play("Cat", "Dan")
    match = (await site.lobby.fight("Ann", "Bob")).match
    for command in DESTRUCTIVE:
        monkeypatch.setattr(sys, "stdin", Keyboard("n\n"))
        outcome = await kitqueue(*command.format(match=match).split())
        assert (outcome.code, outcome.err.endswith("Nothing was changed.\n")) == (1, True), command
    assert (await site.get("audit"))["items"] == []


@pytest.mark.parametrize(("typed", "flags"), [("y\n", []), ("", ["--yes"])])
async def test_yes_goes_ahead(site, kitqueue, monkeypatch, typed, flags):
    monkeypatch.setattr(sys, "stdin", Keyboard(typed))
    await kitqueue("lock", *flags)
    assert (await site.get("status"))["locked"] is True


async def test_a_name_is_neither_markup_nor_a_path(site, kitqueue):
    name = "[/b][red]:cat:../?#%41\u202e"
    await site.lobby.join(name)
    await site.lobby.type("/queue sumo", name)
    for command in (
        ["set-rating", name, "sumo", "9"],
        ["stats", name],
        ["explain", name],
        ["leaderboard"],
    ):
        outcome = await kitqueue(*command)
        assert r"[/b][red]:cat:../?#%41\u202e" in outcome.out, outcome


async def test_a_negative_rating_is_not_taken_for_an_option(site, kitqueue):
    await site.lobby.join("Ann")
    assert (await kitqueue("set-rating", "Ann", "sumo", "-50", "-y")).code == 0
    assert (await kitqueue("leaderboard", "sumo", "--json")).json["items"][0]["rating"] == -50


async def test_nan_is_not_taken_for_the_default(site, kitqueue):
    outcome = await kitqueue("season", "rotate", "--keep", "nan")
    assert outcome.code != 0
    assert "keep" in outcome.err
    status = await site.get("status")
    assert (status["season"], status["rotating"]) == (1, False)


async def test_a_dry_run_lists_the_rewards_and_ends_no_season(site, kitqueue):
    await site.lobby.join("Ann", "Bob")
    await site.lobby.play("Ann", "Bob")
    site.configure(
        {"season": {"rewards": [{"places": 1, "coins": 7, "commands": ["fly {player}"]}]}}
    )
    await site.post("reload")
    listed = await kitqueue("season", "rotate", "--dry-run")
    assert row(listed, "Global") == ["Global", "1", "Ann", "7", "–", "fly", "Ann"]
    assert (await site.get("status"))["season"] == 1


async def test_a_match_is_started_among_named_players(site, kitqueue):
    await site.lobby.join("Ann", "Bob", "Cat")
    assert (await kitqueue("start-match", "sumo", "Ann, Bob", "Cat")).code == 0
    order = await site.lobby.started.get()
    assert [[each.name for each in side] for side in order.sides] == [["Ann", "Bob"], ["Cat"]]


async def test_a_cheater_is_banned_and_refunded_after_a_preview(site, kitqueue, monkeypatch):
    await site.lobby.join("Hax", "Vic")
    match = await site.lobby.play("Hax", "Vic")
    token = (await kitqueue("staff", "add", "Alex", "moderator", "--json")).json["token"]
    monkeypatch.setenv("KITQUEUE_TOKEN", token)
    monkeypatch.setattr(sys, "stdin", Keyboard("y\n"))
    outcome = await kitqueue("ban", "Hax", "reach", "hacks", "--refund", "1d")
    assert "Vic, Sumo: rating +16" in outcome.err
    assert "Wins of Hax taken back: 1." in outcome.out
    assert (
        "Hax, by staff:Alex: The ban has no end. Reason: reach hacks"
        in (await kitqueue("bans")).out
    )
    assert "reach hacks" in (await kitqueue("stats", "Hax")).out
    assert "voided" in (await kitqueue("match", match)).out
    assert match in (await kitqueue("matches", "--state", "closed", "--player", "vic")).out
    assert (
        "rating=+16" in (await kitqueue("audit", "log", "--player", "Vic", "--actor", "alex")).out
    )
    mistyped = await kitqueue("ban", "Hax", "7days")
    assert (mistyped.code, "30m" in mistyped.err) == (2, True)
    misplaced = await kitqueue("ban", "Hax", "reach", "7d")
    assert (misplaced.code, "before the reason" in misplaced.err) == (2, True)


@pytest.mark.parametrize("role", ["viewer", "moderator"])
async def test_each_role_against_every_command(site, kitqueue, monkeypatch, role):
    token = (await kitqueue("staff", "add", "Sam", role, "--json")).json["token"]
    monkeypatch.setenv("KITQUEUE_TOKEN", token)
    for declared in (action.declared for action in ACTIONS):
        outcome = await kitqueue(*declared.path, *declared.example.split())
        assert outcome.code in (0, 1), outcome
        is_refused = "may only look" in outcome.err or "is for an admin" in outcome.err
        assert is_refused == (declared.role not in ("viewer", role)), declared.name


async def test_rewards_are_listed_held_cancelled_and_sent_again(site, kitqueue):
    site.configure({"season": {"rewards": [{"places": 1, "commands": ["fly {player}"]}]}})
    await site.lobby.join("Ann", "Bob")
    await site.lobby.play("Ann", "Bob")
    await site.post("reload")
    await kitqueue("season", "rotate", "--wait")
    [reward] = (await kitqueue("reward", "list", "ann", "--json")).json["items"]
    await kitqueue("ban", "Ann")
    assert "Ann, held by a ban: /fly" in (await kitqueue("reward", "list", "--state", "held")).out
    assert "Ann is cancelled" in (await kitqueue("reward", "cancel", reward["id"])).out
    assert (await kitqueue("reward", "cancel", reward["id"])).code == 1
    assert "sent again" in (await kitqueue("reward", "resend", reward["id"])).out
    acts = [it["action"] for it in (await site.get("audit", player="Ann"))["items"]]
    assert acts == ["resend-reward", "cancel-reward", "ban"]


async def test_a_servers_console_must_say_yes(site, kitqueue, monkeypatch):
    monkeypatch.setenv("KITQUEUE_NEEDS_YES", "1")
    assert "add --yes" in (await kitqueue("lock")).err
    assert (await site.get("status"))["locked"] is False
    assert (await kitqueue("lock", "--yes")).code == 0
