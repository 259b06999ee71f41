from tests.core.pairing.harness import Queue


def test_a_pool_that_is_never_asked_for_matches_stays_the_size_of_those_who_wait():
    queue = Queue()
    standing = [queue.join(rating=1000 + 10 * number) for number in range(20)]
    for _ in range(500):
        visitor = queue.join(rating=1055)
        queue.why(standing[0])
        queue.leave(visitor)
    assert len(queue.pool._anywhere._closest) <= 3 * len(standing)
    assert len(queue.tick()) == len(standing) // 2


def test_a_pair_that_a_departure_made_wider_waits_behind_closer_ones():
    queue = Queue()
    ratings = {"a": 1000, "b": 1001, "c": 1030, "d": 1040}
    tickets = {name: queue.join(name, rating=rating) for name, rating in ratings.items()}
    queue.why(tickets["a"])
    queue.leave(tickets["b"])
    assert [(offer.gap, offer.tickets) for offer in queue.offers()] == [
        (10, (tickets["c"], tickets["d"]))
    ]
