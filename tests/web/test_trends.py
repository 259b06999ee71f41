from msgspec.structs import replace

from daemon.web.trends import STEPS, TrendPoint, Trends
from tests.web.records import found, record


def test_a_minute_holds_the_mean_and_the_worst_of_its_matches():
    trends = Trends()
    trends.add(found(6000, waits=(1, 3), gap=10))
    trends.add(found(6059, waits=(2, 2, 2, 20), gap=40))
    trends.add(found(6060, kit="boxing", waits=(7, 7), gap=0))

    assert trends.of("sumo", 6061).points[-2:] == [
        TrendPoint(6000, matches=2, mean_wait=5, max_wait=20, mean_gap=25, max_gap=40),
        TrendPoint(6060),
    ]
    assert [point.matches for point in trends.of(None, 6061).points[-3:]] == [0, 2, 1]


def test_only_the_last_hour_is_shown():
    trends = Trends()
    trends.add(found(6000))
    assert trends.of("sumo", 6000 + 3599).points[0].matches == 1
    assert [point.matches for point in trends.of("sumo", 6000 + 3600).points] == [0] * STEPS


def test_what_is_recalled_from_the_store_counts_once():
    trends = Trends()
    trends.add(found(6030))
    stored = [replace(record(), claimed_at=at, waits=(5, 7)) for at in (5990, 6030)]
    for _ in range(2):
        trends.recall(stored)
    assert [(it.matches, it.max_wait) for it in trends.of("sumo", 6040).points[-2:]] == [
        (1, 7),
        (1, 3),
    ]
