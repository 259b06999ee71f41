"""Who counts as a known player, on every database."""

import pytest
from msgspec.structs import replace

from daemon.core.model.records import Belief
from daemon.core.model.storage import Settle
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.skill import NEWCOMER, unpack
from daemon.store.reads import ReadProfile
from tests.store.records import ANN, BOB, claim, uuid, void, win

KNOWN = Belief(0.0, 60.0**2, 0.0, 60.0**2)


def duel(match_id, beliefs):
    """The first of two players wins a rated match that was paired by skill."""
    match = win(claim(match_id, tuple(beliefs))).match
    seats = tuple(replace(it, skill=beliefs[it.player]) for it in match.participants)
    match = replace(match, participants=seats, terms=replace(match.terms, by_skill=True))
    return Settle(match, entries_for(match), {})


async def skill_of(db, player):
    return unpack((await db.query(ReadProfile(player))).skill)


@pytest.mark.parametrize(("pairs", "stay_new"), [(0, False), (10, True)])
async def test_two_who_play_only_each_other_stay_new_unless_they_are_the_server(
    db, pairs, stay_new
):
    for number in range(pairs):
        await db.do(duel(f"old{number}", {uuid(number + 1): KNOWN, uuid(number + 101): KNOWN}))
    await db.all(*(duel(f"m{number}", {ANN: NEWCOMER, BOB: NEWCOMER}) for number in range(8)))
    assert [(await skill_of(db, it)).is_new for it in (ANN, BOB)] == [stay_new] * 2


async def test_an_undone_refund_uses_up_the_limit_again(db):
    result = duel("m", {ANN: KNOWN, BOB: NEWCOMER})
    await db.all(result, void(result.match))
    assert (await skill_of(db, ANN)).windfalls == {}
    journalled = tuple(replace(it, windfall=0.0) for it in result.entries)
    await db.do(replace(result, entries=journalled, is_restored=True))
    assert (await skill_of(db, ANN)).windfalls == {"sumo": 0.5}
    assert len((await skill_of(db, BOB)).references) == 1
