"""Who is on a board and with what global rating, as a season's rules change."""

import random

import pytest

from daemon.core.features.season.requests import BeginRotation, FinishRotation, SaveRules
from daemon.core.features.staff.requests import LiftBan, SaveBan
from daemon.core.model.records import BanRecord, Occurrence, RealmRules, SeasonRules
from daemon.core.model.storage import LoadShared, ReadLeaderboard, ReadStats, SaveRating, TendBoards
from daemon.store.ops import boards, paging, upkeep
from daemon.store.reads import Verify
from tests.store.records import ANN, BOB, CAT, DAN, claim, uuid, void, win

DAY = 86_400
STARTS = {"sumo": 1000.0, "boxing": 1000.0}


async def follow(db, starts=STARTS, **rules):
    async def change(session):
        [(season, earlier)] = (await boards.rules_by_season(session, None)).items()
        await upkeep.change_rules(session, season, earlier, SeasonRules(starts=starts, **rules))

    await db.write(change)


async def board(db, kit=None, season=1):
    return {
        it.player: it.rating for it in (await db.query(ReadLeaderboard(season, kit, 0, 9))).rows
    }


async def test_a_win_in_a_second_kit_raises_the_mean_and_a_void_restores_it(db):
    await follow(db)
    await db.do(SaveRating("k", ANN, "sumo", 1600.0, 1000.0, 0.0))
    assert await board(db) == {ANN: 1300}
    await db.do(win(match := claim("m", kit="boxing")))
    assert await board(db) == {ANN: 1308, BOB: 992}
    await db.do(void(match))
    assert await board(db) == {ANN: 1300}


async def test_only_todays_rated_queues_count_and_past_seasons_stay(db):
    await follow(db)
    await db.all(win(claim("a"), delta=30.0), win(claim("b", kit="boxing"), delta=6.0))
    await follow(db, {"fists": 1200.0, "boxing": 1000.0})
    assert await board(db) == {ANN: 1103, BOB: 1097}
    await follow(db, {"fists": 1200.0})
    assert await board(db) == {}
    await follow(db, total_from=500.0)
    assert await board(db) == {ANN: 536, BOB: 464}
    await db.all(BeginRotation(1, 90.0, 0.5, STARTS), FinishRotation(1, 99.0, True))
    await follow(db, STARTS | {"new": 1000.0}, placement_matches=9)
    assert await board(db) == {ANN: 536, BOB: 464}
    assert (await db.query(ReadStats(ANN, 2)))[0].rating == 1006


async def test_a_change_of_placement_matches_applies_to_everyone_at_once(db):
    await follow(db, placement_matches=5)
    await db.all(win(claim("a")), win(claim("b", (ANN, CAT))))
    await db.do(SaveRating("k", DAN, "sumo", 900.0, 1000.0, 0.0))
    [_, sumo] = await db.query(ReadStats(ANN, 1))
    assert (sumo.rated_matches, sumo.position, sumo.unlisted) == (2, None, "placing")
    for needed, listed in (1, {ANN, BOB, CAT, DAN}), (2, {ANN, DAN}), (3, {DAN}):
        await follow(db, placement_matches=needed)
        assert set(await board(db, "sumo")) == set(await board(db)) == listed


async def test_an_inactive_player_is_off_the_board_until_they_play(db):
    await follow(db, inactive_days=7)
    await db.all(win(claim("a"), at=0.0), win(claim("b", (ANN, CAT), "boxing"), at=3.0 * DAY))
    assert await db.do(TendBoards(7 * DAY - 600)) == 7 * DAY
    assert set(await board(db, "sumo")) == {ANN, BOB}
    await db.do(TendBoards(7.0 * DAY))
    await db.all(SaveBan(BanRecord(BOB, 0.0)), LiftBan(BOB))
    assert (await board(db, "sumo"), set(await board(db))) == ({}, {ANN, CAT})
    assert (await db.query(ReadStats(BOB, 1)))[1].unlisted == "inactive"
    await db.do(win(claim("c", (BOB, DAN)), at=8.0 * DAY))
    assert set(await board(db, "sumo")) == {BOB, DAN}
    await follow(db)
    assert set(await board(db, "sumo")) == {ANN, BOB, DAN}


async def test_a_crowd_goes_inactive_a_share_at_a_time(db, monkeypatch):
    monkeypatch.setattr(upkeep, "_HIDDEN_AT_ONCE", 3)
    await follow(db, inactive_days=1)
    await db.do(win(claim("a")))
    assert await db.do(TendBoards(2.0 * DAY)) == 2 * DAY
    assert await db.do(TendBoards(2.0 * DAY)) > 2 * DAY
    assert await board(db) == await board(db, "sumo") == {}


async def test_larger_boards_are_searched_for_inactive_players_less_often(db, monkeypatch):
    monkeypatch.setattr(upkeep, "_PLACES_PER_SECOND", 0.01)
    await follow(db, inactive_days=1)
    await db.all(win(claim("a"), at=0.0), win(claim("b", (CAT, DAN)), at=1.0))
    assert await db.do(TendBoards(float(DAY))) == pytest.approx(DAY + 400, abs=1)


async def test_the_global_rating_equals_its_definition_whatever_happens(db):
    rng, played, starts = random.Random(3), [], STARTS
    await follow(db)
    for number in range(60):
        if number % 10 == 9:
            starts = {kit: rng.choice([900.0, 1000.0]) for kit in rng.sample("abcd", 3)}
            await follow(db, starts, placement_matches=rng.randint(1, 3))
        elif played and rng.random() < 0.2:
            await db.do(void(played.pop(rng.randrange(len(played)))))
        else:
            played.append(claim(f"m{number}", rng.sample([ANN, BOB, CAT], 2), rng.choice("abcd")))
            await db.do(win(played[-1], delta=rng.uniform(1, 30)))
        assert await db.query(Verify()) == ()
    overall, *kits = await db.query(ReadStats(ANN, 1))
    ratings = starts | {it.kit: it.rating for it in kits if it.kit in starts}
    assert overall.rating == pytest.approx(sum(ratings.values()) / len(starts))


@pytest.mark.parametrize("seed", range(4))
async def test_boards_reworked_a_share_at_a_time_come_out_right_whatever_happens_between(
    db, monkeypatch, seed
):
    monkeypatch.setattr(paging, "SHARE_ROWS", 4)
    rng, played, shares = random.Random(seed), [], 0
    for number in range(60):
        if number % 7 == 3:
            starts = {kit: rng.choice([900.0, 1000.0]) for kit in rng.sample("abcd", 3)}
            await follow(db, starts, placement_matches=rng.randint(1, 2))
        elif played and rng.random() < 0.2:
            await db.do(void(played.pop(rng.randrange(len(played)))))
        else:
            pair = map(uuid, rng.sample(range(8), 2))
            played.append(claim(f"m{number}", list(pair), rng.choice("abcd")))
            await db.do(win(played[-1], delta=rng.uniform(1, 30)))
        if rng.random() < 0.5:
            await db.do(TendBoards(0.0))
        assert await db.query(Verify()) == ()
    while await db.do(TendBoards(0.0)) is not None:
        shares += 1
    assert shares > 1
    assert (await db.query(LoadShared())).rules.rework is None
    assert await db.query(Verify()) == ()


async def test_a_second_change_during_a_rework_still_brings_inactive_players_back(db, monkeypatch):
    await follow(db, inactive_days=1)
    await db.all(win(claim("a")), win(claim("b", (CAT, DAN))), TendBoards(9.0 * DAY))
    assert await board(db) == {}
    monkeypatch.setattr(paging, "SHARE_ROWS", 1)
    await follow(db)
    await follow(db, STARTS | {"new": 1000.0})
    await follow(db, STARTS | {"new": 1000.0}, due=5.0)
    while await db.do(TendBoards(9.0 * DAY)) is not None:
        pass
    assert set(await board(db)) == set(await board(db, "sumo")) == {ANN, BOB, CAT, DAN}


async def test_an_outage_over_the_end_of_a_season_makes_nobody_inactive(db):
    realm = RealmRules(1, None, (), STARTS, 1, 7, (), Occurrence(name="june", at=30.0 * DAY))
    await db.do(SaveRules("main", realm))
    await db.all(win(claim("old"), at=DAY), win(claim("new", (CAT, DAN)), at=29.0 * DAY))
    await db.all(BeginRotation(1, 60.0 * DAY, 0.0, STARTS), FinishRotation(1, 60.0 * DAY, False))
    assert set(await board(db, "sumo")) == {CAT, DAN}


async def test_a_kit_that_returns_after_a_rotation_counts_again(db):
    await follow(db)
    await db.do(win(claim("a")))
    await follow(db, {"boxing": 1000.0})
    await db.all(BeginRotation(1, 90.0, 0.5, STARTS), FinishRotation(1, 99.0, True))
    await follow(db)
    assert (await db.query(ReadStats(ANN, 2)))[0].rating == 1004


@pytest.mark.parametrize("player", [ANN, DAN], ids=["carried", "still to carry"])
@pytest.mark.parametrize("kit", ["sumo", "boxing"], ids=["played", "unplayed"])
@pytest.mark.parametrize("cause", ["admin", "straggler"])
async def test_a_change_in_the_middle_of_a_rotation_is_carried_over(
    db, monkeypatch, player, kit, cause
):
    monkeypatch.setattr(paging, "SHARE_ROWS", 2)
    await follow(db)
    await db.all(win(claim("a")), win(claim("b", (DAN, CAT))), BeginRotation(1, 90.0, 0.5, STARTS))
    assert ANN <= (await db.do(FinishRotation(1, 99.0, True))).rotation.carried < DAN
    if cause == "admin":
        await db.do(SaveRating("key", player, kit, 1200.0, 1000.0, 99.0))
    else:
        await db.do(win(claim("late", (player, CAT), kit), delta=184 if kit == "sumo" else 200))
    while (await db.do(FinishRotation(1, 99.0, True))).rotation:
        pass
    carried = {it.kit: it.rating for it in await db.query(ReadStats(player, 2))}
    overall = 1050 if kit == "sumo" else 1054
    assert carried == {"sumo": 1008, kit: 1100, None: overall}
    assert await db.query(Verify()) == ()


async def test_a_ban_that_ends_in_the_middle_of_a_rotation_puts_its_player_back(db, monkeypatch):
    monkeypatch.setattr(paging, "SHARE_ROWS", 2)
    await db.all(win(claim("a")), SaveBan(BanRecord(ANN, 0.0)), BeginRotation(1, 90.0, 0.5, STARTS))
    assert (await db.do(FinishRotation(1, 99.0, True))).rotation.carried >= ANN
    await db.do(LiftBan(ANN))
    assert await board(db, "sumo") == {ANN: 1016, BOB: 984}
    assert await db.query(Verify()) == ()
