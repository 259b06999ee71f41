import random

import pytest
from msgspec.structs import replace

from daemon.config import settings_from
from daemon.core.model.storage import Request, Settle
from daemon.core.rating.models import terms_of
from daemon.core.rating.outcomes import entries_for
from daemon.errors import KitqueueError
from daemon.lab.backtest.history import own_history
from daemon.lab.backtest.results_file import Columns, csv_history
from daemon.lab.backtest.scoring import backtest
from daemon.store import SyncStore
from daemon.store.reads import ReadProfile
from tests.store.records import TERMS, claim, uuid

KITS = settings_from({}).config.kits


def from_text(tmp_path, text, columns="a,b,r", **more):
    (tmp_path / "games.csv").write_text(text, encoding="utf-8")
    return csv_history(tmp_path / "games.csv", Columns(columns, **more), lambda _: TERMS)


@pytest.mark.parametrize(
    "text", ["a,b,r\nX,Y,1\nY,X,0.5\n", "Notes\n\nR;Day;B;A\nwin;1;Y;X\n0,5;2; x ;y\n"]
)
def test_each_match_is_predicted_from_the_ratings_before_it(tmp_path, text):
    result = backtest(from_text(tmp_path, text))
    second_chance = 1 / (1 + 10 ** (32 / 400))
    assert (result.matches, result.players, result.clearly_better) == (2, 2, False)
    assert result.brier == pytest.approx((0.5**2 + (second_chance - 0.5) ** 2) / 2)
    assert result.configured.top_rating == pytest.approx(1016 - 32 * (0.5 - second_chance))
    assert result.configured in result.candidates


@pytest.mark.parametrize(
    ("text", "columns", "outcomes"),
    [
        ("a,b,r\nAnn,Bob, ann \nAnn,Bob,BOB\nBob,Ann,Draw", "a,b,r", [1, 0, 0.5]),
        ("a,b,r\n1,2,2\n3,1,1\n0,3,0", "a,b,r", [0, 0, 1]),
        ("a,b,r\n2,1,1\n3,4,0", "a,b,r", [1, 0]),
        ("a,b,r\nL,Ann,L\nAnn,Draw,Draw\nAnn,L,Ann", "a,b,r", [1, 0, 1]),
        ("won,lost\n1,0\n0,1", "won,lost,won", [1, 1]),
    ],
)
def test_a_column_may_name_the_winner(tmp_path, text, columns, outcomes):
    assert [game.scores[0][2] for game in from_text(tmp_path, text, columns).games] == outcomes


@pytest.mark.parametrize(("spread", "best"), [(0, 2), (400, 96)])
def test_the_best_k_follows_the_players(tmp_path, spread, best):
    rng = random.Random(1)
    skills = [rng.gauss(0, spread) for _ in range(100)]
    rows = ["a,b,r"]
    for one, other in (rng.sample(range(100), 2) for _ in range(1500)):
        won = rng.random() < 1 / (1 + 10 ** ((skills[other] - skills[one]) / 400))
        rows.append(f"{one},{other},{won:d}")
    result = backtest(from_text(tmp_path, "\n".join(rows)), [2, 32, 96])
    assert (result.best.k_factor, result.clearly_better) == (best, True)


@pytest.mark.parametrize(
    ("text", "columns", "sentence"),
    [
        ("a,b,r\nX,Y,21", "a,b,r", 'line 2: r is "21"'),
        ("a,b,r\nX,Y", "a,b,r", 'line 2: r is ""'),
        ("a,b,r\n\nX,,1", "a,b,r", "line 3: b is empty"),
        ("a,b,r\nX\0,Y,1", "a,b,r", "control character"),
        ("a,b,r\nX,x,1", "a,b,r", "on both sides"),
        ("a,b,r\nX,Y,X\nX,Y,Z", "a,b,r", 'line 3: r is "Z". Write the winner: "X", "Y" or draw'),
        ("a,b,r\nX,Y,X\nX,Y,Y\nX,Y,1", "a,b,r", 'line 4: r is "1". Write the winner'),
        ("a,b,r\nX,Y,X\nX,Y,", "a,b,r", 'line 3: r is "". Write the winner'),
        ("a,b,r\n1,2,1\n2,1,1", "a,b,r", "line 3: .* could be the winner's name or the result"),
        ("a,b,r\n", "a,b,r", "no results"),
        ("a,b,r\n", "a,b,result", "It begins: a,b,r"),
        ("a,b,r\n", "a,b", "three titles"),
    ],
)
def test_bad_input_is_named(tmp_path, text, columns, sentence):
    with pytest.raises(KitqueueError, match=sentence):
        from_text(tmp_path, text, columns)


@pytest.mark.parametrize(
    ("kit", "sides"), [("bridge", (0, 1)), ("doubles", (0, 0, 1, 1)), ("spleef", (0, 1, 2))]
)
def test_the_daemons_own_history_comes_out_as_the_daemon_rated_it(kit, sides):
    rng, players = random.Random(2), [uuid(n) for n in range(6)]
    with SyncStore() as store:
        store.boot(0.0)
        with pytest.raises(KitqueueError, match="No rated match"):
            store.read(lambda db: own_history(db, KITS, None))

        def now(each, side):
            past = store.query(ReadProfile(each.player)).standings.get(kit)
            each = replace(each, side=side)
            return replace(each, rating=past.rating, experience=past.experience) if past else each

        for number in range(30):
            match = claim(f"m{number}", rng.sample(players, len(sides)), kit)
            match = replace(
                match,
                state="finished",
                terms=terms_of(KITS[kit]),
                participants=tuple(map(now, match.participants, sides)),
                position=replace(match.position, score=(0,) * len(set(sides))),
                placings=tuple(rng.randint(1, 3) for _ in set(sides)),
                ended_at=float(number),
            )
            store.apply([Request(number, Settle(match, entries_for(match), {}))])
        result = backtest(store.read(lambda db: own_history(db, KITS, kit)))
        top = max(store.query(ReadProfile(player)).standings[kit].rating for player in players)
    assert (result.matches, result.configured.top_rating) == (30, pytest.approx(top))


def test_two_scores_are_a_result_and_draws_lower_the_coin_toss(tmp_path):
    scored = backtest(from_text(tmp_path, "a,b,x,y\nX,Y,3,1\nY,X,2,2\n", "a,b,x,y"))
    assert scored == backtest(from_text(tmp_path, "a,b,r\nX,Y,1\nY,X,0.5\n"))
    assert scored.coin_toss == 0.125


def test_skill_carries_across_kits_where_ratings_do_not(tmp_path):
    rng = random.Random(3)
    skills = [rng.gauss(0, 200) for _ in range(100)]
    rows = ["a,b,r,k"]
    for one, other in (rng.sample(range(100), 2) for _ in range(2000)):
        won = rng.random() < 1 / (1 + 10 ** ((skills[other] - skills[one]) / 400))
        rows.append(f"{one},{other},{won:d},kit{rng.randrange(8)}")
    by_kit = backtest(from_text(tmp_path, "\n".join(rows), kit="k"), [32])
    as_one = backtest(from_text(tmp_path, "\n".join(rows)), [32])
    assert by_kit.skill.brier < as_one.brier < by_kit.brier
    assert by_kit.skill.clearly_better


@pytest.mark.parametrize(
    "dates",
    [
        ("2026-02-03", "2026-02-13"),
        ("03.02.2026", "13.02.2026"),
        ("2/3/2026", "2/13/2026"),
        ("3/2/26", "13/2/26"),
        ("3 Feb 2026", "February 13, 2026"),
        ("20260203", "2026/02/13 00:00"),
        ("46056", "1770940800"),
    ],
)
def test_dates_read_alike_however_they_are_spelt_and_sorted(tmp_path, dates):
    text = f"a;b;r;day\nX;Y;1;{dates[1]}\nY;X;1;{dates[0]}\n"
    games = from_text(tmp_path, text, date="Day").games
    assert [game.at for game in games] == [1770076800, 1770940800]


@pytest.mark.parametrize(
    ("date", "sentence"),
    [("2/3/2026", "day or its month"), ("3 Feb", "not a date"), ("", "not a date")],
)
def test_a_date_that_is_not_clear_is_named(tmp_path, date, sentence):
    with pytest.raises(KitqueueError, match=f"line 2: .*{sentence}"):
        from_text(tmp_path, f"a,b,r,d\nX,Y,1,{date}\n", date="d")
