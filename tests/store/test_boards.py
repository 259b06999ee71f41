"""The contract for leaderboards, on every driver."""

import random

from daemon.core.model.records import Leaderboard, Placing, shown
from daemon.core.model.storage import ReadLeaderboard, ReadStats
from daemon.store.reads import MAX_PAGE, ReadKits
from tests.store.records import ANN, BOB, CAT, DAN, claim, uuid, win


async def test_equal_shown_ratings_share_a_position(db):
    await db.all(win(claim("a"), delta=15.5), win(claim("b", (CAT, DAN)), delta=16.4))
    board = await db.query(ReadLeaderboard(1, "sumo", 0, 10))
    positions = {row.name: row.position for row in board.rows}
    assert positions == {"Annika": 1, "Catrin": 1, "Bobby": 3, "Danilo": 4}
    assert await db.query(ReadLeaderboard(1, "sumo", 4, 10)) == Leaderboard(4, ())


async def test_stats_have_the_global_row_then_each_kit(db):
    await db.all(
        win(claim("a"), delta=20.0),
        win(claim("b", (ANN, CAT), "archer"), winner=1, delta=10.0),
        win(claim("c", kit="classic"), delta=None),
    )
    assert await db.query(ReadStats(ANN, 1)) == (
        Placing(
            ANN, "Annika", None, 1005.0, 2, 2, experience=3, wins=2, losses=1, kills=2, deaths=1
        ),
        Placing(ANN, "Annika", "archer", 990.0, 2, 1, experience=1, losses=1, deaths=1),
        Placing(ANN, "Annika", "classic", None, None, experience=1, wins=1, kills=1),
        Placing(ANN, "Annika", "sumo", 1020.0, 1, 1, experience=1, wins=1, kills=1),
    )
    overall = await db.query(ReadLeaderboard(1, None, 0, 10))
    assert [row.player for row in overall.rows] == [CAT, ANN, BOB]
    assert await db.query(ReadKits(1)) == ("archer", "sumo")
    assert await db.query(ReadStats(ANN, 2)) == await db.query(ReadStats(DAN, 1)) == ()


async def test_pages_agree_with_sorting_through_mass_ties(db):
    rng = random.Random(1)
    ratings = {uuid(n): 1000.0 for n in range(2600)}
    players = list(ratings)
    for turn, deltas in enumerate([[16.0] * 9 + [1200.5], [0.2, 16.0, 32.0]]):
        rng.shuffle(players)
        results = []
        for n in range(0, len(players) // (1 + 3 * turn), 2):
            delta = rng.choice(deltas)
            ratings[players[n]] += delta
            ratings[players[n + 1]] -= delta
            results.append(win(claim(f"{turn}-{n}", players[n : n + 2]), delta=delta))
        await db.all(*results)

    rows = []
    for offset in range(0, len(players), 97):
        rows += (await db.query(ReadLeaderboard(1, "sumo", offset, 97))).rows
    ordered = sorted(map(shown, ratings.values()), reverse=True)
    assert {row.player: row.rating for row in rows} == ratings
    assert [shown(row.rating) for row in rows] == ordered
    assert [row.position for row in rows] == [ordered.index(rating) + 1 for rating in ordered]
    assert (await db.query(ReadStats(rows[-1].player, 1)))[1] == rows[-1]
    assert (await db.query(ReadLeaderboard(1, "sumo", 5, 10**6))).rows == tuple(
        rows[5 : 5 + MAX_PAGE]
    )
