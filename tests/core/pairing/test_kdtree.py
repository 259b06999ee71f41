import random
from itertools import count, islice
from math import dist, inf

import pytest

from daemon.core.pairing import kdtree
from daemon.core.pairing.kdtree import KDTree, TreeEntry


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("spread", [1, 4, 1000])
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_agrees_with_brute_force_through_inserts_removals_and_ties(dimensions, spread, seed):
    rng = random.Random(seed)
    tree, held, watching, gone, orders = KDTree(), [], {}, [], count()

    def somewhere():
        return tuple(float(rng.randrange(spread)) for _ in range(dimensions))

    def newcomer():
        order = gone.pop() if gone and rng.random() < 0.3 else next(orders)
        return TreeEntry(order, somewhere(), order, rng.choice([1] * 20 + [2, None, order + 3]))

    for step in range(200):
        arrivals = [newcomer() for _ in range(rng.choice([1, 2, 12]) if step % 100 < 70 else 0)]
        tree.insert(*arrivals)
        held += arrivals
        for entry in rng.sample(held, min(len(held), rng.choice([0, 1, 2] if arrivals else [9]))):
            tree.remove(entry)
            held.remove(entry)
            watching.pop(entry, None)
            gone.append(entry.order)
        for entry in rng.sample(held, min(len(held), 3)):
            watching[entry] = rng.randrange(spread) / 2
            tree.watch(entry, watching[entry])

        point, within = somewhere(), rng.choice([0, spread // 2, inf])
        closed = rng.choice([set(), {1}, {1, 2}])
        ranked = sorted(
            (dist(point, e.point), e.order, e.item) for e in held if e.label not in closed
        )
        assert list(tree.nearest(point, within, closed)) == [r for r in ranked if r[0] <= within]

        spare = rng.choice([None, 1])
        near = {e for e, radius in watching.items() if dist(point, e.point) <= radius}
        alerted = tree.alert(point, spare)
        assert set(alerted) == {e for e in near if spare is None or e.label != spare}
        for entry in alerted:
            del watching[entry]
        assert (len(tree), set(tree)) == (len(held), set(held))


@pytest.fixture
def distances_taken(monkeypatch):
    taken = []
    monkeypatch.setattr(kdtree, "dist", lambda a, b: taken.append(b) or dist(a, b))
    return taken


@pytest.mark.parametrize("point", [(0.0, 0.0), (3.0, 4.0)])
def test_thousands_at_one_point_cost_a_search_little(point, distances_taken):
    tree = KDTree()
    for order in range(3000):
        tree.insert(TreeEntry(order, (0.0, 0.0), order))
    assert [item for _, _, item in islice(tree.nearest(point, 10), 7)] == list(range(7))
    assert len(distances_taken) < 400


def test_a_crowd_that_is_ruled_out_is_passed_over(distances_taken):
    tree = KDTree()
    tree.insert(*(TreeEntry(n, (n % 50.0,), n, None if n == 4321 else n % 3) for n in range(5000)))
    assert [item for _, _, item in tree.nearest((0.0,), inf, {0, 1, 2})] == [4321]
    assert len(distances_taken) < 100
