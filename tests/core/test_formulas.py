import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from daemon.config import owner_plain, settings_from
from daemon.core.model.records import MatchRecord, Participant, Position, Terms
from daemon.core.rating.evaluator import first_side_chance, position_chance, round_chance
from daemon.core.rating.models import change_by_chance, newcomer_factor, rating_change
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.ranks import Ladder
from daemon.core.rating.stakes import payouts_for

ELO = Terms(True, "elo", 32, 1, 500, 1000, 1, 0, "forfeit")
LONG = replace(ELO, model="match-length", newcomer_boost=5, rounds_to_win=7)


def record(sides, terms=ELO, parties=(), **fields):
    """`sides` holds ratings. The players are called 0, 1, 2 … in that order."""
    seats = [(side, rating) for side, ratings in enumerate(sides) for rating in ratings]
    participants = tuple(
        Participant(str(n), str(n), side, rating, 500, 0 if n in parties else None)
        for n, (side, rating) in enumerate(seats)
    )
    start = MatchRecord(
        "m", "kit", 1, "finished", terms, participants, Position((0,) * len(sides)), 0
    )
    return replace(start, **fields)


def deltas(match):
    return [entry.delta for entry in entries_for(match)]


def test_the_customers_example():
    assert change_by_chance(4.4, 6.1, 0.75) == pytest.approx(1.775)
    assert change_by_chance(6.1, 4.4, 0.25) == pytest.approx(-1.775)


def test_match_length_sizes_for_a_lead_of_100_at_first_to_7():
    assert rating_change(LONG, 100, 1) == pytest.approx(4.49, abs=0.005)
    assert rating_change(LONG, 100, 0) == pytest.approx(-6.09, abs=0.005)


@pytest.mark.parametrize(("experience", "factor"), [(0, 5), (250, 3), (500, 1), (900, 1)])
def test_the_newcomer_factor_falls_in_a_straight_line(experience, factor):
    assert newcomer_factor(LONG, experience) == factor


def test_a_draw_scores_a_half():
    assert deltas(record([[1400], [1000]], placings=(1, 1))) == pytest.approx(
        [-13.091, 13.091], abs=1e-3
    )


def test_a_team_plays_at_its_mean():
    assert deltas(record([[800, 1200], [1000, 1000]], placings=(1, 2))) == [16, 16, -16, -16]


def test_more_sides_share_k_by_placing():
    assert deltas(record([[1000]] * 3, placings=(2, 1, 3))) == [0, 16, -16]


def test_a_party_wins_no_rating_or_coins_from_itself():
    match = record([[1000]] * 3, replace(ELO, stake=10), parties=(0, 1), placings=(1, 3, 2))
    assert deltas(match) == [8, -8, 0]
    assert payouts_for(match) == {"0": 20, "1": 10, "2": 0}


def test_a_pot_rounds_by_largest_remainder():
    match = record([[1000], [1000]], replace(ELO, stake=5), state="resolved", chance=0.36)
    assert payouts_for(match) == {"0": 4, "1": 6}


@settings(derandomize=True, deadline=None)
@given(st.data())
def test_no_ending_makes_or_loses_coins_or_rating(data):
    sides = data.draw(
        st.lists(st.lists(st.floats(0, 3000), min_size=1, max_size=3), min_size=2, max_size=5)
    )
    stake, count = data.draw(st.integers(1, 10**9)), sum(map(len, sides))
    endings = [
        {"placings": tuple(data.draw(st.integers(1, 3)) for _ in sides)},
        {"state": "resolved", "chance": data.draw(st.floats(0, 1)) if len(sides) == 2 else None},
        {"state": "voided", "placings": (1,) * len(sides)},
    ]
    parties = data.draw(st.sets(st.integers(0, count)))
    for ending in endings:
        match = record(sides, replace(ELO, stake=stake), parties, **ending)
        payouts = payouts_for(match)
        assert sum(payouts.values()) == stake * count
        assert min(payouts.values()) >= 0
        by_side = {match.participants[int(e.player)].side: e.delta for e in entries_for(match)}
        assert sum(by_side.values()) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("terms", [ELO, LONG, replace(ELO, rounds_to_win=100)])
def test_a_match_interrupted_before_anything_happened_moves_no_rating(terms):
    match = record([[1300], [1000]], terms, state="resolved")
    assert deltas(replace(match, chance=first_side_chance(match))) == pytest.approx(
        [0, 0], abs=1e-12
    )


def test_with_both_healths_at_zero_the_round_chance_stands():
    assert position_chance(0.7, 2, (1, 1), (0, 0)) == pytest.approx(round_chance(0.7, 2))


@pytest.mark.parametrize("seed", range(8))
def test_the_evaluator_agrees_with_a_simulated_race(seed):
    rng, races = random.Random(seed), 10_000
    goal, expected = rng.randint(1, 7), rng.uniform(0.1, 0.9)
    score = (rng.randrange(goal), rng.randrange(goal))
    health = (rng.uniform(0.1, 1), rng.uniform(0.1, 1))
    p = round_chance(expected, goal)

    def won(own, theirs, this_round):
        while max(own, theirs) < goal:
            took = rng.random() < this_round
            own, theirs, this_round = own + took, theirs + (not took), p
        return own == goal

    wounded = p * health[0] / (p * health[0] + (1 - p) * health[1])
    chance = position_chance(expected, goal, score, health)
    assert sum(won(0, 0, p) for _ in range(races)) / races == pytest.approx(expected, abs=0.02)
    assert sum(won(*score, wounded) for _ in range(races)) / races == pytest.approx(
        chance, abs=0.02
    )
    assert chance + position_chance(1 - expected, goal, score[::-1], health[::-1]) == pytest.approx(
        1
    )


@pytest.mark.parametrize(
    ("rating", "rank"),
    [
        (-40, "Copper I"),
        (559, "Copper I"),
        (560, "Copper II"),
        (979.5, "Gold I"),
        (1699, "Diamond IV"),
        (9000, "Nova"),
    ],
)
def test_the_ladder(rating, rank):
    assert owner_plain(Ladder(settings_from({}).config.ranks).division(rating).label) == rank
