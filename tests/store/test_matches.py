"""The contract for matches, ratings and coins, on every driver."""

import pytest
from msgspec.structs import replace

from daemon.core.features.coins.requests import CoinsMoved, TransferCoins
from daemon.core.model.records import Change, Standing
from daemon.core.model.storage import (
    LoadMatch,
    LoadProfile,
    ReadHistory,
    Request,
    Reservation,
    ReserveStakes,
    SaveMatch,
    SaveRating,
    Settlement,
)
from daemon.store.reads import RatingPoint, ReadMatches, ReadProfile, ReadRatingHistory
from tests.store.records import ANN, BOB, CAT, claim, uuid, void, win


async def fund(db, **coins):
    players = {"ann": ANN, "bob": BOB, "cat": CAT}
    await db.all(*(TransferCoins(key, players[key], n, 0.0) for key, n in coins.items()))


async def test_a_result_moves_both_ratings(db):
    assert await db.do(win(claim("m"))) == Settlement(
        (
            Change(ANN, 1000.0, 1016.0, Standing(1016.0, 1, experience=1, wins=1, kills=1)),
            Change(BOB, 1000.0, 984.0, Standing(984.0, 1, experience=1, losses=1, deaths=1)),
        ),
        {},
    )
    profile = await db.do(LoadProfile(ANN, "Annika", 61.0))
    assert profile.standings == {"sumo": Standing(1016.0, 1, experience=1, wins=1, kills=1)}


async def test_ratings_and_times_are_stored_unrounded(db):
    delta, at = 15.123456789012345, 1798187248.1234567
    await db.do(win(claim("m"), delta=delta, at=at))
    [point] = await db.query(ReadRatingHistory(ANN, "sumo", 1, 0, 10))
    assert point.rating == pytest.approx(1000 + delta, abs=3e-13)
    assert point.at == pytest.approx(at, abs=5e-7)


async def test_results_in_one_batch_build_on_each_other(db):
    _, second = await db.all(win(claim("a")), win(claim("b", (ANN, CAT)), delta=10.0))
    assert second.changes[0] == Change(
        ANN, 1016.0, 1026.0, Standing(1026.0, 2, experience=2, wins=2, kills=2)
    )


async def test_an_unrated_result_counts_but_gives_no_rating(db):
    settled = await db.do(win(claim("m"), delta=None))
    assert settled.changes[0] == Change(
        ANN, None, None, Standing(None, experience=1, wins=1, kills=1)
    )


async def test_a_result_that_arrives_twice_counts_once(db):
    result = win(claim("m"))
    _, second = await db.all(result, result)
    assert second == await db.do(result) == Settlement((), {})
    assert (await db.query(ReadProfile(ANN))).standings["sumo"].rating == 1016


async def test_a_batch_applied_again_is_answered_as_before(db):
    await fund(db, bob=100)
    ops = [
        ReserveStakes(claim("short", stake=100)),
        win(claim("a")),
        win(claim("b")),
        TransferCoins("late", ANN, 100, 0.0),
    ]
    batch = [Request(number, op) for number, op in enumerate(ops)]
    first = await db.apply(batch)
    assert await db.apply(list(batch)) == first
    *again, profile = await db.apply([*batch, Request(9, LoadProfile(ANN, "Annika", 0.0))])
    assert again == first
    assert (profile.value.coins, profile.value.standings["sumo"].rating) == (100, 1032)
    assert await db.query(LoadMatch("short")) is None


async def test_a_failed_batch_stores_nothing(db):
    with pytest.raises(TypeError):
        await db.all(win(claim("m")), TransferCoins("k", ANN, None, 0.0))
    assert await db.query(LoadMatch("m")) is None


async def test_open_matches_come_back_at_boot(db):
    running = replace(claim("open"), state="running", server="eu", attempt=1)
    await db.all(SaveMatch(claim("open")), SaveMatch(running), SaveMatch(claim("done")))
    await db.do(win(claim("done")))
    await db.do(SaveMatch(claim("done")))
    assert (await db.boot(99.0)).matches == (running,)
    assert (await db.query(LoadMatch("done"))).state == "finished"


async def test_stakes_are_all_reserved_or_none(db):
    await fund(db, ann=150, bob=100, cat=100)
    first, second = claim("a", stake=100), claim("b", (ANN, CAT), stake=100)
    assert await db.all(ReserveStakes(first), ReserveStakes(second)) == [
        Reservation((), {ANN: 50, BOB: 0}),
        Reservation((ANN,), {ANN: 50, CAT: 100}),
    ]
    assert await db.do(ReserveStakes(first)) == Reservation((), {ANN: 50, BOB: 0})
    assert (await db.boot()).matches == (first,)


async def test_a_cancelled_match_returns_its_stakes_and_is_in_no_history(db):
    await fund(db, ann=100, bob=100)
    match = claim("m", stake=100)
    _, settled = await db.all(ReserveStakes(match), void(match, "cancelled"))
    assert settled.balances == {ANN: 100, BOB: 100}
    assert await db.query(ReadHistory(ANN, 0, 10)) == await db.query(ReadMatches(0, 10)) == ()


async def test_a_played_result_replaces_an_automatic_one_even_into_debt(db):
    await fund(db, ann=100, bob=100)
    match = claim("m", stake=100)
    await db.all(ReserveStakes(match), win(match, delta=4.0, state="resolved"))
    await db.do(TransferCoins("spent", ANN, -150, 0.0))
    played = win(match, winner=1, at=90.0)
    settled = await db.do(played)
    assert settled.balances == {ANN: -150, BOB: 200}
    assert settled.changes[0] == Change(
        ANN, 1004.0, 984.0, Standing(984.0, 1, experience=1, losses=1, deaths=1)
    )
    [past] = await db.query(ReadHistory(ANN, 0, 10))
    assert (past.match, past.delta, past.coins) == (played.match, -16, -100)
    assert await db.query(ReadRatingHistory(ANN, "sumo", 1, 0, 2)) == (
        RatingPoint(90.0, 984.0, -16.0, "match", "m"),
        RatingPoint(90.0, 1000.0, -4.0, "reversal", "m"),
    )


async def test_voiding_reverses_one_match_and_keeps_later_ones(db):
    match = claim("a")
    await db.all(win(match, state="resolved", delta=3.0), win(match), win(claim("b"), delta=5.0))
    settled = await db.do(void(match))
    assert settled.changes[0] == Change(
        ANN, 1021.0, 1005.0, Standing(1005.0, 1, experience=1, wins=1, kills=1)
    )


@pytest.mark.parametrize(
    ("closed", "then"),
    [("finished", "resolved"), ("voided", "finished"), ("cancelled", "finished")],
)
async def test_other_changes_to_a_closed_match_are_ignored(db, closed, then):
    match = claim("m")
    await db.do(win(match) if closed == "finished" else void(match, closed))
    assert (await db.do(win(match, winner=1, state=then))).changes == ()
    assert (await db.query(LoadMatch("m"))).state == closed


async def test_payouts_that_are_not_the_pot_make_no_coins(db, caplog):
    await fund(db, ann=100, bob=100)
    match = claim("m", stake=100)
    _, settled = await db.all(ReserveStakes(match), replace(win(match), payouts={ANN: 500}))
    assert settled.balances == {ANN: 100, BOB: 100}
    assert "would not pay out its pot" in caplog.text
    assert (await db.do(win(claim("unreserved", stake=100)))).balances == {ANN: 100, BOB: 100}


async def test_transfers_are_safe_to_retry(db):
    deposit = TransferCoins("k", ANN, 70, 0.0)
    assert await db.all(deposit, deposit) == [CoinsMoved("moved", 70)] * 2
    assert await db.all(
        deposit,
        TransferCoins("k", ANN, 71, 0.0),
        TransferCoins("k", BOB, 70, 0.0),
        TransferCoins("out", ANN, -71, 0.0),
        TransferCoins("out", ANN, 0, 0.0),
        TransferCoins("out", ANN, -70, 0.0),
    ) == [
        CoinsMoved("moved", 70),
        CoinsMoved("key-reused", 70),
        CoinsMoved("key-reused", 0),
        CoinsMoved("insufficient", 70),
        CoinsMoved("moved", 70),
        CoinsMoved("moved", 0),
    ]


async def test_a_set_rating_is_journalled_once(db):
    order = SaveRating("k", ANN, "sumo", 1500.0, 1000.0, 5.0)
    assert await db.do(order) == Change(ANN, 1000.0, 1500.0, Standing(1500.0, seeded=True))
    await db.do(win(claim("m")))
    assert (await db.do(order)).standing.rating == 1516
    oldest = await db.query(ReadRatingHistory(ANN, "sumo", 1, 1, 10))
    assert oldest == (RatingPoint(5.0, 1500.0, 500.0, "admin", None),)


async def test_histories_are_paged_newest_first(db):
    await db.all(*(win(claim(f"m{n}", kit=f"kit{n % 2}"), at=100.0 - n) for n in range(6)))
    assert [past.match.id for past in await db.query(ReadHistory(BOB, 1, 2))] == ["m1", "m2"]
    assert [match.id for match in await db.query(ReadMatches(4, 9))] == ["m4", "m5"]
    assert [match.id for match in await db.query(ReadMatches(0, 2, "kit1"))] == ["m1", "m3"]
    assert await db.query(ReadHistory(BOB, 10**30, -1)) == ()


async def test_a_query_cannot_write(db):
    with pytest.raises(TypeError, match="Settle writes"):
        await db.query(win(claim("m")))


async def counted_wins(db, player):
    standings = (await db.query(ReadProfile(player))).standings.values()
    return sum(it.wins - it.friendly_wins for it in standings)


async def test_two_wins_a_day_count_against_one_opponent(db):
    await db.do(win(claim("a"), at=100.0))
    await db.all(*(win(claim(kit, kit=kit), at=200.0) for kit in "bcd"))
    await db.do(win(claim("e"), at=300.0))
    assert await counted_wins(db, ANN) == 2
    await db.all(win(claim("f", (ANN, CAT)), at=400.0), win(claim("g"), winner=1, at=400.0))
    assert (await counted_wins(db, ANN), await counted_wins(db, BOB)) == (3, 1)
    await db.all(*(win(claim(f"next-day-{n}"), at=86_550.0) for n in range(2)))
    assert await counted_wins(db, ANN) == 4
    await db.all(void(claim("e")), void(claim("next-day-0")))
    assert await counted_wins(db, ANN) == 3


async def test_a_teammate_is_no_opponent_for_the_limit_on_wins(db):
    for number in range(4):
        match = win(claim(f"m{number}", (ANN, uuid(number))), at=60.0 + number)
        mate = replace(match.match.participants[0], player=BOB)
        record = replace(match.match, participants=(*match.match.participants, mate))
        entries = (*match.entries, replace(match.entries[0], player=BOB))
        await db.do(replace(match, match=record, entries=entries))
    await db.do(win(claim("duel"), at=99.0))
    assert await counted_wins(db, ANN) == 5


async def test_a_search_for_a_rare_kit_gives_up_only_if_asked_to(db, monkeypatch):
    monkeypatch.setattr("daemon.store.ops.matches.MAX_SEARCHED", 2)
    kits = ["boxing", "sumo", "sumo", "boxing", "sumo"]
    await db.all(*(win(claim(f"m{n}", kit=kit), at=60.0 + n) for n, kit in enumerate(kits)))
    for latest_only, ids in (False, ["m3", "m0"]), (True, ["m3"]):
        found = await db.query(ReadMatches(0, 9, "boxing", latest_only=latest_only))
        assert [match.id for match in found] == ids
