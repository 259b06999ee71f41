"""Rewards in the store: granted once, handed to one server, held, cancelled and sent again."""

import pytest

from daemon.core.features.rewards.requests import (
    Backlog,
    CancelReward,
    ConfirmRewards,
    FindOwed,
    Grant,
    GrantRewards,
    ReadBacklog,
    ReadOrders,
    ReadRewards,
    Recipient,
    ResendReward,
    TakeRewards,
)
from daemon.core.features.season.requests import BeginRotation, FinishRotation, ReadAwards
from daemon.core.features.staff.requests import LiftBan, SaveBan
from daemon.core.model.records import BanRecord, Prize
from daemon.core.model.storage import ErasePlayer, LoadProfile, SaveAudit, SaveRating
from daemon.store.ops import prizes
from daemon.store.reads import ReadAudit, ReadProfile
from tests.store.records import ANN, BOB, CAT

CROWN = ("crown {player}",)


def grant(player=ANN, occasion="7", **gift):
    place = {"board": "sumo", "title": "Sumo", "place": 1}
    won = Grant(source="cup", occasion=occasion, prize="first", player=player, **place, **gift)
    return GrantRewards((won,), 100.0)


async def take(db, server="lobby", player=ANN, **where):
    return await db.do(TakeRewards((Recipient(player, server, **where),), 200.0))


async def lines(db, server="lobby", **where):
    return [order.line for order in (await take(db, server, **where)).orders]


async def listed(db, **filters):
    return (await db.query(ReadRewards(0, 99, **filters))).rewards


async def states(db):
    return {reward.kind: reward.state for reward in await listed(db)}


async def test_a_prize_that_is_granted_twice_is_paid_once_and_in_order(db):
    commands = ("/keys %player% {kit}", "say {cup} {place}", "say {cup} {place}")
    twice = grant(coins=50, message="Cup {cup} in {kit}", commands=commands)
    await db.all(LoadProfile(ANN, "Ann", 1.0), twice, twice)
    await db.do(twice)
    profile = await db.query(ReadProfile(ANN))
    assert (profile.coins, profile.has_rewards) == (50, True)
    delivery = await take(db, is_host=True, name="Ann")
    assert [order.line for order in delivery.orders] == ["keys Ann sumo", "say 7 1", "say 7 1"]
    assert [(it.text, it.coins) for it in delivery.news] == [("Cup 7 in Sumo", 0), ("", 50)]
    keys = (*(it.key for it in delivery.orders), *(it.id for it in delivery.news))
    await db.do(ConfirmRewards(keys))
    assert [reward.state for reward in await listed(db)] == ["paid"] * 5
    assert not (await db.query(ReadProfile(ANN))).has_rewards


async def test_a_command_stays_with_the_server_that_was_handed_it(db):
    await db.do(grant(commands=CROWN))
    assert await db.do(FindOwed("", ("command",))) == (ANN,)
    [order] = (await take(db)).orders
    assert (await lines(db, "other"), await db.do(ReadOrders("other"))) == ([], ())
    assert await db.do(ReadOrders("lobby")) == (order,)
    assert await db.do(ReadBacklog(101.0)) == Backlog(handed={"lobby": 1}, overdue=1)
    assert await db.do(FindOwed("", ("command",))) == ()


async def test_a_command_that_needs_a_login_is_never_overdue_and_runs_on_the_players_server(db):
    await db.do(grant(commands=CROWN, needs_login=True))
    assert (await lines(db), await db.do(ReadBacklog(999.0))) == ([], Backlog())
    assert (await take(db, name="Ann")).waiting == (ANN,)
    assert await lines(db, is_host=True, name="Ann") == ["crown Ann"]


async def test_a_name_gives_way_to_the_uuid_only_once_another_account_has_taken_it(db):
    async def line_for(occasion):
        await db.do(grant(occasion=occasion, commands=CROWN))
        return (await lines(db))[0]

    await db.do(LoadProfile(CAT, "Quillon", 1.0))
    await db.do(LoadProfile(ANN, "Quillon", 2.0))
    assert await line_for("0") == f"crown {ANN}", "so soon after, either may have the name"
    await db.do(LoadProfile(ANN, "Quillon", 40 * 86400.0))
    assert await line_for("1") == "crown Quillon"
    await db.do(LoadProfile(BOB, "QUILLON", 3.0))  # The clock has been set back by 40 days.
    assert await line_for("2") == f"crown {ANN}"
    await db.do(LoadProfile(BOB, "Bob", 4.0))
    assert await line_for("3") == f"crown {ANN}"
    await db.do(LoadProfile(ANN, "Annika", 5.0))
    assert await line_for("4") == "crown Annika"


async def test_a_banned_players_rewards_are_held_until_the_ban_ends(db):
    await db.do(SaveBan(BanRecord(ANN, 0.0)))
    await db.do(grant(coins=50, message="Hi", commands=CROWN))
    nothing = await take(db, is_host=True, name="Ann")
    assert (nothing.orders, nothing.news, (await db.query(ReadProfile(ANN))).coins) == ((), (), 0)
    assert len(await listed(db, state="held")) == 3
    assert await db.do(ReadBacklog(999.0)) == Backlog(held=2)
    await db.do(LiftBan(ANN))
    assert (await take(db)).balances == {ANN: 50}
    assert await states(db) == {"coins": "paid", "message": "owed", "command": "owed"}
    await db.do(SaveBan(BanRecord(ANN, 0.0)))
    assert await db.do(ReadOrders("lobby")) == ()


async def test_staff_can_cancel_a_reward_and_send_it_again(db):
    await db.do(grant(coins=50, commands=CROWN))
    command, coins = (reward.id for reward in await listed(db))
    audit = SaveAudit("key", 1.0, "Mod", "cancel-reward", ANN, {})
    refused = await db.all(CancelReward(coins, audit), ResendReward(coins), CancelReward("none"))
    assert [(it.is_made, bool(it.reward)) for it in refused] == [(False, True)] * 2 + [(False,) * 2]
    assert await db.query(ReadAudit(0, 9)) == ()
    assert (await db.do(CancelReward(command, audit))).reward.state == "cancelled"
    assert (await lines(db), len(await db.query(ReadAudit(0, 9)))) == ([], 1)

    keys = []
    for server in "gone", "lobby", "lobby":
        assert (await db.do(ResendReward(command))).is_made
        keys += (order.key for order in (await take(db, server)).orders)
        if server == "lobby":
            await db.do(ConfirmRewards((keys[0],)))
    assert keys[0] == keys[1] != keys[2]
    assert await states(db) == {"coins": "paid", "command": "owed"}


async def test_the_list_is_filtered_and_paged_and_an_erasure_empties_it(db):
    await db.all(grant(coins=1), grant(BOB, coins=2), grant(occasion="8", coins=3))
    page = await db.query(ReadRewards(1, 1))
    assert (page.total, [reward.coins for reward in page.rewards]) == (3, [2])
    assert [it.coins for it in await listed(db, player=ANN, source="cup", occasion="7")] == [1]
    await db.do(ErasePlayer(ANN, 300.0))
    assert [reward.player for reward in await listed(db)] == [BOB]


async def test_everyone_who_ties_wins_across_pages_as_the_dry_run_said(db, monkeypatch):
    monkeypatch.setattr(prizes, "MAX_PAGE", 4)
    ratings = [1500.0, *[1200.0] * 9, 1100.0]
    players = [f"00000000-0000-0000-0000-{number:012}" for number in range(len(ratings))]
    await db.all(
        *(SaveRating(p, p, "sumo", r, 1000.0, 1.0) for p, r in zip(players, ratings, strict=True))
    )
    second = (Prize("sumo", "Sumo", (2, 3), (None, None), 10, None, ()),)
    promised = await db.query(ReadAwards(1, second))
    await db.all(BeginRotation(1, 5.0, 0.0, {}, second), FinishRotation(1, 6.0, False))
    paid = sorted((it.player, it.place) for it in await listed(db, state="paid"))
    assert paid == sorted((it.player, it.place) for it in promised)
    assert paid == [(player, 2) for player in players[1:10]]


@pytest.mark.parametrize("kit", ["sumo", None])
async def test_a_player_who_never_came_wins_only_where_nobody_else_has(db, kit):
    podium = ReadAwards(1, (Prize(kit, "Sumo", (1, 2), (None, None), 10, None, ()),))

    async def winners():
        return [award.player for award in await db.query(podium)]

    for player, rating in (ANN, 2100.0), (BOB, 1500.0), (CAT, 1100.0):
        await db.do(SaveRating(player, player, "sumo", rating, 1000.0, 1.0))
    assert await winners() == [ANN, BOB]
    await db.do(LoadProfile(CAT, "Cat", 1.0))
    assert await winners() == [CAT]
