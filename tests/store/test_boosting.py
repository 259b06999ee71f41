from msgspec.structs import replace

from daemon.core.model.storage import Settle
from daemon.store.ops import matches, paging
from daemon.store.reads import FindBoosting
from tests.store.records import ANN, BOB, CAT, DAN, claim, uuid, void, win


def series(name, players, winners, seconds, start=0.0, delta=16.0):
    return [
        win(
            claim(f"{name}{n}", players, at=start + 500 * n), w, delta, at=start + 500 * n + seconds
        )
        for n, w in enumerate(winners)
    ]


async def test_traded_wins_are_listed_and_honest_rivals_are_not(db, monkeypatch):
    monkeypatch.setattr(paging, "CHUNK", 7)
    traded = series("traded", (BOB, ANN), [1] * 7 + [0], 20)
    await db.all(
        *traded,
        *series("rivals", (CAT, DAN), [0, 1] * 15, 120),
        *series("stronger", (ANN, DAN), [0] * 9, 130),
        *series("few", (CAT, BOB), [0] * 5, 5),
        *series("unrated", (uuid(1), uuid(2)), [0] * 9, 5, delta=None),
    )
    worst, other = await db.query(FindBoosting(0.0, 6, 0, 10))
    assert (worst.winner.name, worst.loser.name) == ("Annika", "Bobby")
    assert (worst.signs, worst.wins, worst.matches, worst.short) == (
        ("one-sided", "short"),
        7,
        8,
        8,
    )
    assert (worst.median_seconds, worst.share_of_wins) == (20, 7 / 16)
    assert worst.latest_matches[:2] == ("traded7", "traded6")
    assert (other.loser.name, other.signs) == ("Danilo", ("one-sided",))

    await db.all(*(void(op.match) for op in traded[:3]))
    assert await db.query(FindBoosting(0.0, 6, 0, 10)) == (replace(other, share_of_wins=9 / 13),)
    assert await db.query(FindBoosting(2500.0, 6, 0, 10)) == ()
    monkeypatch.setattr(matches, "MAX_SURVEYED", 20)
    assert await db.query(FindBoosting(0.0, 6, 0, 10)) == ()


async def test_wins_traded_in_a_free_for_all_are_listed_and_an_honest_share_is_not(db):
    def brawl(name, players, winner, at):
        match = claim(name, players, at=at)
        placings = tuple(1 if side == winner else 2 for side in range(len(players)))
        return Settle(replace(match, state="finished", placings=placings, ended_at=at + 90), (), {})

    regulars = [uuid(n) for n in range(3)]
    await db.all(
        *(brawl(f"traded{n}", (BOB, ANN, CAT), 1, 100.0 * n) for n in range(8)),
        *(brawl(f"honest{n}", regulars, n % 4 // 3, 100.0 * n) for n in range(16)),
    )
    found = await db.query(FindBoosting(0.0, 6, 0, 10))
    assert {(it.winner.player, it.loser.player, it.wins) for it in found} == {
        (ANN, BOB, 8),
        (ANN, CAT, 8),
    }
