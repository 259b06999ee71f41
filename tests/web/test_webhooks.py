"""How posts are written and delivered. The receiver is on loopback, and no pause is waited out."""

import re
import socket

import pytest
from msgspec.structs import replace

from daemon.config import load_settings, settings_from
from daemon.core.model.events import LockChanged, RotationBegan, SeasonBegan
from daemon.web.webhooks import discord, sender
from daemon.web.webhooks.news import news_of
from tests.web.receiver import stand_in
from tests.web.records import closed


async def test_json_tells_of_seasons_and_results_only(receiver):
    await receiver.hear(
        RotationBegan(1, 1), LockChanged(2, None, True), SeasonBegan(3, 2), closed()
    )

    ending, began, result = receiver.bodies
    assert ending == {"id": "season.ending:1", "event": "season.ending", "at": 1, "season": 1}
    assert began["id"] == "season.began:2"
    assert (result["id"], result["event"]) == ("match.finished:m1", "match.finished")
    assert [side["placing"] for side in result["match"]["sides"]] == [1, 2]
    assert result["ratings"][0] == {"player": "id-0", "before": 1000, "after": 1016}


@pytest.mark.parametrize(("chosen", "heard"), [("season", "season"), ("result", "match")])
async def test_a_hook_hears_only_its_events(receiver, chosen, heard):
    await receiver.hear(closed(), SeasonBegan(3, 2), events=[chosen])
    assert [body["event"].split(".")[0] for body in receiver.bodies] == [heard]


async def test_discord_lines(receiver):
    events = closed(), closed(placings=(2, 1)), closed(placings=(1, 1)), closed(state="voided")
    await receiver.hear(*events, format="discord")
    assert receiver.lines == [
        "**Sumo** · 🏆 Ann 1016 (+16) vs Bob 984 (-16)",
        "**Sumo** · 🏆 Bob 984 (-16) vs Ann 1016 (+16)",
        "**Sumo** · Ann 1016 (+16) vs Bob 984 (-16) · draw",
        "**Sumo** · Ann 1016 (+16) vs Bob 984 (-16) · voided",
    ]


async def test_a_name_can_neither_ping_nor_format(receiver):
    await receiver.hear(closed("@everyone <@&1>", "[x](http://a.test) __b__"), format="discord")

    (body,) = receiver.bodies
    assert body["allowed_mentions"] == {"parse": []}
    assert "@\u200beveryone \\<@\u200b&1\\>" in body["content"]
    assert r"\[x\]\(http\://a.test\) \_\_b\_\_" in body["content"]


async def test_discord_gets_few_posts_and_none_too_long(receiver):
    crowd = closed(*["😀" * 64] * 128)
    await receiver.hear(*[closed()] * 100, crowd, format="discord")

    assert len(receiver.lines) == receiver.outcomes["sent"] == 101
    assert len(receiver.bodies) <= 4
    assert max(discord.length(body["content"]) for body in receiver.bodies) <= discord.MESSAGE_LIMIT


async def test_rate_limits_are_honoured(receiver):
    receiver.replies = [
        (429, {"Retry-After": "2.5"}),
        (204, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.25"}),
        (204, {"X-RateLimit-Remaining": "3", "X-RateLimit-Reset-After": "9"}),
    ]
    await receiver.hear(closed(id="a"), closed(id="b"))

    assert [body["match"]["id"] for body in receiver.bodies] == ["a", "a", "b"]
    assert receiver.pauses == [2.5, 1.25]


@pytest.mark.parametrize(("asked", "pause"), [("nan", 1), ("-4", 1), ("soon", 1), ("1e9", 3600)])
async def test_a_senseless_pause_is_bounded(receiver, asked, pause):
    receiver.replies = [(429, {"Retry-After": asked})]
    await receiver.hear(closed())
    assert receiver.pauses == [pause]


async def test_a_failing_receiver_is_retried_then_given_up_on(receiver, caplog):
    receiver.replies = [(502, {})] * (len(sender.RETRY_SECONDS) + 1)
    await receiver.hear(closed(id="lost"), closed(id="next"))

    assert receiver.pauses == list(sender.RETRY_SECONDS)
    assert receiver.outcomes == {"failed": 1, "sent": 1}
    assert "status 502" in caplog.text
    assert "secret-part" not in caplog.text


async def test_nobody_listening_is_a_failure_like_any_other(receiver):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        receiver.url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        await receiver.hear(closed())
    assert receiver.outcomes == {"failed": 1}


async def test_a_redirect_is_not_followed(receiver):
    receiver.replies = [(307, {"Location": "/elsewhere"})]
    await receiver.hear(closed())
    assert (len(receiver.bodies), receiver.outcomes) == (1, {"failed": 1})


async def test_a_deleted_discord_hook_is_left_alone_for_a_while(receiver):
    receiver.replies = [(404, {})]
    await receiver.hear(closed(), format="discord")
    assert (len(receiver.bodies), receiver.pauses) == (1, [sender.REFUSED_PAUSE])


async def test_a_flood_drops_the_oldest_results_but_no_season(receiver, monkeypatch):
    monkeypatch.setattr(sender, "MAX_WAITING", 3)
    await receiver.hear(SeasonBegan(1, 2), *(closed(id=str(n)) for n in range(10)))

    assert [body["id"].split(":")[1] for body in receiver.bodies] == ["2", "7", "8", "9"]
    assert receiver.outcomes == {"sent": 4, "dropped": 7}


async def test_a_hook_that_a_reload_removed_hears_no_more(receiver):
    daemon = stand_in({"url": receiver.url})
    async with receiver.served_by(daemon) as webhooks:
        webhooks.on_event(closed())
        daemon.settings = settings_from({})
        webhooks.on_event(closed())
    assert receiver.bodies == []


async def test_only_discord_is_asked_to_confirm_and_gets_its_form_of_user_agent(receiver):
    receiver.url += "?thread_id=7"
    await receiver.hear(closed(), format="discord")
    await receiver.hear(closed())
    discord, other = receiver.requests
    assert dict(discord.query) == {"thread_id": "7", "wait": "true"}
    assert re.fullmatch(r"DiscordBot \(\S+, [\d.]+\)", discord.headers["User-Agent"])
    assert (other.query_string, other.headers["User-Agent"]) == ("thread_id=7", "kitqueue")


async def test_a_seasons_winners_are_announced_for_each_board_or_only_some(receiver):
    await receiver.hear(SeasonBegan(3, 2), events=["winners"])
    assert [(it["season"], it["kit"], len(it["winners"])) for it in receiver.bodies] == [
        (1, None, 3),
        (1, "sumo", 3),
    ]
    receiver.bodies.clear()
    await receiver.hear(SeasonBegan(3, 2), events=["winners"], kits=["sumo"], format="discord")
    [line] = receiver.lines
    assert line.startswith("👑 **Season 1, Sumo** · 1\\. @\N{ZERO WIDTH SPACE}P1 1499")


async def test_a_voided_match_has_no_winner(receiver):
    await receiver.hear(closed(state="voided", placings=(1, 2)), format="discord")
    assert receiver.lines == ["**Sumo** · Ann 1016 (+16) vs Bob 984 (-16) · voided"]


async def test_a_large_refund_does_not_flood_discord_but_json_gets_all_of_it(receiver):
    voids = [replace(closed(id=str(n), state="voided"), is_correction=True) for n in range(40)]
    await receiver.hear(*voids, closed(), replace(voids[0], at=200), format="discord")
    assert len(receiver.lines) == sender.CORRECTIONS_A_MINUTE + 2
    receiver.bodies.clear()
    await receiver.hear(*voids, replace(voids[0], at=200))
    assert len({body["id"] for body in receiver.bodies}) == 41


def test_the_texts_are_the_owners(tmp_path):
    (tmp_path / "config.yml").write_text("language: de", encoding="utf-8")
    (tmp_path / "lang").mkdir()
    texts = 'discord: {season-began: "&6Los, {season}!", season-ending: ""}'
    (tmp_path / "lang/de.yml").write_text(texts, encoding="utf-8")
    settings = load_settings(tmp_path / "config.yml")

    def text(event):
        return discord.text_of(news_of(event, settings), settings.lang.voice("", rgb=False))

    assert (text(SeasonBegan(1, 2)), text(RotationBegan(1, 1))) == ("Los, 2!", "")
    assert text(closed(placings=(1, 1))).endswith(settings.lang.texts["de"]["discord.draw"])
