"""Refunds, bans and resets in the store, on each database. Each test ends by verifying it."""

import pytest
from msgspec.structs import replace

from daemon.core.features.coins.requests import TransferCoins
from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.features.staff import requests as staff
from daemon.core.model.records import BanRecord
from daemon.core.model.storage import ErasePlayer, LoadProfile, ReserveStakes, SaveAudit
from daemon.store.ops import paging, refunds
from daemon.store.reads import (
    FindBoosting,
    ReadAudit,
    ReadFormerNames,
    ReadMatches,
    ReadProfile,
    Verify,
)
from tests.store.records import ANN, BOB, CAT, DAN, claim, uuid, void, win


def audit(key, action="refund"):
    return SaveAudit(key, 500.0, "staff:Alex", action, ANN, {})


async def begin(db, refund="r"):
    plan = await db.query(staff.PlanRefund(ANN, 0.0))
    await db.do(staff.BeginRefund(refund, ANN, plan.matches, audit(refund)))
    return plan


async def complete(db, refund="r"):
    while not (step := await db.do(staff.AdvanceRefund(refund, 600.0, {}))).totals:
        assert len(step.closed) <= refunds.MATCHES_A_STEP
    return step.totals


async def rating(db, player):
    return (await db.query(ReadProfile(player))).standings["sumo"].rating


async def staked_wins(db, count):
    await db.all(*(TransferCoins(it, it, 1000, 0.0) for it in (ANN, BOB)))
    matches = [claim(f"m{n:03}", stake=10) for n in range(count)]
    await db.all(*map(ReserveStakes, matches))
    await db.all(*(win(match, delta=4.0, at=60.0 + n) for n, match in enumerate(matches)))


async def test_two_realms_and_a_crash_at_every_step_refund_once(url, daemons):
    if not url.startswith("postgres"):
        other = db = await daemons(url)
    else:
        db, other = await daemons(url, "eu"), await daemons(url, "us")
    await staked_wins(db, 25)
    await begin(db)
    await begin(other, "again")
    while open_ones := await db.query(staff.FindOpenRefunds()):
        await db.do(staff.AdvanceRefund(open_ones[0], 600.0, {}))
        await db.boot(600.0)
        await other.do(staff.AdvanceRefund(open_ones[-1], 600.0, {}))
    bob = await db.query(ReadProfile(BOB))
    assert (bob.coins, bob.standings["sumo"].rating, bob.standings["sumo"].losses) == (
        1000,
        1000,
        0,
    )
    rows = await db.query(ReadAudit(0, 9, BOB, "alex", "refunded"))
    assert sum(int(row.detail["coins"]) for row in rows) == 250
    assert await db.query(Verify()) == ()


async def test_an_undo_restores_only_what_the_refund_took(db):
    await staked_wins(db, 12)
    await begin(db)
    await db.do(void(claim("m011", stake=10), at=71.0))
    assert (await complete(db)).matches == 11
    undo = await db.query(staff.PlanUndo(ANN))
    assert {it.name: (it.rating_change, it.coins) for it in undo.plan.effects}["Bobby"] == (
        -44,
        -110,
    )
    begun = await db.all(*(staff.BeginUndo("r", audit(key, "undo-refund")) for key in "ab"))
    assert (begun, (await complete(db)).is_undone) == ([True, False], True)
    assert (await rating(db, BOB), (await db.query(ReadProfile(BOB))).coins) == (956, 890)
    assert await db.query(staff.PlanUndo(ANN)) is None


async def test_a_refund_in_the_middle_of_a_rotation_reaches_those_carried_and_not(db, monkeypatch):
    monkeypatch.setattr(paging, "SHARE_ROWS", 2)
    await db.all(*(win(claim(it[-4:], (ANN, it))) for it in (BOB, CAT, DAN)))
    await db.do(BeginRotation(1, 100.0, 0.5, {"sumo": 1000.0}))
    assert (await db.do(FinishRotation(1, 100.0, False))).rotation.carried == BOB
    await begin(db)
    await complete(db)
    while (await db.do(FinishRotation(1, 100.0, False))).rotation:
        pass
    assert [await rating(db, it) for it in (ANN, BOB, CAT, DAN)] == [1000] * 4


async def test_a_late_result_corrects_what_was_carried_over(db):
    await db.do(win(claim("m"), delta=4.0, state="resolved"))
    await db.all(BeginRotation(1, 100.0, 0.25, {"sumo": 1000.0}), FinishRotation(1, 100.0, False))
    await db.do(win(claim("m"), winner=1, at=200.0))
    assert (await rating(db, ANN), await rating(db, BOB)) == (996, 1004)


@pytest.mark.parametrize(("winner", "refunded", "undone"), [(0, 1000, 984), (1, 1016, 1016)])
async def test_a_late_result_of_a_refunded_match_is_kept(db, winner, refunded, undone):
    resolved = win(claim("m"), delta=4.0, state="resolved")
    await db.do(replace(resolved, match=replace(resolved.match, chance=0.75)))
    late = staff.CorrectRefunded(replace(win(claim("m"), winner), is_restored=True), ())
    assert await db.do(late) is None
    await begin(db)
    await complete(db)
    await db.all(late, late)
    assert await rating(db, BOB) == refunded
    await db.do(staff.BeginUndo("r", audit("undo", "undo-refund")))
    await complete(db)
    assert await rating(db, BOB) == undone


async def test_players_erased_during_a_refund_stay_erased(db):
    await db.all(*(win(claim(it[-4:], (ANN, it))) for it in (BOB, CAT)))
    await begin(db)
    await db.all(ErasePlayer(ANN, 550.0), ErasePlayer(BOB, 550.0))
    await db.all(staff.SaveBan(BanRecord(ANN, 560.0)), audit("late", "ban"))
    assert ((await complete(db)).matches, await rating(db, CAT)) == (2, 1000)
    stored = repr(
        [await db.query(it) for it in (ReadAudit(0, 99), ReadMatches(0, 9), staff.ReadBans(0, 9))]
    )
    assert (ANN in stored, "Annika" in stored, "Bobby" in stored) == (False, False, False)
    assert (await db.do(LoadProfile(ANN, "Annika", 700.0))).ban.player == ANN


async def test_too_many_wins_are_refused_whole(db, monkeypatch):
    monkeypatch.setattr(refunds, "MAX_REFUNDED", 2)
    await staked_wins(db, 3)
    assert await db.query(staff.PlanRefund(ANN, 0.0)) is None
    assert len((await db.query(staff.PlanRefund(ANN, 61.0))).matches) == 2


async def test_a_reset_and_the_end_of_a_ban(db):
    await db.do(win(claim("m")))
    await db.all(staff.SaveBan(BanRecord(ANN, 1.0, 50.0)), staff.SaveBan(BanRecord(BOB, 1.0, 90.0)))
    ended = await db.do(staff.EndBans(50.0))
    assert ([it.name for it in ended.freed], ended.next_end) == (["Annika"], 90.0)
    assert await db.do(staff.SaveReset("k", ANN, 100.0))
    assert (await rating(db, ANN), await rating(db, BOB)) == (1000, 984)


async def test_matches_are_searched_and_former_names_listed(db):
    on_eu = replace(claim("eu", (ANN, CAT), "boxing"), server='e"u')
    await db.all(win(claim("first")), win(on_eu, at=61.0), win(claim("last", (BOB, CAT)), at=62.0))
    searches = [
        ({"player": ANN}, ["eu", "first"]),
        ({"player": CAT, "kit": "sumo"}, ["last"]),
        ({"server": 'e"u'}, ["eu"]),
        ({"server": "e", "player": ANN}, []),
    ]
    for filters, expected in searches:
        assert [it.id for it in await db.query(ReadMatches(0, 9, **filters))] == expected
    for at, name in enumerate(("Ann", "Anna", "Annika"), 1):
        await db.do(LoadProfile(ANN, name, float(at)))
    assert await db.query(ReadFormerNames(ANN)) == ("anna", "ann")


@pytest.mark.parametrize(
    ("losses", "seconds", "is_ring"), [(3, 90, True), (1, 3, True), (1, 90, False)]
)
async def test_a_ring_of_alts_is_found_but_not_a_run_of_beaten_newcomers(
    db, losses, seconds, is_ring
):
    alts = [uuid(n) for n in range(8)]
    fed = [claim(f"{alt}{n}", (ANN, alt), at=100.0 * n) for alt in alts for n in range(losses)]
    honest = [win(claim(f"h{n}", (BOB, CAT), at=n), n % 2, at=n + 90.0) for n in range(20)]
    await db.all(*(win(it, at=it.claimed_at + seconds) for it in fed), *honest)
    found = await db.query(FindBoosting(0.0, 6, 0, 99))
    expected = {(ANN, alt, True) for alt in alts} if is_ring else set()
    assert {(it.winner.player, it.loser.player, "ring" in it.signs) for it in found} == expected


def two_a_side(match):
    seats = [replace(each, side=n // 2) for n, each in enumerate(match.participants)]
    position = replace(match.position, score=(0, 0))
    return replace(match, participants=tuple(seats), position=position)


async def test_a_ring_of_alts_is_found_in_a_team_kit(db):
    alts = [uuid(n) for n in range(8)]
    teams = [(ANN, BOB, *alts[n : n + 2]) for n in range(0, 8, 2)] * 3
    fed = [two_a_side(claim(f"m{n}", players, at=100.0 * n)) for n, players in enumerate(teams)]
    await db.all(*(win(it, at=it.claimed_at + 90) for it in fed))
    found = await db.query(FindBoosting(0.0, 6, 0, 99))
    rings = {(it.winner.player, it.loser.player) for it in found if "ring" in it.signs}
    assert rings == {(winner, alt) for winner in (ANN, BOB) for alt in alts}


async def test_an_undone_refund_hands_a_shared_win_to_the_teammates_refund(db):
    await db.do(win(two_a_side(claim("m", (ANN, BOB, CAT, DAN)))))
    await begin(db)
    await complete(db)
    plan = await db.query(staff.PlanRefund(BOB, 0.0))
    assert (plan.matches, plan.held) == ((), ("m",))
    await db.do(staff.BeginRefund("mate", BOB, (), audit("mate"), plan.held))
    await complete(db, "mate")
    for refund, restored in ("r", 0), ("mate", 1):
        await db.do(staff.BeginUndo(refund, audit(f"undo-{refund}", "undo-refund")))
        assert (await complete(db, refund)).matches == restored
