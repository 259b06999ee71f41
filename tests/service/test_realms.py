"""Two active daemons on one PostgreSQL."""

import re

import aiohttp
import pytest

from daemon.core.model.storage import LoadShared
from daemon.lab.network.player import player_id
from daemon.store.reads import Verify
from plugin_protocol import messages as m
from tests.service.books import query, standing
from tests.service.game_server import GameServer
from tests.service.pair import daemon_on


@pytest.fixture
async def daemons(tmp_path, postgres):
    url = postgres.new_database()
    async with (
        daemon_on(tmp_path / "eu", url, "eu") as eu,
        daemon_on(tmp_path / "us", url, "us") as us,
    ):
        yield eu, us


@pytest.fixture
async def lobbies(daemons):
    async with GameServer(daemons[0]) as eu, GameServer(daemons[1]) as us:
        yield eu, us


async def post(daemon, path, **body):
    headers = {"Authorization": f"Bearer {daemon.admin_token}"}
    async with aiohttp.request(
        "POST", f"{daemon.url}/api/v1/{path}", json=body, headers=headers
    ) as reply:
        assert reply.status == 200, await reply.text()


async def until_rated(lobby, name, rating):
    while str(rating) not in await lobby.ask(name, "/stats"):
        pass


async def test_a_player_who_moves_has_fresh_ratings(daemons, lobbies):
    eu, us = lobbies
    await eu.join("Ann", "Bob")
    start = await eu.fight("Ann", "Bob")
    # She moves on before the result is stored, and so is loaded with her old rating.
    eu.send(m.PlayerQuit(player=player_id("Ann")))
    await us.join("Ann", "Cat")
    await eu.win(start, "Bob")
    await until_rated(us, "Ann", 984)
    await us.win(await us.fight("Ann", "Cat"), "Ann")
    assert (await standing(daemons[0], "Ann")).rating == pytest.approx(1000.74, abs=0.01)


async def test_one_stake_is_not_spent_twice(daemons, lobbies):
    eu, us = lobbies
    for name in ("Ann", "Bob", "Cat"):
        await eu.coins(name, 100)
    await eu.join("Ann", "Bob")
    await us.join("Ann", "Cat")
    for lobby, opponent in zip(lobbies, ("Bob", "Cat"), strict=True):
        lobby.type("Ann", "/queue wager")
        lobby.type(opponent, "/queue wager")
    # Each daemon has had its chance once its clock has shown two seconds, or its match has started.
    for lobby in lobbies:
        await lobby.expect(m.MatchStart | m.ActionBars, is_a_start_or_a_wait)
    assert await us.coins("Ann") == 0
    assert sorted([await us.coins("Bob"), await us.coins("Cat")]) == [0, 100]
    assert sum(isinstance(each, m.ArenaOrder) for each in eu.heard + us.heard) == 1
    assert await query(daemons[0], Verify()) == ()


def is_a_start_or_a_wait(message):
    if isinstance(message, m.MatchStart):
        return True
    # A busy daemon skips draws, so any second from the second one on will do.
    return any(re.search(r"00:(?!0[01])\d\d", bar) for bar in message.bars.values())


async def test_a_lock_covers_both(daemons, lobbies):
    await lobbies[1].join("Ann")
    await post(daemons[0], "lock")
    assert (await daemons[1].logged("lock"))["locked"]
    assert "locked" in await lobbies[1].ask("Ann", "/queue sumo")


async def test_a_rotation_awaits_every_realms_matches_and_covers_both(daemons, lobbies):
    _, us = lobbies
    await us.join("Ann", "Bob")
    start = await us.fight("Ann", "Bob")
    await us.settle()
    await post(daemons[0], "seasons/rotate")
    await daemons[1].logged("season-ending")
    assert (await query(daemons[0], LoadShared())).season.number == 1
    await us.win(start, "Ann")
    for daemon in daemons:
        await daemon.logged("season-began")
    await us.settle()
    await us.win(await us.fight("Ann", "Bob"), "Ann")
    ann = await standing(daemons[0], "Ann")
    assert (ann.rating, ann.wins) == (1016, 2)
