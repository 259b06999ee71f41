import pytest

from daemon.core.pairing.kdtree import KDTree
from daemon.lab.bench.tree_case import LinearScan, SortedScan, measure_tree


@pytest.mark.parametrize("ping_weight", [0, 0.1])
@pytest.mark.parametrize("baseline", [LinearScan, SortedScan])
def test_the_tree_and_its_baseline_make_the_same_matches(baseline, ping_weight):
    assert measure_tree(800, baseline, ping_weight=ping_weight, repeats=1).matches > 90


def test_a_tree_that_makes_other_matches_is_not_timed(monkeypatch):
    monkeypatch.setattr(KDTree, "nearest", lambda *_: iter(()))
    with pytest.raises(AssertionError, match="different matches"):
        measure_tree(100, LinearScan, repeats=1)
